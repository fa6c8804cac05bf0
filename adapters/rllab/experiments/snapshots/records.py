"""Reading a pickle as a description: no name in it is imported, and nothing is called."""

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from gymport.common.errors import UsageError

from ...api.snapshot_format import READER, FileName
from .reading import SnapshotUnpickler, check_version
from .unpacking import read_pickle, reporting_damage


@dataclass(eq=False, repr=False)
class Record:
    """A name in the file, or the call of another record with the state that it was then given."""

    module: str = ""
    name: str = ""
    called: "Record | None" = None
    args: tuple[Any, ...] = ()
    state: Any = None
    entries: dict[Any, Any] = field(default_factory=dict)
    items: list[Any] = field(default_factory=list)

    def __call__(self, *args: Any) -> "Record":
        return Record(self.module, self.name, self, args)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.entries[key] = value

    def append(self, item: Any) -> None:
        self.items.append(item)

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


def records_in(values: Iterable[Any], texts: set[str] | None = None) -> set[Record]:
    """Every record that can be reached from these values. `texts` gathers the texts."""
    seen: dict[int, Any] = {}
    waiting = list(values)
    while waiting:
        value = waiting.pop()
        if texts is not None and isinstance(value, str) and len(value) < 4096:
            texts.add(value)
        if isinstance(value, str | bytes | float | int) or id(value) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, Record):
            waiting += [value.called, value.args, value.state, value.entries, value.items]
        elif isinstance(value, dict):
            waiting += [*value, *value.values()]
        elif isinstance(value, list | tuple | set | frozenset):
            waiting += value
    return {value for value in seen.values() if isinstance(value, Record)}


class _Recorder(SnapshotUnpickler):
    def __init__(self, stream: io.BytesIO, folder: Path | None) -> None:
        super().__init__(stream, folder)
        self.filled: list[Record] = []

    def inner(self, stream: io.BytesIO) -> SnapshotUnpickler:
        return _Recorder(stream, self._folder)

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
        self.filled.append(self.stack[-1])

    def as_dtype(self, value: Any) -> np.dtype:
        return dtype_of(value)


class Description:
    """A snapshot as plain values, containers, joblib's arrays, and a `Record` for all else."""

    def __init__(self, path: FileName) -> None:
        self.path = Path(path)
        with reporting_damage(path):
            self._read(read_pickle(path))
            self.is_ours = isinstance(self.content, Record) and self.content.dotted_name == READER
            self.version = self.content.args[0] if self.is_ours else None
            if self.is_ours:
                check_version(self.version)
                self._read(self.content.args[1])

    def _read(self, data: bytes) -> None:
        recorder = _Recorder(io.BytesIO(data), self.path.parent)
        self.data, self.content = data, recorder.load()
        #: The records that are given a state, in the order in which that happens.
        self.filled = recorder.filled

    def part(self, key: str) -> Any:
        """The value under this key. A file may also hold a policy or an env by itself."""
        if not isinstance(self.content, dict):
            return self.content
        if key not in self.content:
            keys = ", ".join(key for key in self.content if isinstance(key, str))
            raise UsageError(f"{self.path} has no {key}. Its keys are: {keys or 'none'}.")
        return self.content[key]
