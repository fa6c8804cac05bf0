"""NumPy's functions as they were. Each gets the function that it replaces first."""

from typing import Any

import numpy as np

from ...hook.rewriting.repairs import is_array
from .arguments import Function
from .promotion import pair, promoted
from .svd_signs import old_signs


def _with_bounds(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
    """The arguments of `clip`, with the array and both bounds by position."""
    given = list(args)
    for names in [("a",), ("a_min", "min"), ("a_max", "max")][len(given) :]:
        given.append(next((kwargs.pop(name) for name in names if name in kwargs), None))
    return tuple(given)


def _as_operand(x: Any) -> Any:
    return np.asarray(x) if isinstance(x, list | tuple) else x


def _is_double(x: Any) -> bool:
    return isinstance(x, float) or (type(x) is np.ndarray and x.dtype.char == "d")


def clip(today: Function, /, *args: Any, **kwargs: Any) -> Any:
    if len(args) == 3 and not kwargs and all(map(_is_double, args)):
        return today(*args)
    array, low, high, *rest = map(_as_operand, _with_bounds(args, kwargs))
    bounds = [x for x in (low, high) if x is not None]
    if type(array) in (bool, int, float):
        array = np.asarray(array)[()]  # NumPy makes an array of it before all else.
    has_axes = [bool(getattr(x, "ndim", 0)) for x in (array, *bounds)]
    is_simple = len(set(has_axes[1:])) == 1 and has_axes[0] >= has_axes[1]
    if is_simple and all(pair(array, bound)[1] is bound for bound in bounds):
        return today(array, low, high, *rest, **kwargs)
    array, *bounds = promoted(array, *bounds)
    if type(array) in (int, float):
        array = np.asarray(array, np.result_type(array, *bounds))
    low, high = (None if x is None else bounds.pop(0) for x in (low, high))
    return np.clip(array, low, high, *rest, **kwargs)


def clip_in_own_type(today: Function, /, *args: Any, **kwargs: Any) -> Any:
    if len(args) == 3 and type(args[1]) is np.ndarray:
        return today(*args, **kwargs)
    array, low, high, *rest = _with_bounds(args, kwargs)
    if np.isscalar(low) and np.isscalar(high):
        if isinstance(array, np.floating) or (is_array(array) and array.dtype.kind == "f"):
            low, high = array.dtype.type(low), array.dtype.type(high)
        if low > high and not rest and not kwargs:
            return np.where(np.less(array, low), *promoted(low, today(array, low, high)))[()]
    return today(array, low, high, *rest, **kwargs)


def where(today: Function, /, condition: Any, *choices: Any) -> Any:
    return today(condition, *(pair(*map(_as_operand, choices)) if len(choices) == 2 else choices))


def choose(today: Function, /, which: Any, choices: Any, *args: Any, **kwargs: Any) -> Any:
    if not isinstance(choices, list | tuple):
        return today(which, choices, *args, **kwargs)
    if today.__name__ == "choose":
        return today(which, promoted(*map(_as_operand, choices)), *args, **kwargs)
    default = args[0] if args else kwargs.get("default", 0)
    *choices, default = promoted(*map(_as_operand, choices), default)
    return today(which, choices, default)


def result_type(today: Function, /, *args: Any) -> Any:
    is_value = np.ndarray | np.generic | int | float | complex
    return today(*promoted(*(x if isinstance(x, is_value) else np.empty(1, x) for x in args)))


def _as_double(x: Any) -> Any:
    if isinstance(x, np.ndarray | np.generic) and x.dtype.char in "efF":
        return x.astype(np.promote_types(x.dtype, float))
    return x


def between_doubles(today: Function, /, *args: Any, **kwargs: Any) -> Any:
    ends = args[:2] if any(map(np.ndim, args[:2])) else map(_as_double, args[:2])
    return today(*ends, *args[2:], **kwargs)


def in_double_precision(today: Function, /, a: Any, *args: Any, **kwargs: Any) -> Any:
    return today(_as_double(_as_operand(a)), *args, **kwargs)


def full(today: Function, /, shape: Any, fill_value: Any, dtype: Any = None, **kwargs: Any) -> Any:
    return today(shape, fill_value, float if dtype is None else dtype, **kwargs)


def load(today: Function, /, *args: Any, **kwargs: Any) -> Any:
    return today(*args, **({"allow_pickle": True} if len(args) < 3 else {}) | kwargs)


def expand_dims(today: Function, /, a: Any, axis: Any) -> Any:
    return today(a, min(axis, np.ndim(a)) if isinstance(axis, int) else axis)


def delete(today: Function, /, arr: Any, obj: Any, axis: Any = None) -> Any:
    if not isinstance(obj, slice | int | np.integer):
        obj = np.ravel(obj).astype(int)
        obj = obj[(obj >= 0) & (obj < np.size(arr, axis))]
    return today(arr, obj, axis)


def issubdtype(today: Function, /, arg1: Any, arg2: Any) -> bool:
    is_of_numpy = isinstance(arg2, type) and issubclass(arg2, np.generic)
    return today(arg1, arg2 if is_of_numpy else np.dtype(arg2).type.__mro__[1])


def linspace(today: Function, /, *args: Any, dtype: Any = None, **kwargs: Any) -> Any:
    result = today(*args, **kwargs)
    if dtype is None:
        return result
    return (result[0].astype(dtype), result[1]) if type(result) is tuple else result.astype(dtype)


def unique_with_nans(today: Function, /, *args: Any, **kwargs: Any) -> Any:
    return today(*args, **{"equal_nan": False} | kwargs)


def unique_flat(today: Function, /, *args: Any, **kwargs: Any) -> Any:
    result = today(*args, **kwargs)
    return (result[0], *map(np.ravel, result[1:])) if isinstance(result, tuple) else result


def svd(today: Function, /, a: Any, *args: Any, **kwargs: Any) -> Any:
    matrices = np.array(a)  # SciPy may overwrite its argument.
    result = today(a, *args, **kwargs)
    is_other = kwargs.get("hermitian") or kwargs.get("lapack_driver") == "gesvd"
    if isinstance(result, tuple) and matrices.dtype.kind != "c" and not is_other:
        left, values, right = map(np.asarray, result)
        for i in np.ndindex(matrices.shape[:-2]):
            signs = old_signs(matrices[i], left[i]).astype(left.dtype)
            left[i][:, : values.shape[-1]] *= signs
            right[i][: values.shape[-1]] *= signs[:, None]
    return result


def without_vector_instructions(today: Function, /, a: Any, *args: Any, **kwargs: Any) -> Any:
    """NumPy still has the old code for the types that no processor sorts by itself."""
    a = _as_operand(a)
    if type(a) is not np.ndarray or a.dtype.kind not in "iuf":
        return today(a, *args, **kwargs)
    is_exact = a.dtype.kind == "f" or np.finfo(np.longdouble).nmant >= 63
    result = today(a.astype(np.longdouble if is_exact else object), *args, **kwargs)
    return result.astype(a.dtype) if today.__name__ == "partition" else result


def solve(today: Function, /, a: Any, b: Any) -> Any:
    if np.ndim(b) == np.ndim(a) - 1 > 1:
        return today(a, np.asarray(b)[..., None])[..., 0]
    return today(a, b)


def lstsq(today: Function, /, a: Any, b: Any, rcond: Any = -1) -> Any:
    return today(a, b, rcond)


def rounded_to_float(today: Function, /, x: Any, *args: Any, **kwargs: Any) -> Any:
    result = today(x, *args, **kwargs)
    if isinstance(result, np.ndarray | np.generic) and result.dtype.kind in "biu":
        return result.astype(np.promote_types(result.dtype, np.float16))
    return result


def of_one_axis(today: Function, /, a: Any, *choices: Any) -> Any:
    is_single = not choices and (np.isscalar(a) or (is_array(a) and not a.ndim))
    return today(np.atleast_1d(a) if is_single else a, *choices)
