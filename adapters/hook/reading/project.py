"""The project around a script: its root, its files, and what it lists as its needs."""

import functools
import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gymport.common.errors import UsageError
from gymport.common.files import ENVIRONMENT_MARKS

from ..rllab_choice import holds_rllab
from .pin_files import listed_in, rank
from .requirements import Listed

MAX_FILES = 50_000

_ROOT_MARKS = ("setup.py", "pyproject.toml", "requirements.txt", "environment.yml", "Pipfile")
_OTHERS_FOLDERS = ("__pycache__", "node_modules", "site-packages")
# Any other folder beside the script's may be a program with pins of its own.
_FOLDERS_OF_LISTS = ("requirements", "conda", "docker", "install", "python", "setup")


class Project:
    """As it is seen from one of its folders."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.root = root_of(self.folder)
        #: A sentence for each list that could not be read, once `listed` has been asked for.
        self.problems: list[str] = []

    @property
    def folders(self) -> list[Path]:
        """Its own folder, and each above it as far as the root."""
        return [x for x in (self.folder, *self.folder.parents) if x.is_relative_to(self.root)]

    def relative(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    @functools.cached_property
    def listed(self) -> list[Listed]:
        """Everything that it lists. The nearest and the most exact kinds of file come first."""
        found: list[Listed] = []
        for file in self._lists():
            where = self.relative(file)
            try:
                found += (replace(one, where=where) for one in listed_in(file))
            except ValueError as error:
                self.problems.append(
                    f"the pins in {where} do not count, as it is unreadable: {error}"
                )
        return found

    def _lists(self) -> list[Path]:
        beside = [self.root / name for name in _FOLDERS_OF_LISTS]
        ranked = [
            # What a README says is the weakest evidence, wherever that lies.
            (file.name.lower().startswith("readme"), distance, place, file)
            for distance, folder in enumerate(dict.fromkeys([*self.folders, *beside]))
            for file in _files_in(folder)
            if (place := rank(file)) is not None and os.path.isfile(file)
        ]
        return [file for *_, file in sorted(ranked)]


def _files_in(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:
        return []


def is_shared_folder(folder: Path) -> bool:
    """Whether the things in this folder have nothing to do with one another."""
    home = Path(os.path.expanduser("~")).resolve()
    shared = home, home / "Downloads", home / "Desktop", Path(tempfile.gettempdir()).resolve()
    return folder in shared or folder == folder.parent


def root_of(folder: Path) -> Path:
    """The top of the repository that holds a folder, or else of what looks like its project."""
    above = []
    for one in folder, *folder.parents:
        if is_shared_folder(one) or _is_gymport(one):
            break
        above.append(one)
        if one.name.startswith("."):  # What lies in a hidden folder is no part of the rest.
            break
    if repository := next((x for x in above if os.path.exists(x / ".git")), None):
        return repository
    marked = [x for x in above if _is_marked(x)]
    # The folder in which the user stands counts with any kind of list.
    marked = [x for x in above if x == Path.cwd() and _has_list(x)] + marked[:1]
    return min(marked, key=lambda x: len(x.parts), default=package_root(folder))


def _is_marked(folder: Path) -> bool:
    return any(os.path.isfile(folder / mark) for mark in _ROOT_MARKS) or holds_rllab(folder)


def _has_list(folder: Path) -> bool:
    return any(rank(file) is not None for file in _files_in(folder))


def _is_gymport(folder: Path) -> bool:
    """gymport's own pins say nothing about the old scripts among its examples."""
    file = folder / "pyproject.toml"
    is_readable = os.path.isfile(file) and os.access(file, os.R_OK)
    return is_readable and bool(re.search(rb'^name = "gymport"', file.read_bytes(), re.M))


def package_root(folder: Path) -> Path:
    """The folder above the packages that hold this one, or itself if it is no package."""
    is_package = os.path.isfile(folder / "__init__.py") and folder.name.isidentifier()
    return package_root(folder.parent) if is_package else folder


def python_files(folder: Path, suffixes: tuple[str, ...] = (".py",)) -> Iterator[Path]:
    """The project's own files in and below a folder, without any environment that lies there."""
    count = 0
    for place, folders, files in os.walk(folder):
        if {*folders, *files}.intersection(ENVIRONMENT_MARKS):
            folders.clear()
            continue
        folders[:] = sorted(x for x in folders if x[0] != "." and x not in _OTHERS_FOLDERS)
        scripts = sorted(name for name in files if name.endswith(suffixes))
        count += len(scripts)
        if count > MAX_FILES:
            raise UsageError(f"{folder} has over {MAX_FILES:,} Python files. Name one project.")
        yield from (Path(place, name) for name in scripts)
