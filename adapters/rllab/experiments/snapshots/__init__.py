"""Opening snapshots, both ours and those that rllab wrote."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...api.snapshot_format import FileName, save_snapshot
from .reading import check_version, read_pickle, read_start, reporting_damage

__all__ = ["load_policy", "load_snapshot", "open_snapshot", "save_snapshot", "unpack_snapshot"]

# How a pickle names one of rllab's modules, or this one.
_SNAPSHOT_MARK = re.compile(
    rb"(?:c|\x8c.)(?:(?:rllab|sandbox)\.[a-z_]+\.|%b\x94)" % __name__.encode(), re.DOTALL
)


def unpack_snapshot(version: int, payload: Any, *later_fields: Any) -> Any:
    from .restoring import restore

    check_version(version)
    return restore(payload)


def open_snapshot(path: FileName) -> Any:
    """All of a snapshot. Like any pickle, it runs code that the file names."""
    from .restoring import restore

    with reporting_damage(path):
        return restore(read_pickle(path))


def load_snapshot(filename: Any, *args: Any, original: Callable[..., Any], **kwargs: Any) -> Any:
    """What `joblib.load` does for old scripts. Files that are no snapshots go to `original`."""
    if isinstance(filename, str | os.PathLike) and Path(filename).is_file():
        with reporting_damage(filename):
            start = read_start(filename)
        if not start or _SNAPSHOT_MARK.search(start):
            return open_snapshot(filename)
    return original(filename, *args, **kwargs)


def load_policy(path: FileName) -> Any:
    """The policy in a snapshot of rllab's or gymport's. No code that the file names is run."""
    from .policy_reader import read_policy

    with reporting_damage(path):
        return read_policy(read_pickle(path), path)
