"""From a snapshot file to a pickle stream, and through the arrays that joblib put into it."""

import io
import math
import pickle
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from gymport.envs.errors import MissingDependency, UsageError

from ...api.snapshot_format import FORMAT_VERSION, MAX_BYTES, FileName

_START_BYTES = 1 << 20
_OLD_JOBLIB_HEADER = re.compile(rb"ZF0x[0-9a-f]+L? *")  # Before joblib 0.10.
_ZLIB_OR_GZIP = 47


def check_version(version: Any) -> None:
    if not isinstance(version, int) or version > FORMAT_VERSION:
        raise UsageError(
            f"This snapshot has format version {version}, and this gymport reads up to version "
            f"{FORMAT_VERSION}. Upgrade gymport."
        )


def _unpacked(data: bytes, limit: int) -> tuple[bytes, bool]:
    """Up to `limit` bytes of the pickle, and whether that was all of it."""
    if header := _OLD_JOBLIB_HEADER.match(data):
        data = data[header.end() :]
    if not data.startswith((b"\x78", b"\x1f\x8b")):
        return data, True
    stream = zlib.decompressobj(_ZLIB_OR_GZIP)
    return stream.decompress(data, limit), stream.eof


def read_start(path: FileName) -> bytes:
    """The beginning of the file's pickle."""
    with open(path, "rb") as file:
        return _unpacked(file.read(_START_BYTES), _START_BYTES)[0]


def read_pickle(path: FileName) -> bytes:
    if not Path(path).is_file():
        raise UsageError(f"{path} is not a file. Give a snapshot, such as params.pkl or itr_9.pkl.")
    if Path(path).stat().st_size <= MAX_BYTES:
        data, is_whole = _unpacked(Path(path).read_bytes(), MAX_BYTES + 1)
        if len(data) <= MAX_BYTES:
            if not is_whole:
                raise EOFError("it ends before its checksum")
            return data
    raise UsageError(f"{path} holds more than {MAX_BYTES >> 30} GiB, the limit for a snapshot.")


@contextmanager
def reporting_damage(path: FileName) -> Iterator[None]:
    """A broken pickle can raise nearly anything. Turn that into one message."""
    try:
        yield
    except (UsageError, MissingDependency, OSError):
        raise
    except Exception as error:
        raise UsageError(
            f"{path} is not an rllab snapshot, or it is damaged or cut short "
            f"({type(error).__name__}: {error}). Try another snapshot of the run."
        ) from error


class _ArrayHeader:
    """joblib pickles one of these in an array's place, and writes the raw values after it."""


class SnapshotUnpickler(pickle._Unpickler):
    """Python's own unpickler, the only one whose steps can be replaced, taught joblib's arrays.

    A subclass says what names stand for, and how objects are made and filled.
    """

    # Set by the base class.
    stack: list[Any]
    memo: dict[int, Any]
    read: Any

    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream, encoding="latin1")  # As NumPy's arrays from Python 2 need.
        self._stream = stream
        steps: Any = {
            pickle.BUILD[0]: SnapshotUnpickler._build,
            pickle.NEWOBJ[0]: SnapshotUnpickler._new,
            pickle.NEWOBJ_EX[0]: SnapshotUnpickler._new_with_keywords,
        }
        self.dispatch = pickle._Unpickler.dispatch | steps  # type: ignore[misc]

    def look_up(self, module: str, name: str) -> Any:
        raise NotImplementedError

    def create(self, kind: Any, args: Any, kwargs: Any) -> Any:
        raise NotImplementedError

    def fill(self) -> None:
        """Give the state on top of the stack to the object below it."""
        raise NotImplementedError

    def as_dtype(self, value: Any) -> np.dtype:
        return value

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("joblib.numpy_pickle", "NumpyArrayWrapper"):
            return _ArrayHeader
        return self.look_up(module, name)

    def replace_top(self, value: Any) -> None:
        earlier, self.stack[-1] = self.stack[-1], value
        for key in reversed(self.memo):
            if self.memo[key] is earlier:
                self.memo[key] = value
                break

    def _new(self) -> None:
        self.stack.append({})
        self._new_with_keywords()

    def _new_with_keywords(self) -> None:
        kind, args, kwargs = self.stack[-3:]
        made = _ArrayHeader() if kind is _ArrayHeader else self.create(kind, args, kwargs)
        self.stack[-3:] = [made]

    def _build(self) -> None:
        if isinstance(self.stack[-2], _ArrayHeader):
            self.replace_top(self._read_array(self.stack.pop()))
        else:
            self.fill()

    def _read_array(self, header: dict[str, Any]) -> Any:
        dtype = self.as_dtype(header["dtype"])
        if dtype.hasobject:
            return type(self)(self._stream).load()
        if header.get("numpy_array_alignment_bytes") is not None:
            self.read(self.read(1)[0])
        values = self.read(math.prod(header["shape"]) * dtype.itemsize)
        return np.frombuffer(values, dtype).reshape(header["shape"], order=header["order"]).copy()
