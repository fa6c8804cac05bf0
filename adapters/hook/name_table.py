"""What the providers' modules offer, read from their files without running them."""

import ast
import functools
import importlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .old_module import public_names
from .registry import all_providers


class Home(NamedTuple):
    """Where something that an old module offers is defined."""

    module: str
    name: str

    def load(self) -> Any:
        return getattr(importlib.import_module(self.module), self.name)


class Entry(NamedTuple):
    #: The module of ours that it shows whole, if it does.
    whole: str | None
    #: Otherwise, each name that it imports.
    homes: Mapping[str, Home]


@functools.cache
def _entry(file: Path) -> Entry:
    tree = ast.parse(file.read_bytes())
    imports = [x for x in tree.body if isinstance(x, ast.ImportFrom) and not x.level]
    if any(isinstance(x, ast.Name) and x.id == "__whole__" for x in ast.walk(tree)):
        return Entry(f"{imports[0].module}.{imports[0].names[0].name}", {})
    pairs = ((str(statement.module), x) for statement in imports for x in statement.names)
    return Entry(None, {x.asname or x.name: Home(module, x.name) for module, x in pairs})


@functools.cache
def name_table(*roots: str) -> dict[str, Entry]:
    """Each old module of the bare install, or of these roots, and where its contents are."""
    return {
        name: _entry(file)
        for provider in all_providers()
        if provider.extra is None and provider.is_listed
        for name, file in provider.module_files()
        if file.stat().st_size and (not roots or name.partition(".")[0] in roots)
    }


def old_names_of(kind: type, *roots: str) -> Iterator[tuple[str, str]]:
    """Each old module that lists one of gymport's classes, with its name there."""
    wanted = Home(kind.__module__, kind.__name__)
    for old, entry in name_table(*roots).items():
        yield from ((old, name) for name, home in entry.homes.items() if home == wanted)


def listed_names(old: str) -> list[str]:
    """The names that an old module of the table offers."""
    whole, homes = name_table().get(old, (None, {}))
    return public_names(importlib.import_module(whole)) if whole else list(homes)
