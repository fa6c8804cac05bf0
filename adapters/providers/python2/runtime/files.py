"""Python 2 had one kind of string, so a file took text and bytes in either mode."""

import base64
import builtins
import csv
import io
import pickle
from collections.abc import Iterable
from typing import Any

#: What "surrogateescape" adds to a byte that stands in text.
ESCAPE = 0xDC00


def _as_bytes(data: Any) -> Any:
    return data.encode(errors="surrogateescape") if isinstance(data, str) else data


def _as_text(data: Any) -> Any:
    return data.decode() if isinstance(data, bytes) else data


class _BinaryWriter(io.BufferedWriter):
    def write(self, data: Any) -> int:
        return super().write(_as_bytes(data))


class _TextWriter(io.TextIOWrapper):
    def write(self, data: Any) -> int:
        if isinstance(data, str):
            return super().write(data)
        self.flush()
        self.buffer.write(data)
        return len(data)


def open(name: Any, mode: str = "r", buffering: int = -1, **options: Any) -> Any:
    mode = mode.replace("U", "") or "r"
    if options or "r" in mode or "+" in mode:
        return builtins.open(name, mode, buffering or -1, **options)
    writer = _BinaryWriter(io.FileIO(name, mode.replace("t", "")))
    if "b" in mode:
        return writer
    return _TextWriter(writer, "utf-8", "surrogateescape", line_buffering=buffering in (0, 1))


def _beneath(file: Any) -> Any:
    """The bytes under a file that was opened as text."""
    return getattr(file, "buffer", file)


def pickle_load(file: Any, **options: Any) -> Any:
    # Latin-1 keeps every byte, which the arrays in a pickle from Python 2 need.
    return pickle.load(_beneath(file), **{"encoding": "latin1", **options})


def pickle_loads(data: Any, **options: Any) -> Any:
    data = data.encode("latin1", "surrogateescape") if isinstance(data, str) else data
    return pickle.loads(data, **{"encoding": "latin1", **options})


def csv_reader(lines: Iterable[Any], *args: Any, **kwargs: Any) -> Any:
    return csv.reader(map(_as_text, lines), *args, **kwargs)


class DictReader(csv.DictReader):
    def __init__(self, f: Iterable[Any], *args: Any, **kwargs: Any) -> None:
        super().__init__(map(_as_text, f), *args, **kwargs)


def b64encode(data: Any, *args: Any) -> str:
    return base64.b64encode(_as_bytes(data), *args).decode()
