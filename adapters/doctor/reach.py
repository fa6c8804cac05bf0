"""Which of a program's files its launcher surely reaches, and what has to be on the path."""

import ast
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from ..hook import settings
from ..hook.known_packages import known_packages
from ..hook.old_module import lineage
from ..hook.old_packages import OLD_PACKAGES
from ..hook.reading.program import Program
from ..hook.reading.project import package_root
from ..hook.reading.source import Source, source_at
from ..hook.real_modules import is_installed
from ..hook.registry import providers_of
from ..providers.rllab_hosted.add_ons import find_add_ons
from .clues import clues_in
from .layout import Layout, module_name
from .path_changes import added_folders
from .reading import Mention, When, imports_in, lacks, uses_in

RLLAB_ROOTS = ("rllab", "sandbox")


class Odds(IntEnum):
    """How sure it is that a line runs. What is likely gets installed, but blocks nothing."""

    POSSIBLE = 0
    LIKELY = 1
    CERTAIN = 2


@dataclass(frozen=True)
class Use:
    source: Source
    mention: Mention
    odds: Odds

    @property
    def root(self) -> str:
        return self.mention.name.partition(".")[0]


class Reach:
    """`outside` has the imports that no file of the project answers, and `broken` those of a module
    or name that one of its own lacks. `added` are the folders that have to be on PYTHONPATH.
    """

    def __init__(self, layout: Layout, script: Path, rllab: Path | None) -> None:
        self.layout, self.script, self.rllab = layout, script, rllab
        nodes = source_at(script, "__main__").nodes
        self.is_module = any(isinstance(x, ast.ImportFrom) and x.level for x in nodes)
        self.launcher = source_at(script, module_name(script) if self.is_module else "__main__")
        self.added = [package_root(script.parent)] * self.is_module
        self.files: dict[Source, Odds] = {}
        self.outside: list[Use] = []
        self.broken: list[Use] = []
        self.rllab_names: set[str] = set()
        #: Whether it finds its modules only when it is started in its own folder.
        self.starts_at_home = False
        #: The packages whose modules import one another as only Python 2 could.
        self.siblings: set[Path] = set()
        self.add_ons: dict[str, str] | None = None
        self._own_folders = [script.parent] * (not self.is_module)
        self._scripts = [self.launcher, *self._task_scripts()]
        self._look_again()
        for source in self._scripts:
            self._visit(source, Odds.CERTAIN)

    @property
    def program(self) -> Program:
        hosted = [self.rllab] if self.rllab and self.rllab_names else []
        return Program(str(self.script), list(map(str, [*self._own_folders, *self.added, *hosted])))

    def uses(self) -> Iterator[Use]:
        """The names that its files take from modules outside the project."""
        roots = {use.root for use in self.outside}
        for source in self.files:
            for mention in () if self._is_rllabs(source) else uses_in(source):
                odds = self._odds(source, mention)
                name = mention.name
                if odds is not None and name.partition(".")[0] in roots and not self._owner(name):
                    yield Use(source, mention, odds)

    def task_script(self, path: str) -> Path | None:
        """An add-on names its own script by the place that it had inside rllab."""
        parts = Path(path).parts
        places = [x / path for x in (self.rllab, self.layout.root) if x]
        places += [x.joinpath(*parts[2:]) for x in self.script.parents if parts[0] == "sandbox"]
        return next(filter(Path.is_file, places), None)

    def _task_scripts(self) -> list[Source]:
        found = filter(None, map(self.task_script, clues_in(self.launcher).task_scripts))
        return [source_at(path.resolve(), "__main__") for path in found]

    def _is_rllabs(self, source: Source) -> bool:
        return (
            source.module.startswith(("rllab.", "sandbox.rocky.")) and source not in self._scripts
        )

    def _odds(self, source: Source, mention: Mention) -> Odds | None:
        # A script is there to run its own functions. A library has many that this one never calls.
        last_sure = When.ON_CALL if source in self._scripts else When.ON_IMPORT
        if mention.when <= last_sure:
            return self.files[source]
        return None if mention.when is When.AS_SCRIPT or self._is_rllabs(source) else Odds.POSSIBLE

    def _visit(self, source: Source, odds: Odds) -> None:
        if source in self.files and self.files[source] >= odds:
            return
        self.files[source] = odds
        for folder in added_folders(source):
            if (place := (self.script.parent / folder).resolve()).is_dir():
                self.starts_at_home |= not Path(folder).is_absolute() and folder != "."
                self._extend(self._own_folders, place)
        for mention in imports_in(source):
            if (own := self._odds(source, mention)) is not None:
                self._follow(Use(source, mention, own))

    def _extend(self, folders: list[Path], folder: Path) -> None:
        if str(folder) not in self._reader.search_path:
            folders.append(folder)
            self._look_again()

    def _look_again(self) -> None:
        self._reader = self.program
        key = self.script.parent, *self._reader.search_path, *(self.add_ons or {}).items()
        self._found = self.layout.found.setdefault(key, {})

    def _follow(self, use: Use) -> None:
        name, module = use.mention.name, use.mention.module
        if use.root in RLLAB_ROOTS:
            self._meet_rllab(name)
        if not (self._owner(name) or self._is_folder(module) or self._add_home(use)):
            package = module_name(use.source.path.with_name("x.py")).removesuffix("x")
            if not (package and self._find(package + use.root)) or _is_library(use.root):
                self.outside.append(use)
                return
            self.siblings.add(use.source.path.parent)
            name, module = package + name, package + module
        holder = self._find(module)
        is_lacking = name == module or not holder or lacks(holder, name.split(".")[-1])
        if is_lacking and not self._find(name) and not self._is_folder(name):
            self.broken.append(use)
        # An argument chooses among the launcher's own modules, and one of them will be needed.
        odds = max(use.odds, Odds.LIKELY) if use.source is self.launcher else use.odds
        for source in filter(None, map(self._find, reversed(lineage(name)))):
            if source not in self.files:
                self._note_home(source)
            self._visit(source, odds)

    def _meet_rllab(self, name: str) -> None:
        is_first = not self.rllab_names
        self.rllab_names.add(name)
        if is_first:
            self._look_again()
        if name.startswith("sandbox.") and self.add_ons is None:
            self.add_ons = find_add_ons(self.program, self.rllab or self.layout.root)
            self._look_again()

    def _owner(self, name: str) -> Source | None:
        """The project's file for a dotted name, or for the start of it."""
        root = name.partition(".")[0]
        if root in sys.builtin_module_names:
            return None
        if root in RLLAB_ROOTS:
            if any(one.owns(name) for one in providers_of(name) if one.roots[0] != "rllab"):
                return None
            if not self.rllab:  # The built-in rllab has what the project's few modules leave out.
                return self._find(name) or self._find(name.rpartition(".")[0] or name)
        return next(filter(None, map(self._find, lineage(name))), None)

    def _find(self, module: str) -> Source | None:
        if module not in self._found:
            with settings.supposing(add_ons=self.add_ons or {}):
                self._found[module] = self._reader.find(module)
        return self._found[module]

    def _is_folder(self, module: str) -> bool:
        """A package may lack an `__init__.py`, and a module may be compiled."""
        root = module.partition(".")[0]
        if _is_library(root) and not self._find(root) and not (self.rllab and root in RLLAB_ROOTS):
            return False
        places = [Path(x, *module.split(".")) for x in self._reader.search_path]
        name, _, rest = module.removeprefix("sandbox.").partition(".")
        if root == "sandbox" and name in (self.add_ons or {}):
            places.append(Path((self.add_ons or {})[name], *rest.split(".")))
        compiled = (x.parent.glob(f"{x.name}.*{end}") for x in places for end in ("so", "pyd"))
        return any(any(x.glob("*.py")) for x in places) or any(map(any, compiled))

    def _add_home(self, use: Use) -> bool:
        for home in [] if _is_library(use.root) else self.layout.homes_of(use.root, self.script):
            reader = Program(str(self.script), [str(home)])
            if reader.find(use.mention.name) or reader.find(use.mention.module):
                self._extend(self.added, home)
                return True
        return False

    def _note_home(self, source: Source) -> None:
        """The reader also looks in the folders above the script, where Python does not."""
        if not source.module.startswith(tuple(f"sandbox.{x}" for x in self.add_ons or ())):
            depth = source.module.count(".") + (source.path.stem == "__init__")
            self._extend(self.added, source.path.parents[depth])


def _is_library(root: str) -> bool:
    """Whether this is the name of a library, and so more likely that than a folder of the name."""
    is_known = root in OLD_PACKAGES or known_packages(root) or providers_of(root)
    return root in sys.stdlib_module_names or bool(is_known) or is_installed(root)
