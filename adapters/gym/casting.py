"""Puts a value into the dtype, shape and containers of its space."""

import sys
import warnings
from collections import OrderedDict
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .spaces import space_kind

Cast = Callable[[Any], Any]


def caster(space: Any) -> Cast:
    """A function that casts values into `space`.

    Floats are rounded to the space's precision. Anything else that a cast would change (2.5 in an
    integer space, an array of another size) is passed on as it is, with one warning.
    """
    cast = _strict_caster(space)
    warned = False

    def cast_or_keep(value: Any) -> Any:
        nonlocal warned
        try:
            return cast(value)
        except (TypeError, ValueError, OverflowError) as error:
            if not warned:
                warned = True
                warnings.warn(
                    f"The env gave a value that does not fit {space} ({error}). It is passed on "
                    "unchanged; correct the space that the env declares.",
                    stacklevel=2,
                )
            return value

    return cast_or_keep


def holds_graph(space: Any) -> bool:
    """Graph samples are the only ones whose class differs between the libraries."""
    match space_kind(space):
        case "Dict":
            return any(map(holds_graph, space.spaces.values()))
        case "Tuple":
            return any(map(holds_graph, space.spaces))
        case "Sequence":
            return holds_graph(space.feature_space)
        case kind:
            return kind == "Graph"


def _strict_caster(space: Any) -> Cast:
    match space_kind(space):
        case "Box" | "MultiDiscrete" | "MultiBinary":
            return _array_caster(np.dtype(space.dtype), space.shape)
        case "Discrete":
            return _integer_caster(np.dtype(space.dtype))
        case "Tuple":
            casts = [_strict_caster(part) for part in space.spaces]
            return lambda value: tuple(cast(x) for cast, x in zip(casts, value, strict=True))
        case "Dict":
            return _dict_caster({key: _strict_caster(part) for key, part in space.spaces.items()})
        case "Sequence" if not getattr(space, "stack", False):
            cast = _strict_caster(space.feature_space)
            return lambda value: tuple(map(cast, value))
        case "Graph":
            graph = sys.modules[type(space).__module__].GraphInstance
            return lambda value: graph(*value)
        case _:
            return lambda value: value


def _array_caster(dtype: np.dtype, shape: tuple[int, ...]) -> Cast:
    long_axes = tuple(length for length in shape if length != 1)

    def cast(value: Any) -> np.ndarray:
        array = np.asarray(value)
        if array.shape != shape:
            if array.squeeze().shape != long_axes:
                raise ValueError(f"its shape is {array.shape}")
            array = array.reshape(shape)
        if array.dtype == dtype:
            return array
        if array.dtype.kind not in "biuf":
            raise TypeError(f"its dtype is {array.dtype}")
        if dtype.kind == "f":
            return array.astype(dtype)
        with np.errstate(invalid="ignore"):
            whole = array.astype(dtype)
        if not np.array_equal(whole, array):
            raise ValueError(f"{dtype} cannot hold it")
        return whole

    return cast


def _integer_caster(dtype: np.dtype) -> Cast:
    as_array = _array_caster(dtype, ())

    def cast(value: Any) -> Any:
        if type(value) is int or type(value) is dtype.type:
            return value
        return int(as_array(value))

    return cast


def _dict_caster(casts: dict[Any, Cast]) -> Cast:
    def cast(value: Any) -> dict[Any, Any]:
        if not isinstance(value, Mapping) or value.keys() != casts.keys():
            raise ValueError("its keys differ")
        container = OrderedDict if isinstance(value, OrderedDict) else dict
        return container((key, cast_part(value[key])) for key, cast_part in casts.items())

    return cast
