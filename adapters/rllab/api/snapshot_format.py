"""Writing a snapshot.

It is a zlib-compressed pickle of the one call `unpack_snapshot(version, payload)`. So `joblib.load`
gives the plain dict that old scripts expect, and checks the version first.
"""

import os
import pickle
import pkgutil
import zlib
from dataclasses import dataclass
from typing import Any

from gymport.common import pickling
from gymport.common.errors import UsageError
from gymport.common.files import replacing

FileName = str | os.PathLike[str]

# In version 1, a retired env id such as Ant-v2 stood for its successor, and not for its old env.
FORMAT_VERSION = 2
MAX_BYTES = 4 << 30
# Part of the format: every file names this function, which therefore has to stay where it is.
READER = "gymport.adapters.rllab.experiments.snapshots.unpack_snapshot"


@dataclass
class _Envelope:
    payload: bytes

    def __reduce__(self) -> Any:
        return pkgutil.resolve_name(READER), (FORMAT_VERSION, self.payload)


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
