"""The files of a project, and which of them a module's name means."""

import functools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from gymport.envs.errors import UsageError

from ..legacy.program import source_at
from ..legacy.rllab_choice import holds_rllab
from .reading import File

MAX_FILES = 50_000

_ROOT_MARKS = (".git", "setup.py", "pyproject.toml", "requirements.txt", "environment.yml")
_OTHERS_FOLDERS = ("__pycache__", "node_modules", "site-packages")
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}


class Project:
    """`root` is where the commands are run. `scripts` are the files that were asked about."""

    def __init__(self, target: Path) -> None:
        if not target.exists():
            raise UsageError(f"There is no folder or script {target}.")
        for remembered in source_at, _holds_rllab, _above_packages:
            remembered.cache_clear()  # The files may have changed since an earlier call.
        target = target.resolve()
        self.root = _root_of(target)
        self.is_one_script = target.is_file()
        self.scripts = [target] if self.is_one_script else list(python_files(target))
        self._files: dict[tuple[Path, str], File] = {}
        self._found: dict[tuple[str, Path], Path | None] = {}

    def file(self, path: Path, module: str | None = None) -> File:
        """A file is read once, unless it is imported under two names."""
        key = path, module or _dotted_name(path)
        if key not in self._files:
            self._files[key] = File(source_at(*key))
        return self._files[key]

    def relative(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def find(self, module: str, folders: Sequence[Path]) -> Path | None:
        """The module's file in the first of these folders that has it, or else its plain folder."""
        places = [place for folder in folders if (place := self._find_in(module, folder))]
        return min(places, key=lambda place: place.suffix != ".py", default=None)

    def _find_in(self, module: str, folder: Path) -> Path | None:
        if (module, folder) not in self._found:
            place = folder.joinpath(*module.split("."))
            files = [place / "__init__.py", place.parent / f"{place.name}.py"]
            found = next(filter(os.path.isfile, files), None)
            if found is None and os.path.isdir(place) and next(place.rglob("*.py"), None):
                found = place
            self._found[module, folder] = found
        return self._found[module, folder]

    @functools.cached_property
    def _homes(self) -> dict[str, list[Path]]:
        homes: dict[str, dict[Path, None]] = {}
        for path in python_files(self.root):
            top = package_root(path)
            name = path.relative_to(top).parts[0].removesuffix(".py")
            homes.setdefault(name, {})[top] = None
        return {name: sorted(tops, key=lambda x: len(x.parts)) for name, tops in homes.items()}

    def homes_of(self, name: str) -> list[Path]:
        """The folders anywhere in the project from which this top-level name can be imported."""
        return self._homes.get(name, [])

    def rllab_for(self, script: Path) -> Path | None:
        """The project's own copy of rllab, or else a clone beside the project."""
        # A submodule lies near the top. A copy far down belongs to some other part of the project.
        near = (x for x in self.homes_of("rllab") if len(x.parts) <= len(self.root.parts) + 2)
        candidates = (*script.parents, *near, self.root.with_name("rllab"))
        return next(filter(_holds_rllab, candidates), None)


_holds_rllab = functools.cache(holds_rllab)


def python_files(folder: Path) -> Iterator[Path]:
    count = 0
    for place, folders, files in os.walk(folder):
        if _ENVIRONMENT_MARKS & {*folders, *files}:
            folders.clear()
            continue
        folders[:] = sorted(x for x in folders if x[0] != "." and x not in _OTHERS_FOLDERS)
        scripts = sorted(name for name in files if name.endswith(".py"))
        count += len(scripts)
        if count > MAX_FILES:
            raise UsageError(f"{folder} has over {MAX_FILES:,} Python files. Name one project.")
        yield from (Path(place, name) for name in scripts)


def package_root(path: Path) -> Path:
    """The folder above the packages that hold this file."""
    return _above_packages(path.parent)


@functools.cache
def _above_packages(folder: Path) -> Path:
    is_package = (folder / "__init__.py").is_file() and folder.name.isidentifier()
    return _above_packages(folder.parent) if is_package else folder


def _dotted_name(path: Path) -> str:
    parts = path.relative_to(package_root(path)).with_suffix("").parts
    return ".".join(part for part in parts if part != "__init__")


def _root_of(target: Path) -> Path:
    """A folder is its own root. A script's is the top of its repository."""
    if target.is_dir():
        return target
    marked = (x for x in target.parents if any((x / mark).exists() for mark in _ROOT_MARKS))
    found = next(marked, None) or next(filter(holds_rllab, target.parents), None)
    if found is None or found in (Path.home(), Path(target.anchor)):
        return package_root(target)
    is_hidden = any(part.startswith(".") for part in target.relative_to(found).parts)
    return package_root(target) if is_hidden else found
