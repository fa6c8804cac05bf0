"""Answers for `theano`, with PyTensor beneath it."""

import functools
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from gymport.common.errors import MissingDependency

from ...hook.old_module import provider_of
from ...hook.partial_provider import PartialProvider
from ...hook.patches import Patches
from ...hook.real_modules import current_import, is_installed
from ...hook.rllab_choice import INSTALL_COMMAND, builtin_serves
from .changes import CHANGES

_ON_THE_CPU = "Graphs run on the CPU, so use theano.tensor.nnet and theano.tensor.signal."


class Theano(PartialProvider):
    roots = ("theano",)
    modules = Path(__file__).with_name("modules")
    extra = "rllab"
    changes = CHANGES
    refusals = {
        "theano": "docs/theano.md lists what gymport has of Theano.",
        "theano.gpuarray": _ON_THE_CPU,
        "theano.sandbox.cuda": _ON_THE_CPU,
        "theano.sandbox.gpuarray": _ON_THE_CPU,
        "theano.compile.function_module": (
            "A function that Theano compiled cannot be unpickled. Build it again from its graph."
        ),
    }

    def activate(self, patches: Patches) -> None:
        patches.after_import("theano", functools.partial(_restore_behaviour, patches))

    def serves(self, root: str) -> bool:
        return not builtin_serves() and super().serves(root)

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        if name == "theano" and not is_installed("pytensor"):
            return needs_extra(name)
        return self.mirror_spec(name) or self.empty_spec(name)


def needs_extra(name: str) -> ModuleSpec | None:
    """Fail the import that is under way, if there is one."""
    if current_import()[0] is None:
        return None
    raise MissingDependency(f"{name} needs an extra: {INSTALL_COMMAND}", name=name)


def _restore_behaviour(patches: Patches, theano: ModuleType) -> None:
    if provider_of(theano) is PROVIDER:  # The built-in rllab has an empty one of its own.
        from .behaviour import restore_behaviour

        restore_behaviour(patches)


PROVIDER = Theano()
