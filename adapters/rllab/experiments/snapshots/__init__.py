"""Opening snapshots, both ours and those that rllab wrote."""

import contextlib
import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...api.snapshot_format import FileName, save_snapshot
from .finding import needs_our_reader
from .reading import check_version
from .unpacking import read_pickle, reporting_damage, unpack

__all__ = ["load_policy", "load_snapshot", "open_snapshot", "save_snapshot", "unpack_snapshot"]


def unpack_snapshot(version: int, payload: Any, *later_fields: Any) -> Any:
    """The function that each of gymport's snapshots names. It gives the snapshot's content."""
    from .restoring import restore

    check_version(version)
    return restore(payload, version=version)


def open_snapshot(path: FileName, hosted: bool = False) -> Any:
    """All of a snapshot. Like any pickle, it runs code that the file names.

    With `hosted`, the names of Lasagne and TensorFlow in it are imported, and not replaced by the
    built-in rllab's functions.
    """
    from .restoring import restore

    with reporting_damage(path):
        return restore(read_pickle(path), Path(path).parent, hosted)


def load_snapshot(
    filename: Any, *args: Any, original: Callable[..., Any], hosted: bool = False, **kwargs: Any
) -> Any:
    """What `joblib.load` does for old scripts, given a path or an open file.

    What is no snapshot goes to `original`, unless it is from Python 2, which that cannot read.
    """
    with contextlib.ExitStack() as stack:
        if isinstance(filename, str | os.PathLike) and Path(filename).is_file():
            file: Any = stack.enter_context(open(filename, "rb"))
        elif not hasattr(filename, "read"):
            return original(filename, *args, **kwargs)
        elif getattr(filename, "seekable", bool)():
            file = filename
        else:
            file = filename = io.BytesIO(filename.read())
        name, start = getattr(file, "name", None), file.tell()
        with reporting_damage(name or "The file"):
            is_snapshot = needs_our_reader(file) or file.tell() == start == 0
        file.seek(start)
        if not is_snapshot:
            try:
                return original(filename, *args, **kwargs)
            except ValueError as error:
                if not isinstance(error.__cause__ or error, UnicodeDecodeError):
                    raise
            file.seek(start)
        return _restore_file(file, name, hosted)


def _restore_file(file: Any, name: Any, hosted: bool) -> Any:
    from .restoring import restore

    folder = Path(name).parent if isinstance(name, str) else None
    with reporting_damage(name or "The file"):
        return restore(unpack(file, name or "The file"), folder, hosted)


def load_policy(path: FileName) -> Any:
    """The policy in a snapshot of rllab's or gymport's. No code that the file names is run."""
    from .policy_reader import read_policy
    from .records import Description

    return read_policy(Description(os.path.expanduser(path)))
