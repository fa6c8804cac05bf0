"""Division and ordering, as Python 2 had them."""

import operator
import sys
from collections.abc import Callable
from typing import Any

from ...numpy.promotion import NUMBERS, pair, signed_pair


def _is_whole(x: Any) -> bool:
    """Whether it is an integer, or an array or tensor of them in any library."""
    if isinstance(x, int | float):
        return isinstance(x, int)
    if isinstance(x, list | tuple):
        return all(map(_is_whole, x))
    if type(x).__module__.startswith("pandas"):  # It always divided truly.
        return False
    dtype = getattr(x, "dtype", None)
    name = str(getattr(dtype, "name", dtype)).removeprefix("torch.")
    return name.startswith(("int", "uint", "bool"))


def divide(left: Any, right: Any) -> Any:
    if type(left) in NUMBERS and type(right) in NUMBERS:
        return left // right if isinstance(left, int) and isinstance(right, int) else left / right
    if not isinstance(right, float) and _is_whole(left) and _is_whole(right):
        return operator.floordiv(*signed_pair(left, right))
    return operator.truediv(*pair(left, right))


def old_divide(function: Any) -> Any:
    """`np.divide` is the same object as `np.true_divide` today, so its name has to tell."""
    is_numpys = function is getattr(sys.modules.get("numpy"), "divide", old_divide)
    return _numpy_divide if is_numpys else function


def _numpy_divide(left: Any, right: Any, /, *args: Any, **kwargs: Any) -> Any:
    np = sys.modules["numpy"]
    function = np.floor_divide if _is_whole(left) and _is_whole(right) else np.divide
    return function(*pair(left, right), *args, **kwargs)


def divide_in_place(left: Any, right: Any) -> Any:
    is_whole = _is_whole(left) and _is_whole(right)
    return (operator.ifloordiv if is_whole else operator.itruediv)(*pair(left, right))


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
        if type(left) in NUMBERS and type(right) in NUMBERS:
            return test(left, right)
        if left is None or right is None:
            return test(left is not None, right is not None)
        return test(*pair(left, right))

    return compare


lt, le, gt, ge = map(_with_none_lowest, (operator.lt, operator.le, operator.gt, operator.ge))
