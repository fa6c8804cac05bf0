"""What a worker needs to stand in for the launcher: its files, search path and old module names."""

import functools
import importlib
import importlib.metadata
import os
import shutil
import signal
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from gymport.common.errors import UsageError
from gymport.common.notices import notice

from ..hook.activation import inherit_imports, restore_imports
from . import calls, listing
from .cluster import is_own_cluster
from .parcels import Parcel, pack, unpack

# What `legacy_imports` passes on, and what can change a run's numbers.
_SENT_VARIABLES = (
    "GYMPORT_LEGACY_IMPORTS",
    "GYMPORT_RUN",
    "PYTHONHASHSEED",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
)


@dataclass(frozen=True)
class Project:
    """`files` is None where the workers share the launcher's machine, and so its paths."""

    files: list[Parcel] | None
    folder: str
    search_path: list[str]
    arguments: list[str]
    environment: dict[str, str]
    version: str

    @contextmanager
    def entered(self) -> Iterator[None]:
        """In a worker, be where the launcher is. Files that were sent go away afterwards."""
        # Ray cancels through this handler, which a node started as a background job lacks.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if self.version != _version():
            raise UsageError(
                f"A node has gymport {_version()} and the launcher has {self.version}. "
                "Install the same on both."
            )
        with ExitStack() as undo:
            undo.enter_context(patch.dict(os.environ))
            restore_imports()
            for name in list(os.environ) if self.files is None else _SENT_VARIABLES:
                os.environ.pop(name, None)
            folder: str | Path = self.folder
            search_path: list[str | Path] = list(self.search_path)
            if self.files is not None:
                root = _workers_folder()
                root.mkdir(mode=0o700)
                undo.callback(shutil.rmtree, root, ignore_errors=True)
                for parcel in self.files:
                    unpack(parcel, root)
                folder, search_path = root / folder, [root / one for one in search_path]
                os.makedirs(folder, exist_ok=True)
                # Ray adds the launcher's folders. If a node has such folders, they may be stale.
                search_path += [one for one in sys.path if not listing.is_own(Path(one))]
            undo.callback(os.chdir, os.getcwd())
            os.chdir(folder)
            undo.enter_context(patch.object(sys, "path", list(map(str, search_path))))
            undo.enter_context(patch.object(sys, "argv", self.arguments))
            importlib.invalidate_caches()
            os.environ.update(self.environment)
            inherit_imports()
            undo.callback(restore_imports)
            yield


def current_project() -> Project:
    """The launcher as it is now."""
    shared: dict[str, Any] = {"arguments": list(sys.argv), "version": _version()}
    if is_own_cluster():
        return Project(None, os.getcwd(), list(sys.path), environment=dict(os.environ), **shared)
    searched = [*listing.search_path(), *(one.parent for one in listing.editable_packages())]
    return Project(
        _packed(listing.own_files()),
        _name(Path.cwd()),
        list(map(_name, searched)),
        environment={name: os.environ[name] for name in _SENT_VARIABLES if name in os.environ},
        **shared,
    )


def own_workers() -> dict[str, Any]:
    """A runtime environment that keeps its tasks out of processes that have run anything else."""
    return {"env_vars": {"GYMPORT_WORKERS": uuid.uuid4().hex}}


def _name(path: Path) -> str:
    """Sent files keep their whole path, so that `../data` leads where it did."""
    return path.relative_to(path.anchor).as_posix()


class _FirstCopy(NamedTuple):
    session: tuple[str, str]
    files: dict[Path, listing.Stamp]
    parcel: Parcel


_first: _FirstCopy | None = None


def _packed(files: dict[Path, listing.Stamp]) -> list[Parcel]:
    """One copy that the calls of a sweep share, and what has changed since, such as a log."""
    global _first

    context = calls.runtime_context()
    session = context.get_node_id(), context.get_job_id()
    if _first is None or _first.session != session or _first.files.keys() - files.keys():
        megabytes = sum(size for size, _ in files.values()) / 2**20
        notice(f"Sending {len(files):,} of your files ({megabytes:.1f} MB) to the Ray cluster.")
        _first = _FirstCopy(session, files, pack({_name(path): path for path in files}))
    changed = {_name(path): path for path in files if files[path] != _first.files.get(path)}
    return [_first.parcel, pack(changed)] if changed else [_first.parcel]


@functools.cache
def _workers_folder() -> Path:
    """The same for each task of a process, whose imported modules remember where they lie."""
    return Path(tempfile.gettempdir(), f"gymport-{uuid.uuid4().hex}")


@functools.cache
def _version() -> str:
    return importlib.metadata.version("gymport")
