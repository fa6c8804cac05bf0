"""Follows a launcher's imports through the project, and notes those that lead out of it."""

import sys
from dataclasses import dataclass
from pathlib import Path

from ..legacy.names import lineage
from ..legacy.program import Program
from ..legacy.providers import providers_of
from ..rllab.hosted.add_ons import find_add_ons
from .packages import known_packages
from .project import Project, package_root
from .reading import File, Import, When

RLLAB_ROOTS = ("rllab", "sandbox")


@dataclass(frozen=True)
class Use:
    """An import statement. `is_certain` if the launcher cannot start without it."""

    file: File
    statement: Import
    is_certain: bool


class Walk:
    """`files` are the project's files that the launcher reaches, and whether it surely does.

    `outside` has the imports that none of them answers, and `broken` those of a module that one of
    the project's packages lacks. `added` are the folders that have to be on PYTHONPATH.
    """

    def __init__(self, project: Project, script: Path, rllab: Path | None) -> None:
        self.project, self.script, self.rllab = project, script, rllab
        self.launcher = project.file(script)
        self.is_module = any(one.is_relative for one in self.launcher.imports)
        self.added = [package_root(script)] if self.is_module else []
        self.files: dict[File, bool] = {}
        self.outside: list[Use] = []
        self.broken: list[Use] = []
        self.rllab_names: set[str] = set()
        self._add_ons: dict[str, str] | None = None
        self._followed: set[tuple[str, bool]] = set()
        self._waiting = [(self.launcher, True)]
        while self._waiting:
            self._visit(*self._waiting.pop())

    @property
    def uses_rllab(self) -> bool:
        return bool(self.rllab_names)

    @property
    def folders(self) -> list[Path]:
        hosted = [self.rllab] if self.rllab and self.uses_rllab else []
        return [*[self.script.parent] * (not self.is_module), *self.added, *hosted]

    @property
    def program(self) -> Program:
        return Program(str(self.script), list(map(str, self.folders)))

    def _visit(self, file: File, is_certain: bool) -> None:
        if file in self.files and self.files[file] >= is_certain:
            return
        self.files[file] = is_certain
        # A script is there to run its own functions. A library has many that this one never calls.
        sure = [When.ON_IMPORT, *[When.AS_SCRIPT, When.ON_CALL] * (file is self.launcher)]
        skipped = [When.OPTIONAL, *[When.AS_SCRIPT] * (file is not self.launcher)]
        in_rllab = file.source.module.partition(".")[0] == "rllab" and file is not self.launcher
        for statement in file.imports:
            if statement.when in sure or not (statement.when in skipped or in_rllab):
                self._follow(Use(file, statement, is_certain and statement.when in sure))

    def _follow(self, use: Use) -> None:
        name, module = use.statement.name, use.statement.module
        root = name.partition(".")[0]
        if root in RLLAB_ROOTS:
            self.rllab_names.add(name)
        if not root:
            return
        if not self._is_projects(name, use):
            self.outside.append(use)
        elif (name, use.is_certain) not in self._followed:
            self._followed.add((name, use.is_certain))
            places = {one: self._find(one) for one in lineage(name)}
            if places.get(module) is None:
                self.broken.append(use)
            for one, place in places.items():
                if place is not None and place.suffix == ".py":
                    self._waiting.append((self.project.file(place, one), use.is_certain))

    def _is_projects(self, name: str, use: Use) -> bool:
        root = name.partition(".")[0]
        if root in RLLAB_ROOTS:
            is_ours = any(one.owns(name) for one in providers_of(name) if one.roots[0] != "rllab")
            return not is_ours and bool(self.rllab or self._find(use.statement.module))
        if root in sys.builtin_module_names:
            return False
        found = self.project.find(root, self.folders)
        if found is not None and (found.is_file() or self._find(use.statement.module)):
            return found.is_file() or not is_outside(root)
        if root in sys.stdlib_module_names:
            return False
        if providers_of(root) and root in self.script.relative_to(package_root(self.script)).parts:
            return False  # An example in the old library's own repository, which is not built.
        above = [x for x in self.script.parents if x.is_relative_to(self.project.root.parent)]
        elsewhere = [] if is_outside(root) else self.project.homes_of(root)
        for home in [*above, *elsewhere]:
            found = self.project.find(root, [home])
            is_beside = home == self.project.root.parent and root != self.project.root.name
            if found and not is_beside and (found.is_file() or not is_outside(root)):
                self.added += [home] * (home not in self.added)
                return True
        return False

    def _find(self, module: str) -> Path | None:
        found = self.project.find(module, self.folders)
        root, _, rest = module.partition(".")
        if found is not None or root != "sandbox" or not rest:
            return found
        if self._add_ons is None:
            self._add_ons = find_add_ons(self.program, self.rllab or self.project.root)
        name, _, inner = rest.partition(".")
        if name not in self._add_ons:
            return None
        folder = Path(self._add_ons[name])
        return self.project.find(inner, [folder]) if inner else folder


def is_outside(name: str) -> bool:
    """Whether this is the name of a library, and so more likely that than a folder of the name."""
    return name in sys.stdlib_module_names or bool(providers_of(name) or known_packages(name))
