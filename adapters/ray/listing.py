"""Finds the user's own files: what a node with the same packages installed would lack."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from gymport import common
from gymport.common.errors import UsageError
from gymport.common.files import ENVIRONMENT_MARKS
from gymport.common.notices import notice

from ..hook.real_modules import owner_of

MAX_FILES = 50_000
MAX_FILE_BYTES = 100 << 20
MAX_BYTES = 1 << 30

_OURS = Path(__file__).resolve().parents[1], Path(common.__file__).resolve().parent
# A virtual environment, a conda environment and a run folder.
_LEFT_OUT_WITH = (*ENVIRONMENT_MARKS, "progress.csv", "gymport.json")

Stamp = tuple[int, int]


def stamp(path: Path) -> Stamp:
    """Size and time, which tell whether a file has been written to."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def own_files() -> dict[Path, Stamp]:
    """The files in the working folder and wherever the user's modules come from."""
    files: dict[Path, Stamp] = {}
    total = 0
    for root in _roots():
        for path in _files_in(root, loose=_is_general(root)):
            if path in files:
                continue
            found = stamp(path)
            if found[0] > MAX_FILE_BYTES:
                notice(f"{path} is over {MAX_FILE_BYTES >> 20} MB, and is not sent to the nodes.")
                continue
            files[path], total = found, total + found[0]
            if total > MAX_BYTES or len(files) > MAX_FILES:
                raise UsageError(
                    f"{root} holds too much to send to the nodes: the limit is {MAX_FILES:,} files "
                    f"or {MAX_BYTES >> 30} GB. Put an empty file named .gymportignore in each "
                    "subfolder that they don't need."
                )
    return files


def is_own(folder: Path) -> bool:
    """Whether this is neither part of Python and its installed packages, nor of gymport."""
    place = folder.resolve()
    is_ours = any(map(place.is_relative_to, _OURS))
    is_pythons = place == Path(sys.executable).parent.resolve()
    return owner_of(folder) == owner_of(place) == "user" and not (is_ours or is_pythons)


def search_path() -> list[Path]:
    """The user's part of `sys.path`."""
    entries = (Path(os.path.abspath(entry)) for entry in sys.path)
    return [entry for entry in entries if entry.exists() and is_own(entry)]


def editable_packages() -> list[Path]:
    """Imported packages that an import hook found, as after `pip install -e`."""
    searched = search_path()
    folders = (
        Path(file).parent
        for name, module in list(sys.modules.items())
        if "." not in name and (file := getattr(module, "__dict__", {}).get("__file__"))
        if file.endswith(f"{os.sep}{name}{os.sep}__init__.py")
    )
    return [folder for folder in folders if folder.parent not in searched and is_own(folder)]


def _roots() -> list[Path]:
    return list(dict.fromkeys([*search_path(), Path.cwd(), *editable_packages()]))


def _is_general(folder: Path) -> bool:
    """A home or temporary folder, or one above it, holds much that belongs to no project."""
    return any(place.is_relative_to(folder) for place in (Path.home(), Path(tempfile.gettempdir())))


def _files_in(folder: Path, loose: bool, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """With `loose`, only modules and packages. `above` stops a link from leading in circles."""
    if folder.is_file():  # A zip archive on the search path.
        yield folder
        return
    real = folder.resolve()
    if real in above or not os.access(folder, os.R_OK | os.X_OK):
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__pycache__":
            continue
        if os.path.isfile(path):
            if os.access(path, os.R_OK) and (not loose or path.suffix == ".py"):
                yield path
        elif os.path.isdir(path) and _is_wanted(path, loose):
            yield from _files_in(path, False, (*above, real))


def _is_wanted(folder: Path, loose: bool) -> bool:
    def holds(name: str) -> bool:
        return os.path.exists(folder / name)

    if holds(".gymportignore"):
        return False
    return holds("__init__.py") or not (loose or any(map(holds, _LEFT_OUT_WITH)))
