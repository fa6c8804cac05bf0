"""Turns what a launcher's imports and calls ask for into what has to be done."""

import functools
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from gymport.common.errors import UsageError

from ..hook import settings
from ..hook.old_module import lineage
from ..hook.reading.deciding import stack_of
from ..hook.reading.source import Source
from ..hook.registry import all_providers
from ..hook.rllab_choice import BUILTIN, holds_rllab
from ..providers.rllab_builtin.precision import check_tasks
from ..providers.rllab_builtin.provider import PROVIDER as BUILT_IN
from ..providers.rllab_hosted.provider import PROVIDER as HOSTED
from .clues import clues_in, every_id, folders_named
from .layout import CLONES
from .probe import Failure
from .reach import RLLAB_ROOTS, Odds, Reach, Use
from .reading import assigned_names
from .report import TO_INSTALL, Launcher, Need
from .supply import Supply

# Importing one of these does something, or means something else outside the program.
_NOT_TRIED = ("__future__", "__main__", "antigravity", "idlelib", "this")
_OF_AN_ENV = ("MissingDependency", "UsageError", "DependencyNotInstalled", "ModuleNotFoundError")
_OF_AN_ID = ("Error", "NameNotFound", "NamespaceNotFound", "UnregisteredEnv", "VersionNotFound")
_MAKE = "import {0}; {0}.make({1!r})"
_FIND_ROM = (
    "from gymport.adapters.retro.emulator import library as it; "
    "it.find_rom({!r}, it.import_retro().data.Integrations.ALL)"
)


