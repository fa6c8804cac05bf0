"""A run's folder: no other run writes to it meanwhile, and what it held before is kept."""

import fnmatch
import itertools
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import filelock

from gymport.common.files import claim_folder, writing_to

from . import record

# It is hidden, so that `gymport compare` does not count its runs with those that took their place.
EARLIER = ".earlier"
SEEDS_HOME = "gymport-runs"
LOCK = ".gymport.lock"
OUTPUT = "output.log"
SNAPSHOTS = ("params.pkl*", "itr_*.pkl*")
_RESULTS = (*SNAPSHOTS, "progress.csv", record.NAME)
_OTHER_FILES = ("progress.*", "debug.log", "params.json", "variant.json", "gym_log", OUTPUT)


def try_to_hold(folder: Path, holder: ExitStack) -> bool:
    """Make the folder, and keep other runs out until `holder` closes. False if one has it."""
    with writing_to(folder), suppress(filelock.Timeout):
        folder.mkdir(parents=True, exist_ok=True)
        holder.enter_context(filelock.FileLock(folder / LOCK, timeout=0))
        holder.callback(_remove_lock, folder, os.getpid())
        return True
    return False


def _remove_lock(folder: Path, owner: int) -> None:
    if os.getpid() == owner:
        with suppress(OSError):
            (folder / LOCK).unlink()


@contextmanager
def holding(wanted: Path, must_be_new: bool = False) -> Iterator[Path]:
    """Hold this folder, or else `wanted-2`, `wanted-3` and so on."""
    folder = claim_folder(wanted) if must_be_new else wanted
    with ExitStack() as holder:
        while not try_to_hold(folder, holder):
            folder = claim_folder(os.path.abspath(wanted))
        yield folder


def is_named(file: Path, patterns: Iterable[str]) -> bool:
    return any(fnmatch.fnmatchcase(file.name, pattern) for pattern in patterns)


def _holds_sources(folder: Path) -> bool:
    places = (Path(entry).resolve() for entry in ("", *map(str, sys.path)))
    return any(place.is_relative_to(folder) for place in places)


def earlier_run(folder: Path, own_names: Iterable[str], launched: float) -> list[Path]:
    """All that an earlier run has left in a folder. `own_names` are files that the new one writes.

    The project's sources stay, and so does what the launcher has put there since it was `launched`.
    """
    folder, own_names = folder.resolve(), list(own_names)
    entries = [path for path in folder.iterdir() if path.name not in (LOCK, EARLIER)]
    results = [path for path in entries if is_named(path, _RESULTS) or path.name in own_names]
    if not results:
        return []
    since = max(launched, *(path.lstat().st_mtime for path in results))
    has_sources = _holds_sources(folder)
    return [
        path
        for path in entries
        if path in results
        or is_named(path, _OTHER_FILES)
        or not (has_sources or path.lstat().st_mtime > since)
    ]


def place_for_earlier_run(folder: Path) -> Path:
    folder = folder.resolve()
    is_beside = not _holds_sources(folder) and os.access(folder.parent, os.W_OK)
    return claim_folder((folder.parent if is_beside else folder) / EARLIER / folder.name, True)


def move(entries: Iterable[Path], place: Path) -> None:
    """The record goes last, so that a move which was cut short is finished by the next run."""
    for path in sorted(entries, key=lambda path: path.name == record.NAME):
        names = itertools.chain([path.name], (f"{path.name}.{n}" for n in itertools.count(2)))
        with writing_to(path):
            shutil.move(path, next(x for name in names if not os.path.lexists(x := place / name)))


def shown(path: Path) -> str:
    """From the working folder, if it lies in there."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
