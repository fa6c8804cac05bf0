"""Copies, compares and describes what an env returns."""

import copy
import dataclasses
import enum
import numbers
import sys
from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

_SHOWN_CHARACTERS = 160
_NUMBERS = (numbers.Real, np.bool_, np.ndarray)
_IMMUTABLE = (bool, int, float, str, bytes, type(None), np.generic)


class Difference(NamedTuple):
    field: str
    expected: Any
    actual: Any


class Words(str):
    """A description that stands where a value would, and is shown without quotes."""

    def __repr__(self) -> str:
        return str(self)


class Unrecorded:
    """In a recording, the place of an object that only pickle could store. It matches anything."""


MISSING = Words("no such key")


def snapshot(value: Any) -> Any:
    """A copy that the env cannot change. An object that has no equality is not copied."""
    if isinstance(value, _IMMUTABLE):
        return value
    if isinstance(value, np.ndarray):
        return value.copy() if value.dtype.kind in "biuf" else snapshot(value.tolist())
    if isinstance(value, Mapping):
        return {key: snapshot(part) for key, part in value.items()}
    if isinstance(value, tuple):
        parts = map(snapshot, value)
        return value._make(parts) if hasattr(value, "_make") else tuple(parts)
    if isinstance(value, list | deque):
        return [snapshot(part) for part in value]
    if hasattr(type(value), "__array__"):
        return snapshot(np.asarray(value))
    if dataclasses.is_dataclass(value):
        return {
            part.name: snapshot(getattr(value, part.name)) for part in dataclasses.fields(value)
        }
    return copy.deepcopy(value) if _has_equality(value) else value


def _has_equality(value: Any) -> bool:
    return isinstance(value, enum.Enum) or type(value).__eq__ is not object.__eq__


def size_in_bytes(value: Any) -> int:
    """Of a snapshot."""
    parts = value.values() if isinstance(value, dict) else value
    inside = sum(map(size_in_bytes, parts)) if isinstance(value, dict | list | tuple) else 0
    return sys.getsizeof(value) + inside


class Comparison:
    """Compares snapshots by value: 1 equals 1.0, a list equals an array, and NaN equals NaN.

    Two floats may be `tolerance` apart, relatively so above 1. `largest_gap` is the widest met.
    """

    def __init__(self, tolerance: float = 0.0) -> None:
        self.tolerance = tolerance
        self.largest_gap = 0.0

    def first(self, field: str, expected: Any, actual: Any) -> Difference | None:
        if type(expected) is type(actual) and isinstance(expected, _IMMUTABLE):  # noqa: SIM102
            if expected == actual:
                return None
        if isinstance(expected, Unrecorded):
            return None
        if isinstance(expected, _NUMBERS) and isinstance(actual, _NUMBERS):
            return self._in_arrays(field, np.asarray(expected), np.asarray(actual))
        if isinstance(expected, dict) and isinstance(actual, dict):
            return next(filter(None, self._by_key(field, expected, actual)), None)
        if _is_sequence(expected) and _is_sequence(actual) and len(expected) == len(actual):
            pairs = enumerate(zip(expected, actual, strict=True))
            return next(filter(None, (self.first(f"{field}[{i}]", *two) for i, two in pairs)), None)
        if type(expected) is type(actual) and not _is_sequence(expected):  # noqa: SIM102
            if not _has_equality(expected) or np.all(expected == actual):
                return None
        if isinstance(expected, str) and isinstance(actual, str) and expected == actual:
            return None
        return Difference(field, expected, actual)

    def _by_key(self, field: str, expected: dict, actual: dict) -> Iterator[Difference | None]:
        for key in {**expected, **actual}:
            yield self.first(
                f"{field}[{key!r}]", expected.get(key, MISSING), actual.get(key, MISSING)
            )

    def _in_arrays(self, field: str, expected: np.ndarray, actual: np.ndarray) -> Difference | None:
        if expected.shape != actual.shape:
            return Difference(f"{field}.shape", expected.shape, actual.shape)
        differs = expected != actual
        if not np.any(differs):
            return None
        differs &= (expected == expected) | (actual == actual)
        if self.tolerance and "f" in (expected.dtype.kind, actual.dtype.kind):
            with np.errstate(invalid="ignore"):
                gap = abs(expected.astype(float) - actual) / np.maximum(1, abs(expected))
            close = gap <= self.tolerance
            self.largest_gap = float(np.max(gap, where=close, initial=self.largest_gap))
            differs &= ~close
        if not np.any(differs):
            return None
        index, place = first_marked(field, differs)
        return Difference(place, expected[index], actual[index])


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def first_marked(field: str, marks: Any) -> tuple[tuple[int, ...], str]:
    """The index of the first true entry, and its name, such as `observation[2, 0]`."""
    index = tuple(map(int, np.unravel_index(np.argmax(marks), np.shape(marks))))
    return index, f"{field}{list(index)}" if index else field


def show(value: Any) -> str:
    """One short line. A float has all of its digits, so that two that differ never look alike."""
    is_numpy = isinstance(value, np.generic | np.ndarray) and value.size <= _SHOWN_CHARACTERS
    text = " ".join(repr(value.tolist() if is_numpy else value).split())
    fits = len(text) <= _SHOWN_CHARACTERS or isinstance(value, Words)
    return text if fits else f"{text[:_SHOWN_CHARACTERS]}..."
