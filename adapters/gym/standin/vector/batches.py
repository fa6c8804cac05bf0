"""`gym.vector.utils`: spaces and values for a batch of envs."""

import copy
import functools
import inspect
import multiprocessing
from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from gymnasium.vector import utils

from ...errors import CustomSpaceError
from ...release import since
from ...spaces import space_kind
from .. import spaces

BaseGymSpaces = spaces.Box, spaces.Discrete, spaces.MultiDiscrete, spaces.MultiBinary
_ARRAYS = tuple(kind.__name__ for kind in BaseGymSpaces)


def _kind(space: Any) -> str | None:
    if not hasattr(space, "contains"):
        raise ValueError(f"{space!r} is not a gym.Space, so it cannot be batched.")
    return space_kind(space)


def _for_each_part(space: Any, function: Callable[[Any, Any], Any]) -> Any:
    """`function(key, part)` for the parts of a Dict or Tuple, in a container of that kind."""
    if space_kind(space) == "Dict":
        return OrderedDict((key, function(key, part)) for key, part in space.spaces.items())
    return tuple(function(index, part) for index, part in enumerate(space.spaces))


def _space_first_or_later(position: int) -> Callable[[Any], Any]:
    """gym 0.22 moved `space` to the front of these calls, from the position given."""

    def decorate(function: Any) -> Any:
        first, *others = inspect.signature(function).parameters
        early_order = [*others[:position], first, *others[position:]]

        @functools.wraps(function)
        def in_either_order(*args: Any, **kwargs: Any) -> Any:
            if args and not hasattr(args[0], "contains"):
                return function(**dict(zip(early_order, args, strict=False)), **kwargs)
            return function(*args, **kwargs)

        return in_either_order

    return decorate


def batch_space(space: Any, n: int = 1) -> Any:
    """From gym 0.24 the batch draws from a copy of the single space's stream."""
    seed = copy.deepcopy(space.np_random) if _kind(space) and since("0.24") else None
    match space_kind(space):
        case "Box":
            return spaces.Box(space.low, space.high, (n, *space.shape), space.dtype, seed)
        case "Discrete" if not space.start:
            return spaces.MultiDiscrete(np.full(n, space.n), space.dtype, seed)
        case "Discrete":
            return spaces.Box(space.start, space.start + space.n - 1, (n,), space.dtype, seed)
        case "MultiDiscrete":
            low = getattr(space, "start", 0)
            return spaces.Box(low, low + space.nvec - 1, (n, *space.shape), space.dtype, seed)
        case "MultiBinary":
            return spaces.Box(0, 1, (n, *space.shape), space.dtype, seed)
        case "Dict" | "Tuple" as kind:
            parts = _for_each_part(space, lambda _, part: batch_space(part, n))
            return getattr(spaces, kind)(parts, seed=seed)
    if not since("0.24"):
        return spaces.Tuple([space] * n)
    batch = spaces.Tuple([copy.deepcopy(space) for _ in range(n)], copy.deepcopy(space.np_random))
    batch.seed(batch.np_random.integers(10**8, size=n).tolist())
    return batch


def create_empty_array(space: Any, n: int | None = 1, fn: Any = np.zeros) -> Any:
    kind = _kind(space)
    if kind in ("Dict", "Tuple"):
        return _for_each_part(space, lambda _, part: create_empty_array(part, n, fn))
    if kind not in _ARRAYS:
        return None
    return fn(space.shape if n is None else (n, *space.shape), dtype=space.dtype)


def stack_into(space: Any, items: Any, out: Any) -> Any:
    kind = _kind(space)
    if kind in ("Dict", "Tuple"):
        return _for_each_part(
            space, lambda key, part: stack_into(part, [item[key] for item in items], out[key])
        )
    return np.stack(items, out=out) if kind in _ARRAYS else tuple(items)


def iterate(space: Any, items: Any) -> Iterator[Any]:
    """Each env's value in a batch. `space` is that of the batch."""
    kind = _kind(space)
    if kind == "Dict":
        columns = _for_each_part(space, lambda key, part: iterate(part, items[key]))
        rows = zip(*columns.values(), strict=True)
        return (OrderedDict(zip(columns, row, strict=True)) for row in rows)
    if kind == "Tuple" and any(space_kind(x) in (*_ARRAYS, "Dict", "Tuple") for x in space.spaces):
        columns = _for_each_part(space, lambda key, part: iterate(part, items[key]))
        return zip(*columns, strict=True)
    if kind == "Discrete":
        raise TypeError(f"{space} is not the space of a batch.")
    if kind not in (*_ARRAYS, "Tuple"):
        raise CustomSpaceError(f"A batch of {space} cannot be split into single values.")
    return iter(items)


def create_shared_memory(space: Any, n: int = 1, ctx: Any = multiprocessing) -> Any:
    if _kind(space) not in ("Dict", "Tuple"):
        return utils.create_shared_memory(space, n, ctx)
    return _for_each_part(space, lambda _, part: create_shared_memory(part, n, ctx))


@_space_first_or_later(1)
def read_from_shared_memory(space: Any, shared_memory: Any, n: int = 1) -> Any:
    if _kind(space) not in ("Dict", "Tuple"):
        return utils.read_from_shared_memory(space, shared_memory, n)
    return _for_each_part(space, lambda key, x: read_from_shared_memory(x, shared_memory[key], n))


@_space_first_or_later(3)
def write_to_shared_memory(space: Any, index: int, value: Any, shared_memory: Any) -> None:
    utils.write_to_shared_memory(space, index, value, shared_memory)


concatenate = _space_first_or_later(2)(stack_into)
