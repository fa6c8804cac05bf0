"""The remedies that load no NumPy. Each gets the function that it replaces first."""

import collections
import functools
import operator
import sys
from collections.abc import Callable, Iterable
from typing import Any

from .indexing import SIZES, truncated
from .promotion import PLAIN, pair, signed_pair

Function = Callable[..., Any]

_SIGNED_FIRST = "_and", "floor_divide", "mod", "_or", "power", "remainder", "_shift", "_xor"


def of_two(today: Function, /, *args: Any, **kwargs: Any) -> Any:
    if len(args) < 2 or "dtype" in kwargs:
        return today(*args, **kwargs)
    pairing = signed_pair if today.__name__.endswith(_SIGNED_FIRST) else pair
    return today(*pairing(args[0], args[1]), *args[2:], **kwargs)


def total(today: Function, iterable: Iterable[Any], /, start: Any = 0) -> Any:
    is_stored = type(iterable) in (list, tuple, collections.deque)
    is_plain = is_stored and type(start) in PLAIN and PLAIN.issuperset(map(type, iterable))
    if is_plain or isinstance(start, str | bytes):
        return today(iterable, start)
    for item in iterable:
        if type(start) not in PLAIN or type(item) not in PLAIN:
            start, item = pair(start, item)
        start = start + item
    return start


def plain_total(today: Function, iterable: Iterable[Any], /, start: Any = 0) -> Any:
    return functools.reduce(operator.add, iterable, today((), start))


def round_to_float(today: Function, /, number: Any, ndigits: Any = None) -> Any:
    is_of_numpy = isinstance(number, getattr(sys.modules.get("numpy"), "floating", ()))
    return today(number, 0 if is_of_numpy and ndigits is None else ndigits)


def as_list(today: Function, /, *args: Any, **kwargs: Any) -> Any:
    result = today(*args, **kwargs)
    return list(result) if isinstance(result, tuple) else result


_SIZES = {name.rpartition(".")[2]: place for name, place in SIZES.items()}


def with_whole_sizes(today: Function, /, *args: Any, **kwargs: Any) -> Any:
    try:
        if today.__name__ != "choice":  # It draws before it refuses its size.
            return today(*args, **kwargs)
    except TypeError:
        pass
    place = _SIZES[today.__name__]
    arguments = [*args[: place.start], *map(truncated, args[place])]
    sizes = {key: truncated(kwargs[key]) for key in kwargs.keys() & {"shape", "newshape", "size"}}
    return today(*arguments, *args[len(arguments) :], **kwargs | sizes)
