"""Unpickling a snapshot, with the arrays that joblib put into it or beside it."""

import io
import math
import pickle
from pathlib import Path
from typing import Any

import numpy as np

from gymport.common.errors import UsageError
from gymport.common.formats import check_format

from ...api.snapshot_format import FORMAT_VERSION
from .unpacking import read_pickle


def check_version(version: Any) -> None:
    check_format("This snapshot", version, FORMAT_VERSION)


class _ArrayHeader:
    """joblib pickles one of these in an array's place.

    The values follow it in the stream, or before joblib 0.10 lie in a file that it names.
    """


_ARRAY_HEADERS = ("NumpyArrayWrapper", "NDArrayWrapper", "ZNDArrayWrapper")


class SnapshotUnpickler(pickle._Unpickler):
    """Python's own unpickler, the only one whose steps can be replaced, taught joblib's arrays.

    A subclass says what names stand for, and how objects are made and filled.
    """

    # Set by the base class.
    stack: list[Any]
    memo: dict[int, Any]
    read: Any

    def __init__(self, stream: io.BytesIO, folder: Path | None = None) -> None:
        super().__init__(stream, encoding="latin1")  # As NumPy's arrays from Python 2 need.
        self._stream, self._folder = stream, folder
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
        if "joblib.numpy_pickle" in module and name in _ARRAY_HEADERS:  # Or scikit-learn's copy.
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

    def inner(self, stream: io.BytesIO) -> "SnapshotUnpickler":
        """The reader for an array of objects, which joblib pickles by itself."""
        raise NotImplementedError

    def _read_side_file(self, header: dict[str, Any]) -> Any:
        name = Path(header["filename"]).name
        if self._folder is None or not (self._folder / name).is_file():
            raise UsageError(
                f"The snapshot keeps an array in {name}, which is not beside it. Copy its .npy "
                "files along with it, and open it by its path."
            )
        if "state" in header:  # A compressed file holds the bare values.
            shape, dtype, is_fortran = header["state"][-3:]
            flat = np.frombuffer(read_pickle(self._folder / name), self.as_dtype(dtype))
            return flat.reshape(shape, order="F" if is_fortran else "C").copy()
        stream = io.BytesIO((self._folder / name).read_bytes())
        np.lib.format.read_magic(stream)
        if np.lib.format.read_array_header_1_0(stream)[2].hasobject:
            return self.inner(stream).load()
        return np.load(self._folder / name)

    def _read_array(self, header: dict[str, Any]) -> Any:
        if "filename" in header:
            return self._read_side_file(header)
        dtype = self.as_dtype(header["dtype"])
        if dtype.hasobject:
            return self.inner(self._stream).load()
        if header.get("numpy_array_alignment_bytes") is not None:
            self.read(self.read(1)[0])
        values = self.read(math.prod(header["shape"]) * dtype.itemsize)
        return np.frombuffer(values, dtype).reshape(header["shape"], order=header["order"]).copy()
