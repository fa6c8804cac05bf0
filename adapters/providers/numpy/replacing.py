"""The table of functions that the project's lines get in place of today's.

The libraries themselves stay as they are, since today's packages count on today's behaviour.
"""

import functools
import importlib
import re
from collections.abc import Callable
from types import BuiltinMethodType, MethodType
from typing import Any

from ...hook.patches import Patches

#: The full names of the functions that are replaced, loaded or not.
NAMES: set[str] = set()

# What lies between a module and its function in those names.
_INNER = re.compile(r"(?<=^numpy)\.linalg$|\.(ndarray|generic|[A-Z]\w+)$")
_replacements: dict[int, "_Replacement"] = {}


class _Replacement(functools.partial):  # type: ignore[type-arg]
    """A remedy, which gets the function that it replaces as its first argument."""

    today: Any

    def __reduce__(self) -> Any:
        return old, (self.today,)


def old(function: Any) -> Any:
    """The old version of a function or a method. Anything else stays as it is."""
    if id(function) in _replacements:
        return _replacements[id(function)]
    if type(function) is MethodType or type(function) is BuiltinMethodType:
        owner = function.__self__
        unbound = getattr(type(owner), getattr(function, "__name__", ""), None)
        if id(unbound) in _replacements:
            return MethodType(_replacements[id(unbound)], owner)
    return function


def replace(today: Any, remedy: Callable[..., Any], patches: Patches) -> None:
    """A function that has been replaced before gets this remedy around the others."""
    earlier = _replacements.get(id(today))
    if earlier is not None and earlier.func is remedy:  # The function has two names.
        return
    replacement = _replacements[id(today)] = _Replacement(remedy, earlier or today)
    replacement.today = today
    for name in "__name__", "__module__":
        setattr(replacement, name, getattr(today, name, "numpy"))
    patches.undo.callback(_replacements.pop, id(today), None)


def replace_once_loaded(names: tuple[str, ...], remedy: str, patches: Patches) -> None:
    """`remedy` is a function's name relative to this package, so that nothing is loaded yet."""
    for name in names:
        if name not in NAMES:
            NAMES.add(name)
            patches.undo.callback(NAMES.remove, name)
        module = _INNER.sub("", name.rpartition(".")[0])
        path = name.removeprefix(f"{module}.").split(".")
        patches.after_import(module, functools.partial(_replace_in, path, remedy, patches))


def _replace_in(path: list[str], remedy: str, patches: Patches, module: Any) -> None:
    *owners, name = path
    today = getattr(functools.reduce(getattr, owners, module), name, None)
    home, _, function = remedy.rpartition(".")
    if today is not None:
        replace(today, getattr(importlib.import_module(f".{home}", __package__), function), patches)
