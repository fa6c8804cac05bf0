"""A module that a provider serves under its old name."""

import importlib
from types import ModuleType
from typing import Any


class NotProvided(AttributeError):
    """A name that gymport's version of an old module lacks."""


def lineage(name: str) -> list[str]:
    """`a.b.c`, `a.b` and `a`."""
    return [name.rsplit(".", cut)[0] for cut in range(name.count(".") + 1)]


def provider_of(module: Any) -> Any:
    """The provider that serves this loaded module, or None."""
    return vars(module)["__provider__"] if isinstance(module, OldModule) else None


def public_names(module: ModuleType) -> list[str]:
    """The names that a module offers."""
    own = vars(module)
    if "__whole__" in own:
        return public_names(own["__whole__"])
    return list(own["__all__"]) if "__all__" in own else [n for n in own if not n.startswith("_")]


class OldModule(ModuleType):
    """It loads a submodule when that is first asked for, and explains a name that it lacks.

    A file that sets `__whole__` to another module stands for that one, in writing as in reading.
    """

    def __getattr__(self, name: str) -> Any:
        whole, full_name = vars(self).get("__whole__"), f"{self.__name__}.{name}"
        if name == "__all__":
            return public_names(self)
        if name.startswith("__"):
            raise AttributeError(name)  # Tools probe every loaded module for these.
        provider = provider_of(self)
        if provider.file_of(full_name) and not self._lists(name):
            return importlib.import_module(full_name)
        if whole is not None and hasattr(whole, name):
            return getattr(whole, name)
        return provider.missing_name(full_name)

    def _lists(self, name: str) -> bool:
        return bool(vars(self).keys() & {"__all__", "__whole__"}) and name in public_names(self)

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, ModuleType) and value.__name__ == f"{self.__name__}.{name}":
            # Python is attaching a submodule, which must not hide a listed name.
            if not self._lists(name):
                vars(self)[name] = value
        elif "__whole__" in vars(self) and not name.startswith("__"):
            setattr(vars(self)["__whole__"], name, value)
        else:
            super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        if "__whole__" in vars(self) and name not in vars(self):
            delattr(vars(self)["__whole__"], name)
        else:
            super().__delattr__(name)

    def __dir__(self) -> list[str]:
        return sorted({*vars(self), *public_names(self)})

    def __reduce__(self) -> Any:
        return importlib.import_module, (self.__name__,)
