"""For a call that today's library has refused, the call that does what the old one did.

NumPy is never imported here. Where an array or a NumPy function is at hand, it is loaded already.
"""

import math
import numbers
import random
import sys
from collections.abc import Callable, Iterable, Iterator, Set
from functools import partial
from types import ModuleType
from typing import Any

Function = Callable[..., Any]
Arguments = tuple[Any, ...]
Keywords = dict[str, Any]
Repaired = Callable[[], Any] | None

_JOINERS = {"append", "column_stack", "concatenate", "dstack", "hstack", "stack", "vstack"}
_RENAMED_KEYWORDS = {"interpolation": "method", "newshape": "shape", "normed": "density"}


def is_array(value: Any) -> bool:
    return isinstance(value, getattr(sys.modules.get("numpy"), "ndarray", ()))


def as_scalar(value: Any) -> Any:
    """A one-element array's element, and anything else as it is."""
    return value.flat[0] if is_array(value) and value.size == 1 else value


def wrapped_around(value: Any, dtype: Any) -> Any:
    """The array of a number that is too large for its integer type, such as -1 for a byte."""
    np = sys.modules["numpy"]
    wide = np.array(value)
    if wide.dtype.kind == "O" or not np.isfinite(wide).all():
        return np.array(value, dtype)  # It was refused then, too.
    return wide.astype(np.int64).astype(dtype)


def library_of(function: Function) -> str:
    owner = getattr(function, "__self__", None)
    home = function if owner is None or isinstance(owner, ModuleType) else type(owner)
    return str(getattr(home, "__module__", "")).partition(".")[0]


def old_call(function: Function, args: Arguments, kwargs: Keywords, error: Exception) -> Repaired:
    """None means that the old library refused this call too."""
    owner, library, message = getattr(function, "__self__", None), library_of(function), str(error)
    if isinstance(error, OverflowError) and library == "numpy" and "out of bounds" in message:
        return _wrapping_call(function, args, kwargs)
    if not isinstance(error, TypeError | ValueError):
        return None
    if function in (float, int, complex) or owner is math:
        return _with_scalars(function, args, kwargs)
    if isinstance(owner, random.Random):
        return _random_call(function, args, kwargs)
    if library == "numpy":
        return _numpy_call(function, args, kwargs, message)
    if library == "scipy" and "inhomogeneous shape" in message:
        return partial(function, *(old_array(x, float) for x in args), **kwargs)
    if library == "yaml" and "'Loader'" in message:
        return partial(function, *args, **kwargs, Loader=sys.modules["yaml"].FullLoader)
    return None


def _with_scalars(function: Function, args: Arguments, kwargs: Keywords) -> Repaired:
    if any(is_array(x) and x.size == 1 for x in args):
        return partial(function, *map(as_scalar, args), **kwargs)
    return None


def _wrapping_call(function: Function, args: Arguments, kwargs: Keywords) -> Repaired:
    if isinstance(function, type):  # Such as np.uint8.
        return lambda: wrapped_around(args[0], function)[()]
    name = function.__name__
    place = int(name == "full")
    if len(args) <= place or not name.endswith(("array", "fill", "full")):
        return None
    owner: Any = getattr(function, "__self__", None)
    dtype = owner.dtype if is_array(owner) else kwargs.get("dtype", args[-1])
    return partial(
        function, *args[:place], wrapped_around(args[place], dtype), *args[place + 1 :], **kwargs
    )


def _random_call(function: Function, args: Arguments, kwargs: Keywords) -> Repaired:
    match function.__name__, args:
        case "seed", [numbers.Number() as seed]:  # Such as NumPy's integers, which were hashed.
            return partial(function, hash(seed) % 2**sys.hash_info.width)
        case "sample", [Set() as population, *rest]:
            return partial(function, tuple(population), *rest, **kwargs)
        case "randint" | "randrange", _:
            whole = [int(x) if isinstance(x, float) and x.is_integer() else x for x in args]
            if any(x is not y for x, y in zip(whole, args, strict=True)):
                return partial(function, *whole, **kwargs)
    return None


