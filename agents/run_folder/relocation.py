"""Finds the files that a run names, after the run or its project has moved."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from gymport.common.notices import notice

from .plan import Plan, with_names


def with_paths(plan: Plan, change: Callable[[str], str]) -> Plan:
    """The plan, with `change` applied to the path of its env, of its opponent and of its data."""

    def changed(name: str) -> str:
        source, colon, member = name.rpartition(":")
        path, rest = (source, colon + member) if source.endswith(".py") else (name, "")
        is_path = os.path.isabs(path) or PureWindowsPath(path).is_absolute()
        return change(path) + rest if is_path else name

    env = dict(plan.env)
    if plan.core_id and env.get("data_dir") is not None:
        env["data_dir"] = changed(env["data_dir"])
    opponent = plan.opponent and with_names(plan.opponent, changed)
    return replace(plan, target=changed(plan.target), opponent=opponent, env=env)


def names_files(plan: Plan) -> bool:
    return with_paths(plan, lambda path: "") != plan


def relocated(plan: Plan, folder: Path, written_in: str | None) -> Plan:
    """The plan of the run that is now in `folder`. Early runs did not note where they were."""
    return with_paths(plan, lambda path: _find(path, folder.resolve(), written_in))


def _find(path: str, folder: Path, written_in: str | None) -> str:
    # A project that was copied uses its own files, although the originals are still there.
    if written_in is not None:
        beside = os.path.normpath(folder / os.path.relpath(os.path.realpath(path), written_in))
        if written_in != str(folder) and os.path.exists(beside):
            return beside
    if os.path.exists(path):
        return path
    parts = PureWindowsPath(path).parts[1:]  # This takes either kind of slash.
    for start in range(len(parts)):
        for root in (folder, *folder.parents, Path.cwd()):
            if (found := root.joinpath(*parts[start:])).exists():
                notice(f"{path} is gone, so the run uses {found}.")
                return str(found)
    return path