class Examination:
    """It reads first. `lines` are then for the probe, and `launcher` takes what failed there."""

    def __init__(self, reach: Reach, pins: Mapping[str, str]) -> None:
        layout, script = reach.layout, reach.script
        self.reach, self._layout, self._pins = reach, layout, pins
        self.program = self.reach.program
        with settings.supposing(add_ons=self.reach.add_ons or {}):
            self.stack = stack_of(self.program, pins)
        self._is_python2 = self.stack.before("python", "3")
        self._clone = [*CLONES][self._is_python2]
        if self.reach.rllab_names and not self.reach.rllab and not self._rllab_submodules:
            beside = (layout.root / self._clone).resolve()
            if holds_rllab(beside):
                self.reach = Reach(layout, script, beside)
                self.program = self.reach.program
        #: The need for a clone, once the built-in rllab has been found to lack something.
        self._beyond_built_in: tuple[str, str] | None = None

    @property
    def _rllab_submodules(self) -> list[str]:
        return [x for x in self._layout.empty_submodules if "rllab" in x.lower()]

    @property
    def rllab(self) -> str:
        """The choice under which it will run."""
        if self._beyond_built_in or (self.reach.rllab and self.reach.rllab_names):
            return str(self.reach.rllab or self._layout.root / self._clone)
        return BUILTIN

    @property
    def _may_be_built_in(self) -> bool:
        return self.rllab == BUILTIN and bool(self.reach.rllab_names)

    def _supposing(self) -> AbstractContextManager[None]:
        """The providers answer as they would under the command that is about to be advised."""
        add_ons = self.reach.add_ons or {}
        return settings.supposing(
            rllab=self.rllab, stack=self.stack, pins=self._pins, add_ons=add_ons
        )

    def _to_install(self) -> tuple[Supply, list[Need]]:
        supply = Supply(self.program, self.stack, self.rllab != BUILTIN)
        with self._supposing():
            return supply, [
                *self._of_rllab(supply),
                *self._of_imports(supply),
                *self._of_ids(supply),
            ]

    def _place(self, source: Source, line: int | None) -> str:
        return place_in(source, line, self._layout.root)

    def _at(self, use: Use) -> str:
        return self._place(use.source, use.mention.line)

    @functools.cached_property
    def lines(self) -> dict[str, list[tuple[Use, bool]]]:
        """Each line to try, with the places that it stands for, and whether those are imports.

        While something is still to install, only the built-in rllab's answers say anything.
        """
        is_early = _is_early(self._to_install()[1])
        lines: dict[str, list[tuple[Use, bool]]] = {}
        given = {name for source in self.reach.files for name in assigned_names(source)}
        skipped = (*_NOT_TRIED, *RLLAB_ROOTS * (self.rllab != BUILTIN))
        # A library that the launcher may never reach could take long, or open a window.
        loaded = {x.root for x in self.reach.outside if x.odds} - {*skipped}
        imports = [x for x in self.reach.outside if x.root in loaded]
        if is_early:
            imports = [x for x in imports if x.root in BUILT_IN.roots and self._may_be_built_in]
        for use in imports:
            module, name = use.mention.module, use.mention.name
            member = name.removeprefix(module)[1:].strip("*")
            line = f"from {module} import {member}" if member else f"import {module}"
            lines.setdefault(line, []).append((use, True))
        roots = {use.root for use in imports}
        for use in self.reach.uses():
            if use.root in roots and not given & {*lineage(use.mention.name)}:
                lines.setdefault(_line_that_reads(use), []).append((use, False))
        return lines if is_early else lines | {line: [] for line, *_ in self._envs()}

    def _envs(self) -> Iterator[tuple[str, str, int, bool]]:
        """For each env or game of the launcher: a line, its name and place, and if it is fixed."""
        clues, roots = clues_in(self.reach.launcher), {x.root for x in self.reach.outside}
        if any(clues_in(source).registers for source in self.reach.files):
            return
        library = "gymnasium" if "gymnasium" in roots and "gym" not in roots else "gym"
        for name, line in (clues.default_ids | clues.ids).items():
            yield _MAKE.format(library, name), name, line, name in clues.ids
        for name, line in (clues.default_games | clues.games).items():
            yield _FIND_ROM.format(name), name, line, name in clues.games

    def launcher(self, failures: Mapping[str, Failure]) -> Launcher:
        lines = self.lines
        failed = [(*one, failures[x]) for x in lines if x in failures for one in lines[x]]
        if self._may_be_built_in:
            try:
                check_tasks(self.program)
            except UsageError:
                self._beyond_built_in = "floatX=float32", self._place(self.reach.launcher, None)
            for use, _, failure in failed:
                is_lacking = failure.reason.startswith("gymport does not provide")
                if use.root in BUILT_IN.roots and use.odds and is_lacking:
                    self._beyond_built_in = self._beyond_built_in or (
                        use.mention.name,
                        self._at(use),
                    )
        supply, found = self._to_install()
        if not _is_early(found):
            with self._supposing():
                found += [*self._of_failures(failed, supply), *self._of_envs(failures, supply)]
        found += [*self._of_files(), *self._of_calls()]
        if any(need.kind in ("module", "file") for need in found) and self._layout.empty_submodules:
            found = [*self._submodules(), *(x for x in found if x.kind not in ("module", "file"))]
        needs: dict[tuple[str, str], Need] = {}
        for need in found:
            needs.setdefault((need.kind, need.name), need)
        certain = {name for kind, name in needs if kind != "note"}
        return self._with([x for x in needs.values() if x.kind != "note" or x.name not in certain])

    def _with(self, needs: list[Need]) -> Launcher:
        reach, root = self.reach, self._layout.root
        files = [*clues_in(reach.launcher).files_read, *folders_named(reach.launcher)]
        is_away = any(_exists(reach.script.parent, x) and not _exists(root, x) for x in files)
        goes_there = (is_away or reach.starts_at_home) and not reach.launcher.notebook
        folder = reach.script.parent if goes_there else root

        def relative(path: Path | str, start: Path = folder) -> str:
            return Path(os.path.relpath(path, start)).as_posix()

        flags = [need.name for need in needs if need.kind == "flag"]
        flags += [
            x for name, release in self._pins.items() for x in ("--pin", f"{name}=={release}")
        ]
        if self.rllab != BUILTIN and reach.rllab not in reach.script.parents:
            flags += ["--rllab", relative(self.rllab)]
        path, added = relative(reach.script), list(reach.added)
        start = ["-m", reach.launcher.module] if reach.is_module else [path]
        start[0] = f"./{path}" if path.startswith("-") else start[0]
        added += [] if self._is_python2 else sorted(reach.siblings)
        # A snapshot names the modules of its env, which the script that opens it need not import.
        if clues_in(reach.launcher).unpickles and self._layout.has_package_at_root:
            added += [root] * (root not in (reach.script.parent, reach.rllab))
        search_path = list(map(relative, dict.fromkeys(added)))
        name, start_in = relative(reach.script, root), relative(folder, root)
        return Launcher(name, needs, search_path, flags + start, None, self.stack, start_in)

    def _submodules(self) -> list[Need]:
        reason = "which the clone of the project left empty"
        return [Need("submodule", x, reason, ".gitmodules") for x in self._layout.empty_submodules]

    def _of_rllab(self, supply: Supply) -> Iterator[Need]:
        if self.reach.rllab_names and not self.reach.rllab and self._rllab_submodules:
            yield from self._submodules()
        elif self._beyond_built_in:
            name, place = self._beyond_built_in
            yield Need("clone", self._clone, f"since the built-in rllab lacks {name}", place)
        if self.rllab != BUILTIN:
            yield from supply.extra(str(HOSTED.extra), "to host rllab", "")

    def _of_imports(self, supply: Supply) -> Iterator[Need]:
        for use in sorted(self.reach.outside, key=lambda use: -use.odds):
            if use.root not in (*sys.stdlib_module_names, *_NOT_TRIED):
                yield from _weighed(supply.for_import(use.mention.name, self._at(use)), use.odds)
        yield from supply.for_stack()
        for use in self.reach.broken:
            name = use.mention.name
            if not name.startswith("rllab.config_personal") and not self._beyond_built_in:
                need = Need("module", name, "which the project lacks", self._at(use))
                yield from _weighed([need], use.odds) if use.odds else ()

    def _of_failures(
        self, failed: list[tuple[Use, bool, Failure]], supply: Supply
    ) -> Iterator[Need]:
        said: set[str] = set()
        for use, is_import, failure in sorted(failed, key=lambda x: (-x[0].odds, not x[1])):
            name, place = use.mention.name, self._at(use)
            if said & {failure.reason, *lineage(name)} or any(supply.for_import(name, place)):
                continue
            said |= {failure.reason, name}
            lost = failure.module if failure.module.partition(".")[0] != use.root else ""
            needs = list(supply.for_import(lost, place, f"for {name}")) if lost else []
            if not any(need.kind in TO_INSTALL for need in needs):
                verb = "Importing" if is_import else "Using"
                is_said = name in failure.reason and failure.reason.startswith("gymport")
                reason = failure.reason if is_said else f"{verb} {name} fails. {failure.reason}"
                needs = [Need("unsupported", name, reason, place)]
            yield from _weighed(needs, use.odds)

    def _of_envs(self, failures: Mapping[str, Failure], supply: Supply) -> Iterator[Need]:
        for line, name, number, is_fixed in self._envs():
            failure, place = failures.get(line), self._place(self.reach.launcher, number)
            if failure is None:
                continue
            needs = list(supply.for_import(failure.module, place)) if failure.module else []
            if line == _FIND_ROM.format(name):
                needs = [Need("rom", name, failure.reason, place)]
            elif not needs and failure.kind in _OF_AN_ENV + _OF_AN_ID:
                needs = [Need("unsupported", name, f"Making {name} fails. {failure.reason}", place)]
            yield from _weighed(needs, Odds.CERTAIN if is_fixed else Odds.LIKELY)

    def _of_ids(self, supply: Supply) -> Iterator[Need]:
        for source, odds in self.reach.files.items():
            clues = clues_in(source)
            ids = dict(every_id(source)) if source is self.reach.launcher else clues.default_ids
            is_own = odds and not source.module.startswith("rllab.")
            for name, line in (ids | clues.ids).items() if is_own else ():
                for extra in {x for one in all_providers() for x in one.extras_for_id(name)}:
                    yield from supply.extra(extra, f"for {name}", self._place(source, line))
        launcher, roots = self.reach.launcher, {use.root for use in self.reach.outside}
        if (drawn := clues_in(launcher).draws) and roots & {"gym", "gymnasium"}:
            yield from supply.for_import("pygame", self._place(launcher, drawn), "to draw the env")

    def _of_files(self) -> Iterator[Need]:
        for source, odds in self.reach.files.items():
            if source.tree is None and odds:
                yield from _weighed([syntax_need(source, self._layout.root)], odds)
        for problem in self.program.project.problems:
            yield Need("note", problem, problem)

    def _of_calls(self) -> Iterator[Need]:
        launcher = self.reach.launcher
        clues = clues_in(launcher)
        for mode, line in clues.cloud_modes.items():
            yield Need("flag", "--local", f'for mode="{mode}"', self._place(launcher, line))
        places = self._layout.root, self.reach.script.parent
        missing = {
            x: n for x, n in clues.files_read.items() if not any(_exists(y, x) for y in places)
        }
        if self.reach.rllab:
            missing |= {
                x: n for x, n in clues.task_scripts.items() if not self.reach.task_script(x)
            }
        for path, line in missing.items():
            yield Need("file", path, "which is not there", self._place(launcher, line))
        for name, line in clues.arguments.items():
            reason = "to be given on the command line"
            yield Need("arguments", name, reason, self._place(launcher, line))


