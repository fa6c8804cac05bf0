"""Answers for `lasagne`: the release on PyPI, brought up to the fork that rllab pinned."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from ...hook.old_module import lineage, provider_of
from ...hook.partial_provider import PartialProvider
from ...hook.patches import Patches
from ...hook.real_modules import real_spec
from ...hook.rllab_choice import builtin_serves
from ..theano.provider import needs_extra

_ON_THE_CPU = "Graphs run on the CPU, so use the layers in lasagne.layers."


class Lasagne(PartialProvider):
    roots = ("lasagne",)
    modules = Path(__file__).with_name("modules")
    extra = "rllab"
    refusals = {
        "lasagne": "docs/theano.md lists what gymport has of Lasagne.",
        "lasagne.layers.corrmm": _ON_THE_CPU,
        "lasagne.layers.cuda_convnet": _ON_THE_CPU,
        "lasagne.layers.dnn": _ON_THE_CPU,
    }

    def activate(self, patches: Patches) -> None:
        patches.undo.callback(self._forget)

    def serves(self, root: str) -> bool:
        """A later Lasagne, or the project's own, is used as it is."""
        spec = real_spec(root)
        return not builtin_serves() and (spec is None or not spec.origin or _is_release(spec))

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        if name == "lasagne":
            release: Any = real_spec(name)
            if release is None or not release.origin:
                return needs_extra(name)
            # The release's own __init__.py needs pkg_resources.
            spec: Any = self.mirror_spec(name)
            spec.submodule_search_locations = release.submodule_search_locations
            return spec
        if any(self.refusals.get(family) == _ON_THE_CPU for family in lineage(name)):
            return self.refuse()  # Programs try these, and fall back on the plain layers.
        return real_spec(name, path) or self.mirror_spec(name) or self.empty_spec(name)

    def loaded(self, module: ModuleType) -> None:
        if module.__name__ == "lasagne":
            for part in self._parts():
                vars(part).setdefault("__getattr__", self._explain(part.__name__))

    def _explain(self, module: str) -> Any:
        def missing(name: str) -> Any:
            if name.startswith("_") or self._exists_apart(f"{module}.{name}"):
                raise AttributeError(f"module {module!r} has no attribute {name!r}")
            return self.missing_name(f"{module}.{name}")

        return missing

    def _exists_apart(self, name: str) -> bool:
        """`from package import module` asks the package first, and then imports the module."""
        path = vars(sys.modules[name.rpartition(".")[0]]).get("__path__")
        return bool(path and real_spec(name, path))

    def _parts(self) -> list[ModuleType]:
        return [module for name, module in sys.modules.items() if name.startswith("lasagne.")]

    def _forget(self) -> None:
        if provider_of(sys.modules.get("lasagne")) is self:
            for part in self._parts():
                del sys.modules[part.__name__]


def _is_release(spec: Any) -> bool:
    return any(Path(spec.origin).parents[1].glob("[Ll]asagne-0.1[.-]*-info"))


PROVIDER = Lasagne()
