"""What rewritten lines call.

Each function first does what the line says. Only if that raises an error does it fall back on the
old behaviour, so a line that works today keeps its result.
"""

import ast
import functools
import sys
from collections.abc import Callable, Sequence
from typing import Any

from .repairs import as_scalar, is_array, old_call
from .transform import rewrite


def call(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    try:
        return function(*args, **kwargs)
    except Exception as error:
        is_refusal = isinstance(error, TypeError | ValueError)
        repaired = old_call(function, args, kwargs, str(error)) if is_refusal else None
        if repaired is None:
            _hide_this_frame(error)
            raise
    try:
        return repaired()
    except Exception as error:
        _hide_this_frame(error)
        raise


def _hide_this_frame(error: BaseException) -> None:
    error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next


def lenient(function: Callable[..., Any]) -> Callable[..., Any]:
    return functools.partial(call, function)


def executable(source: Any) -> Any:
    """The argument of `exec`, rewritten if it is text."""
    if not isinstance(source, str | bytes):
        return source
    tree = ast.parse(source, "<string>")
    return compile(tree, "<string>", "exec") if rewrite(tree) else source


def formatted(template: str, values: Any) -> str:
    try:
        return template % values
    except TypeError as error:
        parts = values if isinstance(values, tuple) else (values,)
        if not any(map(is_array, parts)):
            _hide_this_frame(error)
            raise
    return template % tuple(_Number(x) if is_array(x) and x.size == 1 else x for x in parts)


class _Number:
    """A one-element array, which `%f` shows as a number and `%s` as an array."""

    def __init__(self, array: Any) -> None:
        self._array = array

    def __float__(self) -> float:
        return float(self._array.item())

    def __int__(self) -> int:
        return int(self._array.item())

    def __str__(self) -> str:
        return str(self._array)

    def __repr__(self) -> str:
        return repr(self._array)


class _Cells:
    """An array in which one cell may be given a one-element array."""

    __slots__ = ("array",)
    array: Any

    def __getitem__(self, index: Any) -> Any:
        return self.array[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        try:
            self.array[index] = value
            return
        except (TypeError, ValueError, IndexError) as error:
            if isinstance(error, IndexError) or not (is_array(value) and value.size == 1):
                _hide_this_frame(error)
                raise
        self.array[index] = as_scalar(value)


def cells(container: Any) -> Any:
    """What `container[index] = value` assigns to."""
    if type(container) in (list, dict) or not is_array(container):
        return container
    view = _Cells()
    view.array = container
    return view


def first(data: Any) -> Any:
    """`loss.data[0]`, from the days when PyTorch gave a loss one axis."""
    try:
        return data[0]
    except IndexError as error:
        tensor: Any = getattr(sys.modules.get("torch"), "Tensor", ())
        if isinstance(data, tensor) and not data.ndim:
            return data.item()
        _hide_this_frame(error)
        raise


def _is_incomparable(left: Any, right: Any) -> bool:
    """Whether NumPy once gave up on comparing these, and called them different."""
    array, other = (left, right) if is_array(left) else (right, left)
    if not is_array(array):
        return False
    if isinstance(other, str):
        return array.dtype.kind in "biufc"
    return other is None or (isinstance(other, list) and not other)


def equal(left: Any, right: Any) -> bool:
    try:
        return bool(left == right)
    except ValueError:
        if _is_incomparable(left, right):
            return False
        raise


def unequal(left: Any, right: Any) -> bool:
    try:
        return bool(left != right)
    except ValueError:
        if not _is_incomparable(left, right):
            raise
    # An empty array and an empty list gave an empty array, which was false.
    return not all(hasattr(x, "__len__") and len(x) == 0 for x in (left, right))


def among(value: Any, choices: Sequence[Any]) -> bool:
    try:
        return value in choices
    except ValueError:
        return any(value is choice or equal(value, choice) for choice in choices)


def not_among(value: Any, choices: Sequence[Any]) -> bool:
    return not among(value, choices)


def _itemset(array: Any, *arguments: Any) -> None:
    *index, value = arguments
    place = index[0] if len(index) == 1 else tuple(index) or 0
    (array if isinstance(place, tuple) else array.flat)[place] = value


def _newbyteorder(array: Any, order: str = "S") -> Any:
    return array.view(array.dtype.newbyteorder(order))


_ARRAY_METHODS: dict[str, Callable[..., Any]] = {
    "itemset": _itemset,
    "newbyteorder": _newbyteorder,
    "ptp": lambda *args, **kwargs: sys.modules["numpy"].ptp(*args, **kwargs),
}
_RENAMED_METHODS = {"getiterator": "iter", "tostring": "tobytes"}


def attribute(owner: Any, name: str) -> Any:
    """A method that a type written in C has lost, and so cannot be given back."""
    try:
        return getattr(owner, name)
    except AttributeError as error:
        if name in _ARRAY_METHODS and is_array(owner):
            return functools.partial(_ARRAY_METHODS[name], owner)
        if name in _RENAMED_METHODS and hasattr(owner, _RENAMED_METHODS[name]):
            return getattr(owner, _RENAMED_METHODS[name])
        if name == "getchildren" and hasattr(owner, "makeelement"):
            return functools.partial(list, owner)
        _hide_this_frame(error)
        raise
