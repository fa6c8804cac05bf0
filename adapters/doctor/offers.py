"""What a provider's modules have, read from their files."""

import ast
import functools
from pathlib import Path

from ..legacy.names import lineage
from ..legacy.provider import Provider


@functools.cache
def lacks(provider: Provider, name: str) -> bool:
    """Whether the provider is known to lack this dotted name.

    One that stands on a living library takes its names from there, so only its refusals tell.
    """
    for module in lineage(name):
        if file := provider.file_of(module):
            member = name.removeprefix(module)[1:].partition(".")[0]
            offered = None if provider.extra else _names_in(file)
            return member not in ("", "*") and offered is not None and member not in offered
        if "." in module and module in provider.refusals:
            return True
    return provider.extra is None


@functools.cache
def _names_in(file: Path) -> frozenset[str] | None:
    """The names that a module binds, or None if it has more than its text shows."""
    names = set()
    for node in ast.walk(ast.parse(file.read_bytes())):
        match node:
            case ast.alias(name, other_name):
                names.add(other_name or name)
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case ast.Call(ast.Name("globals" | "vars")):
                return None
    return None if names & {"*", "__getattr__", "__whole__"} else frozenset(names)
