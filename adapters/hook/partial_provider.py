"""The base of a provider that has only a part of a large library."""

from importlib.machinery import ModuleSpec
from types import ModuleType, new_class
from typing import Any

from gymport.common.placeholders import Placeholder

from .old_module import OldModule
from .provider import Provider
from .real_modules import current_import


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
