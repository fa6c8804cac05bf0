"""Reading a pickle as a description: no name in it is imported, and nothing is called."""

import io
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .reading import SnapshotUnpickler


@dataclass(eq=False, repr=False)
class Record:
    """A name in the file, or the call of another record with the state that it was then given."""

    module: str = ""
    name: str = ""
    called: "Record | None" = None
    args: tuple[Any, ...] = ()
    state: Any = None
    entries: dict[Any, Any] = field(default_factory=dict)

    def __call__(self, *args: Any) -> "Record":
        return Record(self.module, self.name, self, args)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.entries[key] = value

    def append(self, item: Any) -> None:
        """No part of a policy is a list or set of another class, so their items are dropped."""

    add = append

    @property
    def dotted_name(self) -> str:
        return f"{self.module}.{self.name}"


def dtype_of(record: Record) -> np.dtype:
    code, byte_order = record.args[0], record.state[1]
    if not re.fullmatch(r"[a-zA-Z]\d+", code) or byte_order not in ("<", ">", "|", "="):
        raise ValueError("an array has an unknown type")
    return np.dtype(object if code[0] == "O" else byte_order + code)


def _raw(data: Any) -> bytes:
    """Bytes, which old protocols store as text or as a call that encodes text."""
    data = data.args[0] if isinstance(data, Record) else data
    return data.encode("latin1") if isinstance(data, str) else data


def numpy_value(record: Record) -> Any:
    """The array or number that one of NumPy's own pickles describes, or else None."""
    if record.module.partition(".")[0] != "numpy" or record.called is None:
        return None
    if record.name == "scalar":
        return np.frombuffer(_raw(record.args[1]), dtype_of(record.args[0]))[0]
    if record.name == "_reconstruct":
        shape, dtype, is_fortran, data = record.state[-4:]
        order = "F" if is_fortran else "C"
    elif record.name == "_frombuffer":
        data, dtype, shape, order = record.args[:4]
    else:
        return None
    return np.frombuffer(_raw(data), dtype_of(dtype)).reshape(shape, order=order).copy()  # type: ignore[call-overload]


class _Recorder(SnapshotUnpickler):
    def look_up(self, module: str, name: str) -> Record:
        return Record(module, name)

    def get_extension(self, code: int) -> None:
        raise ValueError("it refers to pickle's extension registry")

    def create(self, kind: Any, args: Any, kwargs: Any) -> Record:
        return Record(kind.module, kind.name, kind, args)

    def fill(self) -> None:
        state = self.stack.pop()
        if not isinstance(self.stack[-1], Record):
            raise ValueError("it gives a state to a plain value")
        self.stack[-1].state = state

    def as_dtype(self, value: Any) -> np.dtype:
        return dtype_of(value)


def read_records(data: bytes) -> Any:
    """Plain values, containers, joblib's arrays, and a `Record` for everything else."""
    return _Recorder(io.BytesIO(data)).load()
