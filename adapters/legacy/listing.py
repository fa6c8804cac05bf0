"""What the providers' modules offer, read from their files without running them."""

import ast
import functools
import importlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from .names import public_names
from .providers import all_providers

# Either one module of ours that is shown whole, or {our module: "Name Old=Ours ..."}.
Entry = str | Mapping[str, str]


@functools.cache
def _entry(file: Path) -> Entry:
    tree = ast.parse(file.read_bytes())
    imports = [x for x in tree.body if isinstance(x, ast.ImportFrom) and not x.level]
    if any(isinstance(x, ast.Name) and x.id == "__whole__" for x in ast.walk(tree)):
        return f"{imports[0].module}.{imports[0].names[0].name}"
    words: dict[str, list[str]] = {}
    for statement in imports:
        spellings = (f"{x.asname}={x.name}" if x.asname else x.name for x in statement.names)
        words.setdefault(str(statement.module), []).extend(spellings)
    return {module: " ".join(names) for module, names in words.items()}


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


def _homes(entry: Entry) -> dict[str, tuple[str, str]]:
    parts = {} if isinstance(entry, str) else entry
    pairs = ((module, word.split("=")) for module, words in parts.items() for word in words.split())
    return {names[0]: (module, names[-1]) for module, names in pairs}


def old_names_of(kind: type, *roots: str) -> Iterator[tuple[str, str]]:
    """Each old module that lists one of gymport's classes, with its name there."""
    wanted = kind.__module__, kind.__name__
    for old, entry in name_table(*roots).items():
        yield from ((old, name) for name, home in _homes(entry).items() if home == wanted)


def listed_names(old: str) -> list[str]:
    """The names that an old module of the table offers."""
    entry = name_table().get(old, {})
    if isinstance(entry, str):
        return public_names(importlib.import_module(entry))
    return list(_homes(entry))
