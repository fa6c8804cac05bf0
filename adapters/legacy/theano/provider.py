"""Answers for `theano`, with PyTensor beneath it."""

import functools
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType, new_class
from typing import Any

from ...common.placeholders import Placeholder
from ..lookup import current_import, is_installed
from ..names import OldModule, provider_of
from ..patches import Patches
from ..provider import Provider, missing_module
from ..rllab_choice import INSTALL_COMMAND, builtin_serves

_ON_THE_CPU = "Graphs run on the CPU, so use theano.tensor.nnet and theano.tensor.signal."


class PartialProvider(Provider):
    """A name or a module that it lacks can be imported, and fails when it is used."""

    def missing_name(self, name: str) -> Any:
        short = name.rpartition(".")[2]
        if short.startswith("_"):
            return super().missing_name(name)
        placeholder = Placeholder(self.refusal(name))
        # pickle takes nothing but a class for a class, and would hide the reason.
        return new_class(short, (placeholder,)) if short[0].isupper() else placeholder

    def empty_spec(self, name: str) -> ModuleSpec | None:
        """Whoever only asks if the module exists is told that it does not."""
        if current_import()[0] is None:
            return None
        return ModuleSpec(name, _EmptyLoader(self), is_package=True)  # type: ignore[arg-type]


class _EmptyLoader:
    def __init__(self, provider: Provider) -> None:
        self._provider = provider

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return OldModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__provider__"] = self._provider


class Theano(PartialProvider):
    roots = ("theano",)
    modules = Path(__file__).with_name("modules")
    extra = "rllab"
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
    raise missing_module(f"{name} needs an extra: {INSTALL_COMMAND}", name)


def _restore_behaviour(patches: Patches, theano: ModuleType) -> None:
    if provider_of(theano) is PROVIDER:  # The built-in rllab has an empty one of its own.
        from .behaviour import restore_behaviour

        restore_behaviour(patches)


PROVIDER = Theano()
