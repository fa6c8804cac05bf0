"""Snapshots: writing ours, and reading both ours and those that rllab wrote.

Ours is a zlib-compressed pickle of the one call `unpack_snapshot(version, payload)`. So
`joblib.load` gives the plain dict that old scripts expect, and checks the version first.
Files name that function, which therefore has to stay here.
"""

import os
import pickle
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gymport.adapters.files import replacing
from gymport.envs.errors import UsageError

from .. import pickling
from .reading import (
    FORMAT_VERSION,
    MAX_BYTES,
    FileName,
    check_version,
    read_pickle,
    read_start,
    reporting_damage,
)

# How a pickle names one of rllab's modules, or this one.
_SNAPSHOT_MARK = re.compile(
    rb"(?:c|\x8c.)(?:(?:rllab|sandbox)\.[a-z_]+\.|%b\x94)" % __name__.encode(), re.DOTALL
)


@dataclass
class _Envelope:
    payload: bytes

    def __reduce__(self) -> Any:
        return unpack_snapshot, (FORMAT_VERSION, self.payload)


def unpack_snapshot(version: int, payload: Any, *later_fields: Any) -> Any:
    from .restoring import restore

    check_version(version)
    return restore(payload)


def save_snapshot(path: FileName, params: Any) -> None:
    """Write a snapshot. An earlier file of that name stays until the new one is whole."""
    try:
        payload = pickling.dumps(params)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise UsageError(
            f"The snapshot cannot be saved ({error}). Make the env Serializable, so that only its "
            'arguments are stored, or pass snapshot_mode="none".'
        ) from error
    if len(payload) > MAX_BYTES - 1024:
        raise UsageError(f"A snapshot may hold {MAX_BYTES >> 30} GiB. Turn store_paths off.")
    with replacing(path) as draft:
        draft.write_bytes(zlib.compress(pickle.dumps(_Envelope(payload), pickling.PROTOCOL), 3))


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
