"""Python 2.7's hashes on a 64-bit machine, and the table in which its dicts and sets kept keys."""

import functools
import itertools
import math
import numbers
from collections.abc import Collection, Iterable
from typing import Any

_WORD = 2**64 - 1
_EMPTY, _REMOVED = object(), object()
#: A table holds so many keys before it first grows.
SMALL = 5


def _signed(number: int) -> int:
    number = (number + 2**63 & _WORD) - 2**63
    return -2 if number == -1 else number


@functools.lru_cache(maxsize=2**16)
def old_hash(key: Any) -> int | None:
    """None means that it followed from an address, and so changed from run to run."""
    if isinstance(key, str | bytes):
        data = key.encode(errors="surrogateescape") if isinstance(key, str) else key
        value = data[0] << 7 if data else 0
        for byte in data:
            value = (1000003 * value & _WORD) ^ byte
        return _signed(value ^ len(data))
    if isinstance(key, tuple):
        value, factor = 0x345678, 1000003
        for left, part in zip(range(len(key) - 1, -1, -1), map(old_hash, key), strict=True):
            if part is None:
                return None
            value, factor = (value ^ part) * factor & _WORD, factor + 82520 + 2 * left
        return _signed(value + 97531)
    if not isinstance(key, numbers.Real) and getattr(key, "dtype", None) != "bool":
        return None
    if not math.isfinite(key):
        return 0 if math.isnan(key) else 314159 if key > 0 else -271828
    if key == (whole := int(key)):
        return _signed(abs(whole) % _WORD * (-1 if whole < 0 else 1))
    fraction, exponent = math.frexp(key)
    rest, high = math.modf(fraction * 2**31)
    return _signed(int(high) + int(rest * 2**31) + (exponent << 15))


class Table:
    """Where each key lies depends on all that has happened to the table."""

    def __init__(self, keys: Iterable[Any] = (), room: int = 0) -> None:
        self.places: dict[Any, int] = {}
        self._cells: list[Any] = []
        self.resize(room)
        for key in keys:
            self.add(key)

    def keys(self) -> list[Any]:
        return [key for key in self._cells if key is not _EMPTY and key is not _REMOVED]

    def resize(self, room: int) -> None:
        keys = self.keys()
        self._cells = [_EMPTY] * max(8, 1 << room.bit_length())
        self._filled = self._finger = 0
        for key in keys:
            self._insert(key)

    def _insert(self, key: Any) -> None:
        cells, mask, known = self._cells, len(self._cells) - 1, old_hash(key)
        place = perturbation = (hash(key) if known is None else known) & _WORD
        while cells[place & mask] is not _EMPTY and cells[place & mask] is not _REMOVED:
            place, perturbation = 5 * (place & mask) + perturbation + 1, perturbation >> 5
        self._filled += cells[place & mask] is _EMPTY
        cells[place & mask], self.places[key] = key, place & mask

    def _grow(self) -> None:
        self.resize(len(self.places) * (2 if len(self.places) > 50000 else 4))

    def add(self, key: Any) -> None:
        if key not in self.places:
            self._insert(key)
            if self._filled * 3 >= len(self._cells) * 2:
                self._grow()

    def merge(self, keys: Collection[Any]) -> None:
        """Add the keys of another dict or set, for which room was made beforehand."""
        if keys and (self._filled + len(keys)) * 3 >= len(self._cells) * 2:
            self.resize((len(self.places) + len(keys)) * 2)
        for key in keys:
            if key not in self.places:
                self._insert(key)

    def remove(self, key: Any) -> None:
        self._cells[self.places.pop(key)] = _REMOVED

    def tidy(self) -> None:
        """A set did this after `difference_update`."""
        if (self._filled - len(self.places)) * 5 >= len(self._cells) - 1:
            self._grow()

    def pop(self) -> Any:
        """The search goes on from where the last one ended."""
        size = len(self._cells)
        for place in itertools.chain([0], range(self._finger, size), range(self._finger)):
            if (key := self._cells[place]) is not _EMPTY and key is not _REMOVED:
                self.remove(key)
                self._finger = place + 1
                return key
        raise KeyError("pop from an empty dict or set")
