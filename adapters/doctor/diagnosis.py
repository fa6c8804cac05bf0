"""Finds a project's launchers, and examines each."""

import gc
import os
import re
from collections.abc import Mapping
from pathlib import Path

from gymport.common.errors import MissingDependency, UsageError

from ..hook import project_packages
from ..hook.notebooks.reading import EXTRA as NOTEBOOK_EXTRA
from ..hook.notebooks.reading import is_notebook
from ..hook.old_packages import OLD_PACKAGES
from ..hook.reading.pins import checked_pins
from ..hook.reading.project import package_root, python_files, root_of
from ..hook.reading.source import source_at
from ..hook.registry import providers_of
from ..hook.rllab_choice import holds_rllab
from . import packages
from .layout import Layout, module_name
from .needs import Examination, syntax_need
from .probe import Failure, probe
from .reach import RLLAB_ROOTS, Reach
from .reading import acts, has_main, imports_in
from .report import Launcher, Need, Report

MAX_BYTES = 5_000_000

_NO_LAUNCHER = re.compile(
    r"(setup|run_experiment_lite|conf|conftest|fabfile|__init__|test_.*|.*_test)\.py"
)
# A script that takes no more from rllab looks after a cloud account, and must not be tried.
_HOUSEKEEPING = ("rllab.config", "rllab.misc.console")
_FRAMEWORKS = {"gymnasium", "pettingzoo", "stable_baselines3", "stable_retro", *OLD_PACKAGES}


def diagnose(
    project: str | os.PathLike[str],
    rllab: str | os.PathLike[str] | None = None,
    pins: Mapping[str, str] | None = None,
) -> Report:
    """Read a project's folder, or one script or notebook, and run none of it.

    `rllab` is a clone to use in place of the project's own copy, or of one in `../rllab`. `pins`
    are those of `legacy_imports`.
    """
    target, clone = Path(project).resolve(), None if rllab is None else Path(rllab).resolve()
    if not target.exists():
        raise UsageError(f"There is no folder or script {project}.")
    if clone is not None and not holds_rllab(clone):
        raise UsageError(
            f"There is no copy of rllab in {rllab}. Give the folder that holds rllab/."
        )
    given = checked_pins(pins or {})
    packages.look_again()
    # The collector would walk every syntax tree again and again, which doubles the time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        report = _report(target, clone, given)
    finally:
        if was_collecting:
            gc.enable()
    path = os.path.relpath(target, report.root)
    report.arguments = [f"./{path}" if path.startswith("-") else path]
    report.arguments += ["--rllab", os.path.relpath(clone, report.root)] if clone else []
    report.arguments += [
        x for name, release in given.items() for x in ("--pin", f"{name}=={release}")
    ]
    return report


def _report(target: Path, clone: Path | None, pins: Mapping[str, str]) -> Report:
    root = root_of(target if target.is_dir() else target.parent)
    # A folder that was named is a project, even if it is a package with nothing around it.
    is_alone = target.is_dir() and root == package_root(target) and not (root / ".git").exists()
    layout = Layout(target if is_alone else root)
    report, scripts = Report(layout.root, []), []
    for path in python_files(target, (".py", ".ipynb")) if target.is_dir() else [target]:
        need, name = _obstacle(path, layout.root), path.relative_to(layout.root).as_posix()
        if need is None:
            scripts.append(path)
        elif need.kind == "extra" or path == target:
            report.launchers.append(Launcher(name, [need], [], [name]))
        else:
            report.unreadable.append(need)
    scripts = _candidates(scripts) if target.is_dir() else scripts
    reaches = [Reach(layout, path, clone or layout.own_rllab(path)) for path in scripts]
    if target.is_dir():  # A project with envs of its own may use no framework at all.
        reaches = [*filter(_uses_a_framework, reaches)] or [x for x in reaches if not x.rllab_names]
    examinations = [Examination(reach, pins) for reach in reaches]
    failures = _failures(examinations)
    report.launchers += [one.launcher(failures[one]) for one in examinations]
    report.launchers.sort(key=lambda one: Path(one.path))
    return report


def _obstacle(path: Path, root: Path) -> Need | None:
    """What keeps a file from being read."""
    name = path.relative_to(root).as_posix()
    try:
        if not is_notebook(path) and path.stat().st_size > MAX_BYTES:
            raise UsageError(f"it has more than {MAX_BYTES:,} bytes")
        source = source_at(path, "__main__")
        return None if source.content is not None and source.tree else syntax_need(source, root)
    except MissingDependency:
        return Need("extra", NOTEBOOK_EXTRA, "to read and run notebooks")
    except (UsageError, OSError) as error:
        return Need("syntax", name, f"which cannot be read: {error}", name)


def _candidates(scripts: list[Path]) -> list[Path]:
    """The scripts with a main block, and those that act as they load and that nothing imports."""
    sources = {path: source_at(path, "__main__") for path in scripts}
    imported = set()
    for path, source in sources.items():
        package = module_name(path).rpartition(".")[0]
        names = {x for one in imports_in(source) for x in (one.name, one.module)}
        imported |= names | {f"{package}.{name}" for name in names}
    return [
        path
        for path, source in sources.items()
        if not _NO_LAUNCHER.fullmatch(path.name) and not module_name(path).startswith("rllab.")
        if has_main(source)
        or (acts(source) and (source.notebook or module_name(path) not in imported))
    ]


def _uses_a_framework(reach: Reach) -> bool:
    roots = {use.root for use in reach.outside} - {*RLLAB_ROOTS}
    old = (provider for root in roots for provider in providers_of(root))
    runs_rllab = any(not name.startswith(_HOUSEKEEPING) for name in reach.rllab_names)
    return runs_rllab or bool(roots & _FRAMEWORKS) or any(x.is_listed for x in old)


def _failures(examinations: list[Examination]) -> dict[Examination, dict[str, Failure]]:
    """Launchers that would find the same libraries in the same state share one process."""
    groups: dict[tuple[object, ...], list[Examination]] = {}
    for one in examinations:
        folders = project_packages.search_path(one.reach.script)
        kinds = sorted(name for name, part in one.stack.parts.items() if part.is_used)
        key = one.stack.key, one.rllab, bool(one.reach.rllab_names), *folders, *kinds
        groups.setdefault(key, []).append(one)
    failures: dict[Examination, dict[str, Failure]] = {}
    for group in groups.values():
        lines = list({line: None for one in group for line in one.lines})
        lines.sort(key=lambda line: ";" in line)  # The imports come first.
        found = probe(lines, group[0].program, group[0].stack, group[0].rllab) if lines else {}
        failures |= dict.fromkeys(group, found)
    return failures
