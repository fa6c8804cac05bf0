"""The table of old module names, and the modules that are made from it."""

import functools
import importlib
import sys
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any

# Either one module of ours to show whole, or {our module: "Name Old=Ours ..."}.
Entry = str | Mapping[str, str]

_TABLES = (".rllab.names", ".rllab.experiments.names", ".gym.names")


def _parts() -> Iterator[ModuleType]:
    return (importlib.import_module(name, __package__) for name in _TABLES)


@functools.cache
def name_table() -> dict[str, Entry]:
    """Each old module that gymport provides, and where its contents are."""
    table: dict[str, Any] = {}
    for part in _parts():
        for old, entry in part.NAMES.items():
            table[old] = {**table[old], **entry} if old in table else entry
    return table


@functools.cache
def provided_modules() -> frozenset[str]:
    """The modules of the table, and the packages above them."""
    return frozenset(name for old in name_table() for name in _lineage(old))


def _lineage(name: str) -> list[str]:
    """`a.b.c`, `a.b` and `a`."""
    return [name.rsplit(".", cut)[0] for cut in range(name.count(".") + 1)]


@functools.cache
def ways_forward() -> dict[str, str]:
    """What to do instead, for each family of old modules that gymport lacks."""
    return {old: way for part in _parts() for old, way in getattr(part, "REFUSED", {}).items()}


def way_forward(module: str) -> str:
    ways = ways_forward()
    general = "gymport's docs list the old names that it provides."
    return next((ways[name] for name in _lineage(module) if name in ways), general)


def refusal(wanted: str) -> str:
    """The message for an old module, or a name in one, that gymport lacks."""
    from .old_copy import replaced_file

    module, advice = wanted.rpartition(".")[0], way_forward(wanted)
    if module in name_table() and (path := replaced_file(module)):
        advice = f"Its module replaces your {path}, so move that name to a module of your own."
    return f"gymport does not provide {wanted}. {advice}"


def _point_out_differences(kind: type) -> None:
    from .old_copy import differences

    for sentence in differences(kind):
        print(f"gymport: {sentence}", file=sys.stderr)


def _homes(entry: Mapping[str, str]) -> dict[str, tuple[str, str]]:
    pairs = ((module, word.split("=")) for module, words in entry.items() for word in words.split())
    return {names[0]: (module, names[-1]) for module, names in pairs}


def old_names_of(kind: type) -> Iterator[tuple[str, str]]:
    """Each old module that lists one of gymport's classes, with its name there."""
    for old, entry in name_table().items():
        homes = {} if isinstance(entry, str) else _homes(entry)
        wanted = kind.__module__, kind.__name__
        yield from ((old, name) for name, home in homes.items() if home == wanted)


def listed_names(old: str) -> list[str]:
    """The names that an old module offers."""
    entry = name_table().get(old, {})
    if not isinstance(entry, str):
        return list(_homes(entry))
    home = importlib.import_module(entry)
    if hasattr(home, "__all__"):
        return list(home.__all__)
    return [name for name in vars(home) if not name.startswith("_")]


class NotProvided(AttributeError):
    """A name that gymport's version of an old module lacks."""


class OldModule(ModuleType):
    """An old module. It fetches each name from gymport when that is first asked for."""

    def _entry(self) -> Entry:
        return name_table().get(self.__name__, {})

    def _has_child(self, name: str) -> bool:
        return f"{self.__name__}.{name}" in provided_modules()

    def __getattr__(self, name: str) -> Any:
        entry = self._entry()
        if name == "__all__":
            return listed_names(self.__name__)
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)  # Tools probe every loaded module for these.
        if self._has_child(name) and name not in listed_names(self.__name__):
            return importlib.import_module(f"{self.__name__}.{name}")
        if isinstance(entry, str):
            home = importlib.import_module(entry)
            if hasattr(home, name):
                return getattr(home, name)
        elif name in (homes := _homes(entry)):
            module, ours = homes[name]
            vars(self)[name] = value = getattr(importlib.import_module(module), ours)
            if isinstance(value, type):
                _point_out_differences(value)
            return value
        raise NotProvided(refusal(f"{self.__name__}.{name}"))

    def __setattr__(self, name: str, value: Any) -> None:
        entry = self._entry()
        if isinstance(value, ModuleType) and value.__name__ == f"{self.__name__}.{name}":
            # Python is attaching a submodule, which must not hide a listed name.
            if name not in listed_names(self.__name__):
                vars(self)[name] = value
        elif isinstance(entry, str) and not name.startswith("__"):
            setattr(importlib.import_module(entry), name, value)
        else:
            super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        entry = self._entry()
        if isinstance(entry, str) and name not in vars(self):
            delattr(importlib.import_module(entry), name)
        else:
            super().__delattr__(name)

    def __dir__(self) -> list[str]:
        return sorted({*vars(self), *listed_names(self.__name__)})

    def __reduce__(self) -> Any:
        return importlib.import_module, (self.__name__,)
