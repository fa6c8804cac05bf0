"""What every provider has. A provider supplies one old library from living ones.

Providers are loaded at the start of every child process, so importing one loads nothing heavy.
"""

import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec

from .changes import Change
from .mirror import Mirror
from .old_module import lineage, provider_of
from .patches import Patches
from .reading.program import Program
from .real_modules import is_installed
from .stack import Stack


class Provider(Mirror):
    #: The top-level names that it answers for.
    roots: tuple[str, ...] = ()
    #: gymport's extra that installs what it stands on.
    extra: str | None = None
    #: Whether `name_table` and the docs list its modules, if it needs no extra.
    is_listed = True
    #: The further extra that a family of its modules needs.
    extras: Mapping[str, str] = {}
    #: How its libraries have changed between releases.
    changes: Sequence[Change] = ()

    def activate(self, patches: Patches) -> None:
        """Called when old imports are switched on, in a child process too."""

    def follow_settings(self, patches: Patches) -> None:
        """Called after `activate`, and again at each later call of `legacy_imports`."""

    def add_folders(self, program: Program) -> None:
        """Called before any `prepare`, to add the folders in which the program's modules lie."""

    def prepare(self, program: Program) -> None:
        """Called before `gymport run` starts a program, to decide from what that uses."""

    def serves(self, root: str) -> bool:
        """Whether importing this top-level name is its business. The user's own module wins."""
        return not is_installed(root)

    def owns(self, name: str) -> bool:
        """Whether it answers for this module. A submodule goes to whoever gave the root."""
        root = name.partition(".")[0]
        return self.serves(root) if name == root else provider_of(sys.modules.get(root)) is self

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        return self.mirror_spec(name) or self.lacking_spec(name)

    def extras_for(self, name: str, program: Program, old: Stack) -> set[str] | None:
        """The extras that this program needs for a name, or None if it wants the living library."""
        return set(filter(None, [self.extra, *map(self.extras.get, lineage(name))]))

    def extras_for_id(self, env_id: str) -> set[str]:
        """The extras that an env id needs, if the id is one of this library's."""
        return set()
