"""The order of dicts. They stay Python's own, and are put in order as the project iterates.

For most of them, the order follows from that in which they were filled. Those with more of a
history have a `Table` here for as long as they live.
"""

import collections
import functools
import sys
import threading
from collections.abc import Callable, Mapping
from typing import Any

from .hashing import SMALL, Table, old_hash

_FEW = 32
_tables: dict[int, tuple[Any, Table]] = {}
_purge_at = 0
_lock = threading.RLock()


def is_unordered(value: Any) -> bool:
    """An `OrderedDict`, for one, iterates in its own way."""
    return isinstance(value, dict) and type(value).__iter__ is dict.__iter__


def _has_known_order(mapping: Any) -> bool:
    """Where addresses decided, any order is right, and today's at least repeats."""
    return not mapping or old_hash(next(iter(mapping))) is not None


def _remember(mapping: Any, table: Table) -> Table:
    """A dict takes no weak reference, so those that only this module holds are dropped here."""
    global _purge_at
    with _lock:
        if len(_tables) >= _purge_at:
            for key in [key for key, entry in _tables.items() if sys.getrefcount(entry[0]) <= 2]:
                del _tables[key]
            _purge_at = 2 * len(_tables) * (len(_tables) > _FEW)
        _tables[id(mapping)] = mapping, table
    return table


def _table_of(mapping: Any) -> Table:
    with _lock:
        table = _tables[id(mapping)][1] if id(mapping) in _tables else _remember(mapping, Table())
        keys = dict.keys(mapping)
        for key in table.places.keys() - keys:
            table.remove(key)
        if len(keys) != len(table.places):
            for key in list(keys):
                table.add(key)
        return table


@functools.lru_cache(maxsize=4096)
def _places(keys: tuple[Any, ...]) -> list[int]:
    is_known = all(old_hash(key) is not None for key in keys)
    return list(map(keys.index, Table(keys).keys()) if is_known else range(len(keys)))


def keys_of(mapping: Any) -> list[Any]:
    if id(mapping) not in _tables and len(mapping) <= _FEW:
        keys = tuple(mapping)
        return [keys[place] for place in _places(keys)]
    return _table_of(mapping).keys() if _has_known_order(mapping) else list(mapping)


def ordered(value: Any) -> Any:
    """What a loop runs over."""
    if type(value) in (set, frozenset):  # It comes from a library, so its history is unknown.
        is_known = all(old_hash(key) is not None for key in value)
        return Table(sorted(value, key=old_hash)).keys() if is_known else value  # type: ignore[arg-type]
    return keys_of(value) if isinstance(value, dict) and is_unordered(value) else value


def view(owner: Any, name: str) -> Any:
    """The list for `keys()`, `values()` or `items()`, or None if this is no plain dict."""
    if not (is_unordered(owner) and getattr(type(owner), name) is getattr(dict, name)):
        return None
    keys = keys_of(owner)
    if name == "keys":
        return keys
    values = [dict.__getitem__(owner, key) for key in keys]
    return values if name == "values" else list(zip(keys, values, strict=True))


def literal(mapping: dict[Any, Any]) -> dict[Any, Any]:
    """A long one in the source started with room for its items."""
    if _has_known_order(mapping):
        _remember(mapping, Table(room=len(mapping)))
    return mapping


def shrinking(owner: Any) -> Any:
    """Called before a key is deleted, since the others then stay where they are."""
    if is_unordered(owner) and id(owner) not in _tables and _has_known_order(owner):
        _table_of(owner)
    return owner


def _update(mapping: Any, /, *others: Any, **named: Any) -> None:
    # Keywords were taken off the stack, the last one first.
    for other in *others, *[dict(reversed(named.items()))] * bool(named):
        if isinstance(other, dict):
            keys = keys_of(other) if is_unordered(other) else list(other)
            if len(mapping) + len(keys) > SMALL and _has_known_order(other):
                _table_of(mapping).merge(keys)
            other = [(key, dict.__getitem__(other, key)) for key in keys]
        dict.update(mapping, other)


def new_dict(*others: Any, **named: Any) -> dict[Any, Any]:
    mapping: dict[Any, Any] = {}
    _update(mapping, *others, **named)
    return mapping


def _pop_item(mapping: Any) -> Any:
    key = _table_of(mapping).pop()
    return key, dict.pop(mapping, key)


def _clear(mapping: Any) -> None:
    _tables.pop(id(mapping), None)
    dict.clear(mapping)


def _most_common(counter: Any, *count: Any) -> Any:
    return sorted(view(counter, "items"), key=lambda x: x[1], reverse=True)[: (*count, None)[0]]


METHODS: Mapping[str, Callable[..., Any]] = {
    "clear": _clear,
    "copy": new_dict,
    "most_common": _most_common,
    "pop": lambda mapping, *args: dict.pop(shrinking(mapping), *args),
    "popitem": _pop_item,
    "update": _update,
}


def method(owner: Any, name: str) -> Any:
    """One of those methods, which the project's line calls at once."""
    if is_unordered(owner):
        own = getattr(type(owner), name, None)
        if own is getattr(dict, name, collections.Counter.most_common):
            return functools.partial(METHODS[name], owner)
    return getattr(owner, name)
