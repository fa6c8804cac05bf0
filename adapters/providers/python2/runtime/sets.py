"""Today's sets forget the order in which they were filled, so the project's own are a subclass."""

import copy
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .dicts import ordered
from .hashing import Table


def _as_operator(method: Callable[..., Any], in_place: bool = False) -> Callable[..., Any]:
    def operate(self: Any, other: Any) -> Any:
        if not isinstance(other, set | frozenset):
            return NotImplemented
        result = method(self, other)
        return self if in_place else result

    return operate


class OldSet(set):  # type: ignore[type-arg]
    """It does the work of ordering only when it has to, since most sets are only asked."""

    __slots__ = ("_table", "_waiting")
    _table: Any
    _waiting: list[Any]

    def __init__(self, keys: Iterable[Any] = (), /) -> None:
        self.clear()
        self.update(keys)

    def _settled(self) -> Table:
        self._table = self._table or Table()
        waiting, self._waiting = self._waiting, []
        for key in waiting:
            self._table.add(key)
        return self._table

    def __iter__(self) -> Iterator[Any]:
        return iter(self._settled().keys())

    def __repr__(self) -> str:
        return f"set({list(self)})"

    def __reduce__(self) -> Any:
        return set, (list(self),)

    def __copy__(self) -> "OldSet":
        return OldSet(list(self))

    def __deepcopy__(self, memo: Any) -> "OldSet":
        return OldSet(copy.deepcopy(list(self), memo))

    def clear(self) -> None:
        super().clear()
        self._table, self._waiting = None, []

    def add(self, key: Any) -> None:
        if key not in self:
            super().add(key)
            self._waiting.append(key)

    def update(self, *others: Iterable[Any]) -> None:
        for other in others:
            keys = list(ordered(other))
            super().update(keys)
            if isinstance(other, set | frozenset) or type(other) is dict:
                self._settled().merge(keys)
            else:
                self._waiting += keys

    def remove(self, key: Any) -> None:
        super().remove(key)
        self._settled().remove(frozenset(key) if isinstance(key, set) else key)

    def discard(self, key: Any) -> None:
        if key in self:
            self.remove(key)

    def pop(self) -> Any:
        super().remove(key := self._settled().pop())
        return key

    def copy(self) -> "OldSet":
        return OldSet(self)

    def union(self, *others: Iterable[Any]) -> "OldSet":
        (result := self.copy()).update(*others)
        return result

    def intersection(self, *others: Any) -> "OldSet":
        result: Any = self if others else self.copy()
        for other in others:
            if isinstance(other, set | frozenset) and len(other) > len(result):
                result, other = other, result
            result = OldSet([key for key in ordered(other) if key in result])
        return result

    def intersection_update(self, *others: Any) -> None:
        kept = self.intersection(*others)
        super().intersection_update(kept)
        self._table, self._waiting = kept._table, kept._waiting

    def difference(self, *others: Any) -> "OldSet":
        if others and (isinstance(others[0], set | frozenset) or type(others[0]) is dict):
            result, others = OldSet([key for key in self if key not in others[0]]), others[1:]
        else:
            result = self.copy()
        result.difference_update(*others)
        return result

    def difference_update(self, *others: Any) -> None:
        for other in others:
            for key in list(other):
                self.discard(key)
            self._settled().tidy()

    def symmetric_difference(self, other: Any) -> "OldSet":
        (result := OldSet(other)).symmetric_difference_update(self)
        return result

    def symmetric_difference_update(self, other: Any) -> None:
        for key in list(other if isinstance(other, OldSet) else OldSet(other)):
            (self.remove if key in self else self.add)(key)

    __or__, __ior__ = _as_operator(union), _as_operator(update, True)
    __and__, __iand__ = _as_operator(intersection), _as_operator(intersection_update, True)
    __sub__, __isub__ = _as_operator(difference), _as_operator(difference_update, True)
    __xor__ = _as_operator(symmetric_difference)
    __ixor__ = _as_operator(symmetric_difference_update, True)
