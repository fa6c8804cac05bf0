"""Division and ordering, as Python 2 had them."""

import operator
from collections.abc import Callable
from typing import Any


def _is_whole(x: Any) -> bool:
    """Whether it is an integer, or an array or tensor of them in any library."""
    if isinstance(x, int | float):
        return isinstance(x, int)
    if isinstance(x, list | tuple):
        return all(map(_is_whole, x))
    dtype = getattr(x, "dtype", None)
    name = str(getattr(dtype, "name", dtype)).removeprefix("torch.")
    return name.startswith(("int", "uint", "bool"))


def divide(left: Any, right: Any) -> Any:
    if type(left) is float or type(right) is float:
        return left / right
    return left // right if _is_whole(left) and _is_whole(right) else left / right


def divide_in_place(left: Any, right: Any) -> Any:
    is_whole = _is_whole(left) and _is_whole(right)
    return (operator.ifloordiv if is_whole else operator.itruediv)(left, right)


class _Dividend:
    def __init__(self, value: Any) -> None:
        self._value = value

    def __itruediv__(self, divisor: Any) -> Any:
        return divide_in_place(self._value, divisor)


class Dividends:
    """Stands for the owner in `owner.x /= y` and `owner[i] /= y`, and evaluates it once."""

    def __init__(self, owner: Any) -> None:
        object.__setattr__(self, "owner", owner)

    def __getattribute__(self, name: str) -> Any:
        return _Dividend(getattr(_owner(self), name))

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(_owner(self), name, value)

    def __getitem__(self, index: Any) -> Any:
        return _Dividend(_owner(self)[index])

    def __setitem__(self, index: Any, value: Any) -> None:
        _owner(self)[index] = value


def _owner(dividends: Dividends) -> Any:
    return object.__getattribute__(dividends, "owner")


def _with_none_lowest(test: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def compare(left: Any, right: Any) -> Any:
        if left is None or right is None:
            return test(left is not None, right is not None)
        return test(left, right)

    return compare


lt, le, gt, ge = map(_with_none_lowest, (operator.lt, operator.le, operator.gt, operator.ge))