def _is_early(needs: list[Need]) -> bool:
    return any(need.kind in (*TO_INSTALL, "module") for need in needs)


def _weighed(needs: Iterator[Need] | list[Need], odds: Odds) -> Iterator[Need]:
    """What the launcher may never come to is only a note."""
    for need in needs:
        if odds is Odds.CERTAIN or (odds is Odds.LIKELY and need.kind in TO_INSTALL):
            yield need
        else:
            yield Need("note", need.name, f"If this line runs: {need.sentence}", need.place)


def _exists(folder: Path, path: str) -> bool:
    """A checkpoint is named by the start of its files' names."""
    place = folder / os.path.expanduser(path)
    return os.path.exists(place) or any(place.parent.glob(f"{place.name}.*"))


def place_in(source: Source, line: int | None, root: Path) -> str:
    path = Path(os.path.relpath(source.path, root)).as_posix()
    if source.notebook:
        return f"{path}, {source.notebook.place(line or 1)}"
    return f"{path}:{line or 1}"


def syntax_need(source: Source, root: Path) -> Need:
    error, path = source.parsed, Path(os.path.relpath(source.path, root)).as_posix()
    reason = f"which does not parse: {getattr(error, 'msg', error)}"
    return Need("syntax", path, reason, place_in(source, getattr(error, "lineno", None), root))


def _line_that_reads(use: Use) -> str:
    """It starts from what the file has imported, since a package may hide its submodules."""
    name, imported = use.mention.name, set(use.source.aliases.values())
    start = next((x for x in lineage(name) if x in imported), use.root)
    package, _, member = start.rpartition(".")
    statement = f"from {package} import {member}" if package else f"import {member}"
    return f"{statement}; value = {member}{name.removeprefix(start)}"
