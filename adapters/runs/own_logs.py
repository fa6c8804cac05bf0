"""Keeps earlier results where a script sets up rllab's logger itself, without a launcher.

Such a script may first load the snapshot in its folder, so each kind of file moves aside only when
the script is about to write its own.
"""

import atexit
import functools
import os
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from gymport.common.errors import UsageError
from gymport.common.notices import remark

from . import folders, record, request
from .provider import PROVIDER
from .recording import describe_program, now


def before_writing(file: str | os.PathLike[str]) -> None:
    """Call before a table or a file of settings is started afresh."""
    path = Path(file).resolve()
    if _is_in_own_folder(path):
        return
    if path.name == "progress.csv":
        _begin_run(path.parent)
    if path.is_file() and path.stat().st_size:
        _move_aside(path.parent, [path])


def before_snapshot(folder: str | os.PathLike[str]) -> None:
    if not _is_in_own_folder(Path(folder).resolve()):
        _begin_snapshots(Path(folder).resolve())


def _is_in_own_folder(path: Path) -> bool:
    folder = request.current().folder
    return bool(folder) and path.is_relative_to(folder)


@functools.cache
def _begin_snapshots(folder: Path) -> None:
    _begin_run(folder)
    _move_aside(folder, [path for pattern in folders.SNAPSHOTS for path in folder.glob(pattern)])


@functools.cache
def _begin_run(folder: Path) -> None:
    if not PROVIDER.runs_the_script:  # A worker shares its parent's folder.
        return
    holder = ExitStack()
    if not folders.try_to_hold(folder, holder):
        raise UsageError(
            f"Another run is writing to {folder}. Wait for it, or name another folder."
        )
    atexit.register(holder.close)
    _move_aside(folder, list(folder.glob(record.NAME)))
    record.write_record(folder, replace(describe_program(), started=now()))


def _move_aside(folder: Path, files: list[Path]) -> None:
    if files:
        _place(folder).mkdir(parents=True, exist_ok=True)
        folders.move(files, _place(folder))


@functools.cache
def _place(folder: Path) -> Path:
    place = folders.place_for_earlier_run(folder)
    remark(f"earlier results in {folders.shown(folder)} move to {folders.shown(place)}.")
    return place
