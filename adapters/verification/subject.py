"""The program that is verified: its stack, what it imports, and which files it needs."""

import ast
import functools
import importlib.metadata
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from packaging.utils import canonicalize_name

from gymport.common.errors import UsageError

from ..hook import project_packages, rllab_choice, settings
from ..hook.changes import Change, changes_met
from ..hook.old_packages import OLD_PACKAGES
from ..hook.reading.deciding import stack_of
from ..hook.reading.program import Program
from ..hook.reading.project import is_shared_folder
from ..hook.reading.requirements import Listed, from_pip
from ..hook.reading.source import Source
from ..hook.real_modules import owner_of
from ..providers.rllab_hosted.add_ons import find_add_ons
from ..runs.overrides.planning import plan
from .companions import BACKPORTS

_NOTEBOOK_SCRIPT = "_notebook.py"


class Subject:
    """`hosted` is the rllab for both sides, and `clone` one for the original alone."""

    def __init__(
        self,
        target: str,
        arguments: Sequence[str] = (),
        as_module: bool = False,
        pins: Mapping[str, str] | None = None,
        assignments: Sequence[str] = (),
        hosted: str | None = None,
        clone: Path | None = None,
    ) -> None:
        self.arguments, self.module = list(arguments), target if as_module else None
        self.hosted = hosted and rllab_choice.checked_choice(hosted)
        given = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        self.search_path = [Path(x).resolve() for x in given if owner_of(x) == "user"]
        folder = Program(target, [], as_module).folder
        self.rllab = self._find_rllab(folder, clone)
        path = list(map(str, filter(None, [folder, *self.search_path, self.rllab])))
        self.program = program = Program(target, path, as_module)
        self.add_ons = find_add_ons(replace(program), self.rllab) if self.rllab else {}
        with settings.supposing(add_ons=self.add_ons):
            if not program.sources:
                raise UsageError(f"There is no module {target}. Run this from the project's root.")
            self.uses_rllab = program.uses("rllab", "sandbox")
            self.stack = stack_of(program, pins or {})
            self.plan = plan(assignments, program)
            self.outside_modules = self._outside_modules()
        self.launcher = program.sources[0]
        self.root = program.project.root
        if (self.root / "setup.py").is_file():  # Such a project was run installed.
            self.search_path.append(self.root)
        if not self.uses_rllab:
            self.rllab = None

    def _find_rllab(self, folder: Path, clone: Path | None) -> Path | None:
        if clone is not None and not rllab_choice.holds_rllab(clone):
            raise UsageError(f"There is no copy of rllab in {clone}. Name the root of a clone.")
        if self.hosted not in (None, rllab_choice.AUTO, rllab_choice.BUILTIN):
            return Path(str(self.hosted))
        near = *self.search_path, folder, *folder.parents
        return clone or next(filter(rllab_choice.holds_rllab, near), None)

    def _outside_modules(self) -> list[str]:
        names = {name for source in self.program.sources for name in _needed_imports(source)}
        own = {source.module.partition(".")[0] for source in self.program.sources}
        backported = BACKPORTS.keys() if self.stack.before("python", "3") else set()
        own |= {"rllab", "sandbox", *(sys.stdlib_module_names - backported)}
        return sorted(x for x in names if x.partition(".")[0] not in own)

    @property
    def script(self) -> Path:
        """The file that Python runs."""
        path = self.launcher.path
        return path.with_name(_NOTEBOOK_SCRIPT) if self.launcher.notebook else path

    @property
    def working_folder(self) -> Path:
        return self.launcher.path.parent if self.launcher.notebook else Path.cwd().resolve()

    @property
    def builds_graphs(self) -> bool:
        """Whether it uses Theano otherwise than through rllab's multilayer perceptrons."""
        own = (x for x in self.program.sources if not x.module.startswith("rllab."))
        names = (name.lower() for source in own for name in source.imports)
        return any(x.startswith(("theano", "lasagne", "keras")) or "conv" in x for x in names)

    @property
    def words(self) -> set[str]:
        return self.program.words | {x.rpartition("=")[2] for x in self.arguments}.union(
            text.strip("'\"") for text in self.plan.settings.values()
        )

    @functools.cached_property
    def folders(self) -> list[Path]:
        """Those that are copied whole. From one such as /tmp only the program's files are."""
        above = (x.path.parent for x in self.program.sources)
        wanted = {self.root, *map(Path, self.add_ons.values()), *filter(None, [self.rllab])}
        wanted |= {x for x in self.search_path if any(y.is_relative_to(x) for y in above)}
        wanted = {x for x in wanted if not is_shared_folder(x)}
        return sorted(x for x in wanted if not wanted.intersection(x.parents))

    def files(self) -> dict[Path, bytes]:
        """What a scratch copy needs besides the folders, or in place of their files."""
        words = (x.rpartition("=")[2] for x in self.arguments)
        named = (self.working_folder / x for x in words if not os.path.isabs(x))
        loose = [*filter(os.path.isfile, named), *(x.path for x in self.program.sources)]
        paths = [x for x in loose if not any(map(x.is_relative_to, self.folders))]
        paths += map(Path, self.plan.files)
        found = {Path(os.path.normpath(x)): self.plan.edit(x.read_bytes()) for x in paths}
        if notebook := self.launcher.notebook:
            cells = [
                replace(x, code=self.plan.edit(x.code.encode()).decode()) for x in notebook.cells
            ]
            # Python 2 wants to be told the encoding, and a line more would shift the others.
            found[self.script] = replace(notebook, cells=tuple(cells)).script.encode("utf-8-sig")
        return found

    @functools.cached_property
    def listed(self) -> dict[str, Listed]:
        """The old packages that gymport's side has for the project, and then its requirements."""
        path = project_packages.search_path(self.program.folder)
        own = [
            Listed(canonicalize_name(x.name), f"=={x.version}")
            for x in importlib.metadata.distributions(path=path)
        ]
        for module in OLD_PACKAGES.keys() & {x.partition(".")[0] for x in self.outside_modules}:
            own += from_pip(OLD_PACKAGES[module].requirement(self.stack, self.program.listed) or "")
        of_rllab = Program(str(self.rllab / "rllab"), []).listed if self.rllab else []
        every = [*own, *self.program.listed, *of_rllab]
        return {x.name: x for x in reversed(every) if not x.is_mention}

    def place(self, file: str, line: int) -> str:
        """As the user knows it, and without the folders above the project."""
        path = Path(file)
        if self.launcher.notebook and path == self.script:
            return f"{self.launcher.path.name}, {self.launcher.notebook.place(line)}"
        root = next(filter(path.is_relative_to, self.folders), path.parent)
        return f"{path.relative_to(root)}:{line}"

    def changes(self) -> list[Change]:
        return changes_met(self.stack, self.words)


def _needed_imports(source: Source) -> list[str]:
    """rllab's functions import much that a run never reaches."""
    is_rllabs = source.module.startswith("rllab.") and source.tree is not None
    nodes: Sequence[ast.AST] = source.tree.body if is_rllabs and source.tree else source.nodes
    return [x for node in nodes if node not in source.guarded for _, x in source.imported_by(node)]
