"""What the lines that `refusals.py` has rewritten call. Stored pickles use these names.

Each function first does what the line says, and falls back on the old behaviour if that is refused.
"""

import ast
import functools
import sys
from collections.abc import Callable, Sequence
from types import CodeType, FunctionType, MethodType
from typing import Any

from .repairs import as_scalar, is_array, library_of, old_call, wrapped_around
from .transform import self_contained

REFUSALS = TypeError, ValueError, OverflowError
_MENDED = "numpy", "random", "scipy", "yaml"


def call(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    try:
        return function(*args, **kwargs)
    except Exception as error:
        if (repaired := old_call(function, args, kwargs, error)) is None:
            hide_this_frame(error)
            raise
    try:
        return repaired()
    except Exception as error:
        hide_this_frame(error)
        raise


def call_with(function: Callable[..., Any], argument: Any) -> Any:
    """`call` for one argument, at half the cost."""
    try:
        return function(argument)
    except Exception as error:
        if (repaired := old_call(function, (argument,), {}, error)) is None:
            hide_this_frame(error)
            raise
    return repaired()


def hide_this_frame(error: BaseException) -> None:
    error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next


def lenient(function: Callable[..., Any]) -> Callable[..., Any]:
    """A namesake of the project's own stays as it is, and so costs no depth of recursion."""
    if type(function) in (FunctionType, MethodType) and library_of(function) not in _MENDED:
        return function
    return functools.partial(call, function)


def executable(source: Any) -> Any:
    """The argument of `exec`, rewritten if it is text."""
    if not isinstance(source, str | bytes):
        return source
    return self_contained(ast.parse(source, "<string>"), "<string>")


def exec_arguments(source: Any, *namespaces: Any) -> tuple[Any, ...]:
    return executable(source), *namespaces


def compiled(function: Callable[..., Any], source: Any, path: Any) -> CodeType:
    """`compile(source, path, "exec")`, by which a project runs one of its files."""
    if function is not compile or not isinstance(source, str | bytes):
        return function(source, path, "exec")
    return self_contained(ast.parse(source, path), path)


def formatted(template: str, values: Any) -> str:
    try:
        return template % values
    except TypeError as error:
        parts = values if isinstance(values, tuple) else (values,)
        if not any(map(is_array, parts)):
            hide_this_frame(error)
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


def store(value: Any, container: Any, index: Any) -> bool:
    """After `container[index] = value` was refused: do it as NumPy once did, if it did."""
    if not is_array(container):
        return False
    try:
        if isinstance(sys.exc_info()[1], OverflowError):
            container[index] = wrapped_around(value, container.dtype)
        else:
            container[index] = as_scalar(value)
    except REFUSALS:
        return False
    return True


class _Cells:
    """An array that is assigned to where no `try` can stand, as in `a[0], b = x`."""

    __slots__ = ("array",)
    array: Any

    def __getitem__(self, index: Any) -> Any:
        return self.array[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        try:
            self.array[index] = value
        except Exception as error:
            if not (isinstance(error, REFUSALS) and store(value, self.array, index)):
                hide_this_frame(error)
                raise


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
        hide_this_frame(error)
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
        hide_this_frame(error)
        raise
