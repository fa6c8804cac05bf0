"""A program as it can be read without running it: its script, and the project's modules."""

import ast
import functools
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from .. import settings
from ..old_module import lineage
from ..real_modules import is_installed, owner_of
from ..registry import providers_of
from ..rllab_choice import holds_rllab
from .source import Source, source_at

if TYPE_CHECKING:
    from .project import Project
    from .requirements import Listed


@dataclass(frozen=True)
class Program:
    """`target` is a file, or with `as_module` a module's name. Python looks in `search_path`."""

    target: str
    search_path: Sequence[str]
    as_module: bool = False

    @property
    def folder(self) -> Path:
        """What Python puts first on the search path."""
        return Path.cwd() if self.as_module else Path(self.target).resolve().parent

    @property
    def place(self) -> Path:
        """Its script, or for a module the folder in which it is started."""
        return self.folder if self.as_module else Path(self.target)

    @functools.cached_property
    def project(self) -> "Project":
        from .project import Project  # A child process loads this file, and reads no pins.

        return Project(self.folder)

    @functools.cached_property
    def listed(self) -> list["Listed"]:
        """All that it and its project list as their needs, the strongest evidence first."""
        from .requirements import from_commands, from_conda

        own: list[Listed] = []
        for notebook in filter(None, (source.notebook for source in self.sources[:1])):
            own += from_commands(notebook.shell_script)
            own += from_conda(f"python={notebook.python}") if notebook.python else ()
        return [
            *(replace(x, where=Path(self.target).name) for x in own),
            *self.project.listed,
            *self._of_rllab(),
        ]

    def _of_rllab(self) -> list["Listed"]:
        """What a clone of rllab outside the project lists. It is the weakest evidence of all."""
        from .project import Project

        clones = (x for x in map(Path, self.search_path) if holds_rllab(x))
        clone = next(clones, None) if self.uses("rllab", "sandbox") else None
        if clone is None or clone.resolve() in self.project.folders:
            return []
        theirs = (x for x in Project(clone).listed if not x.is_mention)
        return [replace(x, where=f"rllab's {x.where}", is_mention=True) for x in theirs]

    def find(self, module: str, installed: bool = False) -> Source | None:
        """The project's file for a module, or with `installed` also a library's."""
        parts = module.split(".")
        folders = [Path(x) for x in self.search_path if installed or owner_of(x) == "user"]
        # Scripts reach the folders above them through sys.path, as they run.
        if not _is_elsewhere(parts[0]):
            folders += self.project.folders
        places = [folder.joinpath(*parts) for folder in folders]
        if parts[0] == "sandbox" and parts[1:] and parts[1] in settings.current.add_ons:
            places.append(Path(settings.current.add_ons[parts[1]], *parts[2:]))
        files = (file for x in places for file in (x / "__init__.py", x.parent / f"{x.name}.py"))
        own = (file for file in files if file.is_file() and owner_of(file) != "gymport")
        return next((source_at(file, module) for file in own), None)

    @functools.cached_property
    def sources(self) -> list[Source]:
        """The script, and then each of the project's modules that it imports, however remotely."""
        if self.as_module:
            names = [f"{self.target}.__main__", *lineage(self.target)]
            found = [source for name in names if (source := self.find(name, installed=True))]
        else:
            found = [source_at(Path(self.target).resolve(), "__main__")]
        asked = {source.module for source in found}
        for source in found:  # The list grows as it is walked.
            wanted = {module for name in source.imports for module in lineage(name)} - asked
            asked |= wanted
            found += filter(None, map(self.find, sorted(wanted)))
        return found

    def uses(self, *names: str) -> bool:
        """Whether any of its files imports or reads one of these dotted names, or a part of one."""
        prefixes = tuple(f"{name}." for name in names)
        return any(f"{x}.".startswith(prefixes) for source in self.sources for x in source.names)

    @functools.cached_property
    def words(self) -> set[str]:
        """Its dotted names, and each name, attribute, keyword and short text, such as an env id."""
        found = {x for source in self.sources for name in source.names for x in lineage(name)}
        for node in (node for source in self.sources for node in source.nodes):
            match node:
                case ast.Name(word) | ast.Attribute(_, word) | ast.keyword(str(word)):
                    found.add(word)
                case ast.Constant(str(word)) if len(word) < 80:
                    found.add(word)
        return found


def _is_elsewhere(root: str) -> bool:
    return root in sys.stdlib_module_names or bool(providers_of(root)) or is_installed(root)