def _numpy_call(function: Function, args: Arguments, kwargs: Keywords, message: str) -> Repaired:
    np, name = sys.modules["numpy"], function.__name__
    if "Unable to avoid copy" in message and kwargs.get("copy") is not None:
        return _again(function, args, kwargs | {"copy": None})
    if name == "fromstring" and not kwargs.get("sep") and len(args) < 4:
        return partial(_from_bytes, *args, **kwargs)
    owner: Any = getattr(function, "__self__", None)
    if name == "astype" and is_array(owner) and owner.dtype == object:
        cells = np.frompyfunc(as_scalar, 1, 1)(owner)
        return partial(np.asarray(cells, object).astype, *args, **kwargs)
    if name == "fill":
        return _with_scalars(function, args, kwargs)
    if "unexpected keyword" in message and kwargs.keys() & _RENAMED_KEYWORDS.keys():
        renamed = {_RENAMED_KEYWORDS.get(key, key): value for key, value in kwargs.items()}
        return _again(function, args, renamed)
    if name == "linspace" and "interpreted as an integer" in message:
        named = dict(zip(("start", "stop", "num", "endpoint"), args, strict=False)) | kwargs
        return partial(function, **named | {"num": int(named["num"])})
    if name == "sum" and args and isinstance(args[0], Iterator):
        return partial(sum, args[0])
    if name in _JOINERS and '"sequence" type' in message and isinstance(args[0], Iterable):
        return _again(function, (list(args[0]), *args[1:]), kwargs)
    if "inhomogeneous shape" in message:
        if isinstance(function, type):  # Such as np.float32.
            return _with_ragged(np.array, args, {"dtype": function})
        return _with_ragged(function, args, kwargs)
    return None


def _again(function: Function, args: Arguments, kwargs: Keywords) -> Repaired:
    """A call may rely on two removed things, and NumPy complains of one at a time."""

    def attempt() -> Any:
        try:
            return function(*args, **kwargs)
        except (TypeError, ValueError) as error:
            repaired = _numpy_call(function, args, kwargs, str(error))
            if repaired is None:
                raise
        return repaired()

    return attempt


def _from_bytes(string: Any, dtype: Any = float, count: int = -1, sep: str = "") -> Any:
    data = string.encode() if isinstance(string, str) else string
    return sys.modules["numpy"].frombuffer(data, dtype, count).copy()


def _with_ragged(function: Function, args: Arguments, kwargs: Keywords) -> Repaired:
    name = function.__name__
    takes_dtype = name.endswith("array")
    dtype = kwargs.get("dtype", args[1] if len(args) > 1 else None) if takes_dtype else None
    if name in ("reshape", "resize") and args:  # Its objects went on to serve as numbers.
        return partial(function, old_array(args[0], float), *args[1:], **kwargs)
    if name in _JOINERS - {"append"}:
        args = ([old_array(part) for part in args[0]], *args[1:])
    else:
        args = tuple(old_array(x, dtype) for x in args)
    kwargs = {key: old_array(x, dtype) for key, x in kwargs.items()}
    if dtype is not None and any(is_array(x) and x.dtype == object for x in args):
        return None
    if kwargs.get("copy") is False:
        del kwargs["copy"]
    return partial(function, *args, **kwargs)


def old_array(value: Any, dtype: Any = None) -> Any:
    """The array that NumPy once made of a ragged sequence. Anything else is left as it is.

    It holds objects, unless it has only numbers and one-element arrays, and either starts with a
    number or was asked for a dtype.
    """
    np = sys.modules["numpy"]
    if is_array(value) or isinstance(value, str | bytes | type) or not hasattr(value, "__len__"):
        return value
    try:
        np.asarray(value)
    except ValueError:
        objects = np.array(value, dtype=object)
    else:
        return value
    scalars = [as_scalar(cell) for cell in objects.flat]
    has_only_numbers = all(isinstance(x, numbers.Number | np.bool_) for x in scalars)
    if has_only_numbers and (dtype is not None or not is_array(objects.flat[0])):
        return np.array(scalars, dtype).reshape(objects.shape)
    return objects
