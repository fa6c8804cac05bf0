"""Changes to other libraries that last only as long as the old imports do."""

import collections
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

Patch = Callable[[Any], None]


class Patches:
    def __init__(self, beside: "Patches | None" = None) -> None:
        """With `beside`, it waits for imports through that one, and is undone by itself."""
        self.undo = ExitStack()
        self.waiting: dict[str, list[Patch]] = (
            beside.waiting if beside else collections.defaultdict(list)
        )

    def after_import(self, module: str, patch: Patch) -> None:
        """Call `patch` with the module once it is loaded.

        Loading it here would be too early: a script may set thread limits before it imports NumPy.
        """
        if sys.modules.get(module) is None:
            self.waiting[module].append(patch)
            self.undo.callback(self.waiting[module].remove, patch)
        else:
            patch(sys.modules[module])

    def replace(self, owner: Any, name: str, value: Any) -> None:
        """Set an attribute of a module or class."""
        if name in vars(owner):
            self.undo.callback(setattr, owner, name, vars(owner)[name])
        else:
            self.undo.callback(_remove, owner, name)
        setattr(owner, name, value)

    def add_missing(self, owner: Any, names: Mapping[str, Any]) -> None:
        """Give a module or class those of these names that it lacks."""
        for name in names.keys() - vars(owner).keys():
            self.replace(owner, name, names[name])


def _remove(owner: Any, name: str) -> None:
    if name in vars(owner):
        delattr(owner, name)
