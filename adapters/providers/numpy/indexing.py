"""What NumPy once took as an index: a list in place of a tuple, and a float."""

import numbers
import sys
from collections.abc import Sequence
from typing import Any

from ...hook.rewriting.behaviour import cells, hide_this_frame
from ...hook.rewriting.repairs import is_array

#: The types of an index that needs a look, without and with floats. NumPy's own are added later.
LISTS: set[type] = {list}
FLOATS: set[type] = {list, tuple, slice, float}
#: Whether a list of arrays counts as a tuple, and a list of booleans as one of integers.
lists_count_as_tuples = booleans_count_as_integers = False

#: The positions of the arguments that are sizes. For a method, its owner is the first argument.
SIZES = {
    **dict.fromkeys(["empty", "eye", "full", "identity", "ones", "zeros"], slice(0, 1)),
    **dict.fromkeys(["repeat", "ndarray.repeat", "tile"], slice(1, 2)),
    **dict.fromkeys(["reshape", "ndarray.reshape"], slice(1, None)),
    **{f"random.RandomState.{x}": slice(1, None) for x in ("rand", "randn")},
    "random.RandomState.choice": slice(2, 3),
    **{f"random.RandomState.{x}": slice(3, 4) for x in ("normal", "randint", "uniform")},
}

_MOST_AXES = 32


def truncated(x: Any) -> Any:
    """An index or a size, with the fractions cut off."""
    if type(x) is int:
        return x
    if isinstance(x, tuple | list):
        return (tuple if isinstance(x, tuple) else list)(map(truncated, x))
    if isinstance(x, slice):
        return slice(*map(truncated, (x.start, x.stop, x.step)))
    is_float = isinstance(x, numbers.Real) and not isinstance(x, numbers.Integral)
    return int(x) if is_float else x


def _is_an_axis(part: Any) -> bool:
    return part is None or part is ... or isinstance(part, Sequence | slice) or is_array(part)


def _as_index(index: Any) -> Any:
    if type(index) is not list or not index or not lists_count_as_tuples:
        return index
    if len(index) < _MOST_AXES and any(map(_is_an_axis, index)):
        return tuple(index)
    is_boolean = booleans_count_as_integers and isinstance(
        index[0], bool | sys.modules["numpy"].bool_
    )
    return list(map(int, index)) if is_boolean else index


class _Indexable:
    __slots__ = ("_container",)

    def __init__(self, container: Any) -> None:
        self._container = container

    def __getitem__(self, index: Any) -> Any:
        try:
            return item(self._container, index)
        except Exception as error:
            hide_this_frame(error)
            raise

    def __setitem__(self, index: Any, value: Any) -> None:
        try:
            cells(self._container)[_mended(self._container, index)] = value
        except Exception as error:
            hide_this_frame(error)
            raise


def _mended(container: Any, index: Any) -> Any:
    if is_array(container):
        return truncated(_as_index(index))
    return int(index) if type(index) is getattr(sys.modules.get("numpy"), "bool_", None) else index


def indexable(container: Any) -> Any:
    """What `container[index]` reads from or assigns to."""
    is_sequence = type(container) in (list, tuple) or is_array(container)
    return _Indexable(container) if is_sequence else container


def item(container: Any, index: Any) -> Any:
    """`container[index]`."""
    if type(index) is list and is_array(container):
        index = _as_index(index)
    try:
        try:
            return container[index]
        except (IndexError, TypeError):
            if type(container) not in (list, tuple) and not is_array(container):
                raise
        return container[_mended(container, index)]
    except Exception as error:
        hide_this_frame(error)
        raise
