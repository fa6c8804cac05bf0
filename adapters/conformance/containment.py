"""Says which part of an observation lies outside its space. Works on the spaces of every API."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..gym.spaces import space_kind
from .values import Difference, Words, first_marked

KEEP_INSIDE = "Keep the value inside the space, or declare the range that the env really has."
_MATCH_LAYOUT = "Build the observation and its space from one description, so that they agree."


def _parts(space: Any) -> Mapping[Any, Any] | None:
    # gym took a plain list of spaces for a Tuple, and rllab calls one a Product.
    parts = space if isinstance(space, list | tuple) else getattr(space, "components", None)
    if parts is None and space_kind(space) in ("Dict", "Tuple"):
        parts = space.spaces
    return parts if parts is None or isinstance(parts, Mapping) else dict(enumerate(parts))


def _contains(space: Any, value: Any) -> bool:
    try:
        if isinstance(space, list | tuple):
            return len(space) == len(value) and all(map(_contains, space, value))
        return bool(space.contains(value))
    except (AttributeError, TypeError, ValueError, AssertionError, KeyError, IndexError):
        return False  # Early spaces take for granted that they are given an array.


def escape(space: Any, value: Any, field: str = "observation") -> tuple[Difference, str] | None:
    """Where the value leaves the space, and the fix. The space's own `contains` is the judge."""
    if _contains(space, value):
        return None
    parts = _parts(space)
    if parts is not None:
        return _in_parts(parts, value, field)
    if space_kind(space) == "Box" and (found := _in_box(space, value, field)):
        return found
    is_whole = isinstance(value, int | np.integer)
    return Difference(field, Words(f"a value in {space}"), value), (
        KEEP_INSIDE if is_whole else _MATCH_LAYOUT
    )


def _in_parts(parts: Mapping[Any, Any], value: Any, field: str) -> tuple[Difference, str]:
    given = dict(enumerate(value)) if isinstance(value, tuple | list) else value
    if isinstance(given, Mapping):
        if given.keys() != parts.keys():
            return Difference(f"{field}.keys()", list(parts), list(given)), _MATCH_LAYOUT
        for key, part in parts.items():
            if found := escape(part, given[key], f"{field}[{key!r}]"):
                return found
    wanted = Words(f"a tuple or dict with the parts {list(parts)}, as the space has")
    return Difference(field, wanted, Words(type(value).__name__)), _MATCH_LAYOUT


def _in_box(box: Any, value: Any, field: str) -> tuple[Difference, str] | None:
    try:
        array = np.asarray(value, float)
    except (TypeError, ValueError):
        return None
    if array.shape != box.low.shape:
        return Difference(f"{field}.shape", box.low.shape, array.shape), _MATCH_LAYOUT
    outside = ~((box.low <= array) & (array <= box.high))
    if outside.any():
        index, place = first_marked(field, outside)
        bounds = Words(f"from {box.low[index].item()} to {box.high[index].item()}")
        fix = "Find where the NaN comes from." if np.isnan(array[index]) else KEEP_INSIDE
        return Difference(place, bounds, np.asarray(value)[index]), fix
    dtype = getattr(box, "dtype", None) or "float64"
    fix = f"Return np.array(..., dtype=np.{dtype}), or give the Box the dtype that is returned."
    if not isinstance(value, np.ndarray):
        return Difference(field, Words("an array"), Words(type(value).__name__)), fix
    return Difference(f"{field}.dtype", Words(dtype), Words(value.dtype)), fix


def rounded(space: Any, value: Any) -> Any:
    """The value with its floats at the precision of a Gymnasium space, as an adapter gives it."""
    parts = _parts(space)
    if parts is not None and isinstance(value, dict):
        return {key: rounded(parts.get(key), part) for key, part in value.items()}
    if parts is not None and isinstance(value, tuple | list):
        return tuple(rounded(parts.get(index), part) for index, part in enumerate(value))
    if space_kind(space) == "Box":
        try:
            dtype = space.dtype if space.dtype.kind == "f" else None
            return np.asarray(value, dtype).reshape(space.shape)
        except (TypeError, ValueError):
            pass
    return value
