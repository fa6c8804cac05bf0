"""Finds a project's launchers, and examines each."""

import gc
import os
import re
from pathlib import Path

from gymport.envs.errors import UsageError

from ..legacy.providers import providers_of
from ..legacy.rllab_choice import holds_rllab
from .needs import Examination, syntax_need
from .packages import declared_packages
from .project import Project
from .report import Report
from .walk import RLLAB_ROOTS, Walk

_NO_LAUNCHER = re.compile(r"(setup|run_experiment_lite|conf|conftest|__init__|test_.*|.*_test)\.py")
# A script that takes no more from rllab looks after a cloud account, and must not be tried.
_HOUSEKEEPING = ("rllab.config", "rllab.misc.console")
_FRAMEWORKS = {"gymnasium", "pettingzoo", "stable_baselines", "stable_baselines3", "stable_retro"}


def diagnose(
    project: str | os.PathLike[str], rllab: str | os.PathLike[str] | None = None
) -> Report:
    """Read a project's folder or one script, and run none of it.

    `rllab` is a clone to use in place of the project's own copy, or of one in `../rllab`.
    """
    files = Project(Path(project))
    clone = None if rllab is None else Path(rllab).resolve()
    if clone is not None and not holds_rllab(clone):
        raise UsageError(
            f"There is no copy of rllab in {rllab}. Give the folder that holds rllab/."
        )
    # The collector would walk every syntax tree again and again, which doubles the time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return _report(files, clone)
    finally:
        if was_collecting:
            gc.enable()


def _report(files: Project, clone: Path | None) -> Report:
    declared = declared_packages(files.root)
    walks = (Walk(files, x, clone or files.rllab_for(x)) for x in _candidates(files))
    launchers = [
        Examination(walk, declared).launcher()
        for walk in walks
        if files.is_one_script or _uses_a_framework(walk)
    ]
    unreadable = [
        syntax_need(files.relative(path), file.parsed)
        for path in files.scripts
        if isinstance((file := files.file(path)).parsed, Exception) and not file.is_python2
    ]
    return Report(files.root, launchers, unreadable)


def _candidates(project: Project) -> list[Path]:
    """The scripts with a main block, and those that act as they load and that nothing imports."""
    if project.is_one_script:
        return project.scripts
    files = {path: project.file(path) for path in project.scripts}
    imported = {
        x for file in files.values() for one in file.imports for x in (one.name, one.module)
    }
    return [
        path
        for path, file in files.items()
        if not _NO_LAUNCHER.fullmatch(path.name)
        and not file.source.module.startswith("rllab.")
        and (file.has_main or (file.acts and file.source.module not in imported))
    ]


def _uses_a_framework(walk: Walk) -> bool:
    roots = {use.statement.name.partition(".")[0] for use in walk.outside} - {*RLLAB_ROOTS}
    old = (provider for root in roots for provider in providers_of(root))
    runs_rllab = any(not name.startswith(_HOUSEKEEPING) for name in walk.rllab_names)
    return runs_rllab or bool(roots & _FRAMEWORKS) or any(x.is_listed for x in old)
