"""The copy of a project in which one seed of a plain script runs.

A script chooses its own paths, from the working folder or from `__file__`. In a copy they all lead
to files that no other seed has.
"""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gymport.common.errors import UsageError
from gymport.common.files import ENVIRONMENT_MARKS, writing_to
from gymport.common.jobs import Origin

from ..hook.reading.program import Program
from ..hook.real_modules import is_library
from ..ray.listing import MAX_BYTES, MAX_FILES, Stamp, stamp
from . import folders, record

_SHARED_WITH = (".gymportignore", *ENVIRONMENT_MARKS)
_LEFT_OUT = ("__pycache__", folders.EARLIER, folders.SEEDS_HOME)


def project_folders(program: Program) -> list[str]:
    """The working folder and those of the program's files, each with its whole repository."""
    files = (
        source.path.resolve() for source in program.sources if not is_library(str(source.path))
    )
    found = {_repository(folder) for folder in (Path.cwd(), *(file.parent for file in files))}
    roots = [folder for folder in found if not found & set(folder.parents)]
    for start in Path.cwd(), program.folder:
        inside = (x for x in (start, *start.parents) if set(roots) & set(x.parents))
        if shared := next(filter(_is_marked, inside), None):
            raise UsageError(
                f"The seeds would all write into {start}, since they share {shared} as an "
                "environment or a folder with a .gymportignore. Start the program outside it."
            )
    return sorted(map(os.path.relpath, roots))


def absolute_paths(program: Program, arguments: Sequence[str]) -> list[str]:
    """Those in the program or its arguments, which lead out of the copy."""
    words = {*program.words, *(argument.rpartition("=")[2] for argument in arguments)}
    paths = (word for word in words if re.match(r"(~|/(?!dev|proc)\w+)/[^/]", word))
    roots = {path: "/".join(os.path.expanduser(path).split("/")[:2]) for path in paths}
    return sorted(x for x, root in roots.items() if os.path.isdir(root) and "{seed}" not in x)


def _repository(folder: Path) -> Path:
    """A copy has only a link to a marked folder, so what lies in one is no part of the rest."""
    for one in folder, *folder.parents:
        if (one / ".git").exists() and not Path.home().is_relative_to(one):
            return one
        if _is_marked(one):
            break
    return folder


def _is_marked(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in _SHARED_WITH)


def _entries(folder: Path) -> Iterator[tuple[Path, bool]]:
    """Each folder and file, from the top down, and whether the seeds share it through a link."""
    yield folder, False
    for path in sorted(folder.iterdir()):
        is_run = any(os.path.exists(path / name) for name in (record.NAME, folders.LOCK))
        if path.name in _LEFT_OUT or (is_run and path.name.startswith("seed-")):
            continue
        is_plain = (path.is_dir() or path.is_file()) and os.access(path, os.R_OK)
        if (
            path.name == ".git"
            or _is_marked(path)
            or not is_plain
            or (path.is_dir() and path.is_symlink())
        ):
            yield path, True
        else:
            yield from _entries(path) if path.is_dir() else [(path, False)]


def check_size(project: Sequence[str]) -> None:
    files = size = 0
    for folder in project:
        for path, is_shared in _entries(Path(folder).resolve()):
            files, size = files + 1, size + (0 if is_shared else path.stat().st_size)
            if files > MAX_FILES or size > MAX_BYTES:
                raise UsageError(
                    f"Each seed runs in a copy of {Path(folder).resolve()}, which may have up to "
                    f"{MAX_FILES:,} files and {MAX_BYTES >> 30} GB. Put an empty file named "
                    ".gymportignore in each large subfolder that the program only reads."
                )


@contextmanager
def working_copy(project: Sequence[str], results: Path) -> Iterator[Origin]:
    """Yield where to start. Afterwards `results` has the files that were made or changed there."""
    roots = [Path(folder).resolve() for folder in project]
    top, copy = Path(os.path.commonpath(roots)), results / ".project"
    # A level more keeps what a program writes to `../results`, and the name of its folder.
    top = top.parent

    def in_copy(path: Path) -> Path:
        return copy / path.relative_to(top)

    def moved(entry: str) -> str:
        path = Path(entry).resolve()
        return str(in_copy(path)) if any(map(path.is_relative_to, roots)) else entry

    copied: dict[Path, Stamp | None] = {}
    for path, is_shared in (entry for root in roots for entry in _entries(root)):
        with writing_to(new := in_copy(path)):
            if is_shared:
                new.symlink_to(path)
            elif path.is_dir():
                new.mkdir(parents=True, exist_ok=True)
            else:
                shutil.copy2(path, new)
        copied[new] = None if is_shared or path.is_dir() else stamp(new)
    variables = dict(os.environ, PWD=str(in_copy(Path.cwd())))
    search_path = [entry if is_library(entry) else moved(entry) for entry in map(str, sys.path)]
    try:
        yield Origin(variables["PWD"], variables, search_path)
    finally:
        _collect(copy, copied, in_copy(Path.cwd()), results)


def _collect(copy: Path, copied: dict[Path, Stamp | None], start: Path, results: Path) -> None:
    """A file keeps its path from the working folder. One from above that goes under `outside`."""
    for folder, subfolders, files in os.walk(copy):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        for path in (Path(folder, name) for name in subfolders + files):
            is_old = path in copied and (path.is_symlink() or copied[path] == stamp(path))
            if is_old or (path.is_dir() and not path.is_symlink()):
                continue
            place = results / path.relative_to(start) if path.is_relative_to(start) else None
            if place is None or os.path.lexists(place):  # The script has an output.log of its own.
                place = results / "outside" / path.relative_to(copy)
            place.parent.mkdir(parents=True, exist_ok=True)
            path.rename(place)
    shutil.rmtree(copy, ignore_errors=True)
