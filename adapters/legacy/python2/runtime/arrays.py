"""Until 2017, NumPy took a float as a size or an index, and cut its fraction off."""

import numbers
from typing import Any

from ...rewriting.behaviour import cells
from ...rewriting.repairs import is_array

#: The positions of the arguments that are sizes, in each of these functions and methods.
SIZES = {
    **dict.fromkeys(["empty", "eye", "full", "identity", "ones", "zeros"], slice(0, 1)),
    **dict.fromkeys(["choice", "repeat", "tile"], slice(1, 2)),
    **dict.fromkeys(["normal", "randint", "uniform"], slice(2, 3)),
    **dict.fromkeys(["rand", "randn"], slice(None)),
    "reshape": slice(None),
}


def _truncated(x: Any) -> Any:
    if isinstance(x, tuple):
        return tuple(map(_truncated, x))
    if isinstance(x, slice):
        return slice(*map(_truncated, (x.start, x.stop, x.step)))
    is_float = isinstance(x, numbers.Real) and not isinstance(x, numbers.Integral)
    return int(x) if is_float else x


def size(function: Any, value: Any) -> Any:
    """An argument of one of the functions above, which may be a namesake of the user's."""
    owner = getattr(function, "__self__", None)
    homes = getattr(function, "__module__", None), type(owner).__module__
    if not any(str(home).partition(".")[0] == "numpy" for home in homes):
        return value
    return list(map(_truncated, value)) if isinstance(value, list) else _truncated(value)


class _Indexable:
    __slots__ = ("_array",)

    def __init__(self, array: Any) -> None:
        self._array = array

    def __getitem__(self, index: Any) -> Any:
        try:
            return self._array[index]
        except (IndexError, TypeError):
            pass
        return self._array[_truncated(index)]

    def __setitem__(self, index: Any, value: Any) -> None:
        try:
            self._array[index] = value
            return
        except (IndexError, TypeError, ValueError):
            pass
        cells(self._array)[_truncated(index)] = value


def indexable(container: Any) -> Any:
    """What `container[index]` reads from or assigns to."""
    is_plain = type(container) in (list, dict, tuple) or not is_array(container)
    return container if is_plain else _Indexable(container)
