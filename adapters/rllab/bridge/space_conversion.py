"""Converts spaces, and the values in them, between rllab and Gymnasium."""

from typing import Any

import numpy as np
from gymnasium import spaces

from gymport.common.errors import UsageError

from ...gym.spaces import space_kind
from ...gym.spaces import to_gymnasium_space as from_gym_space
from ..api.spaces import Box, Dict, Discrete, Product, Space


class UnsupportedSpace(UsageError, NotImplementedError):
    """rllab has no such space."""


class Translation:
    """The rllab `space` for a Gymnasium space. This class leaves the values as they are."""

    def __init__(self, space: Any) -> None:
        self.space = space

    def to_rllab(self, value: Any) -> Any:
        return value

    def to_gymnasium(self, value: Any) -> Any:
        return value


class _Shifted(Translation):
    def __init__(self, source: Any) -> None:
        super().__init__(Discrete(int(source.n)))
        self._start = int(source.start)

    def to_rllab(self, value: Any) -> Any:
        return value - self._start

    def to_gymnasium(self, value: Any) -> Any:
        return value + self._start


class _IntegerArray(Translation):
    def __init__(self, source: Any) -> None:
        counts = getattr(source, "nvec", np.full(source.shape, 2))
        super().__init__(Product([Discrete(count) for count in counts.ravel().tolist()]))
        self._source, self._start = source, getattr(source, "start", 0)

    def to_rllab(self, value: Any) -> Any:
        return tuple(np.subtract(value, self._start).ravel().tolist())

    def to_gymnasium(self, value: Any) -> Any:
        return (np.reshape(value, self._source.shape) + self._start).astype(self._source.dtype)


class _Parts(Translation):
    """A Tuple, whose parts go by position, or a Dict."""

    def __init__(self, space: Product | Dict, parts: dict[Any, Translation]) -> None:
        super().__init__(space)
        self._parts = parts

    def _packed(self, items: dict[Any, Any]) -> Any:
        return items if isinstance(self.space, Dict) else tuple(items.values())

    def to_rllab(self, value: Any) -> Any:
        return self._packed({key: x.to_rllab(value[key]) for key, x in self._parts.items()})

    def to_gymnasium(self, value: Any) -> Any:
        return self._packed({key: x.to_gymnasium(value[key]) for key, x in self._parts.items()})


def convert_gym_space(space: Any) -> Any:
    """The rllab space for a space of Gymnasium or any gym. One of rllab's is returned as it is."""
    return space if isinstance(space, Space) else translate(from_gym_space(space)).space


def translate(space: Any, for_actions: bool = False) -> Translation:
    match space_kind(space):
        case "Box":
            return Translation(Box(space.low.copy(), space.high.copy()))
        case "Discrete":
            return _Shifted(space) if space.start else Translation(Discrete(int(space.n)))
        case "MultiBinary" if not for_actions:  # A policy would fill a Box with fractions.
            zeros = np.zeros(space.shape, space.dtype)
            return Translation(Box(zeros, zeros + 1))
        case "MultiBinary" | "MultiDiscrete":
            return _IntegerArray(space)
        case "Tuple" | "Dict" as kind:
            items = space.spaces.items() if kind == "Dict" else enumerate(space.spaces)
            parts = {key: translate(part, for_actions) for key, part in items}
            named = [(key, part.space) for key, part in parts.items()]
            whole = Dict(named) if kind == "Dict" else Product([part for _, part in named])
            plain = all(type(part) is Translation for part in parts.values())
            return Translation(whole) if plain else _Parts(whole, parts)
    raise UnsupportedSpace(
        f"rllab has no space like {space}. Wrap the env so that it uses Box, Discrete, "
        "MultiBinary, MultiDiscrete, Tuple or Dict."
    )


def to_gymnasium_space(space: Any, keep_dtype: bool = False) -> spaces.Space:
    """The Gymnasium space for one of rllab's.

    The dtype of an rllab Box's bounds says nothing of its values, so the result is float64 unless
    `keep_dtype` vouches for it.
    """
    if not hasattr(space, "flat_dim"):
        return from_gym_space(space)
    if hasattr(space, "components"):
        return spaces.Tuple([to_gymnasium_space(part, keep_dtype) for part in space.components])
    match space_kind(space):
        case "Box":
            dtype = space.low.dtype.type if keep_dtype else np.float64
            return spaces.Box(np.array(space.low, dtype), np.array(space.high, dtype), dtype=dtype)
        case "Discrete":
            return spaces.Discrete(int(space.n))
        case "Dict":
            parts = space.spaces.items()
            return spaces.Dict([(key, to_gymnasium_space(x, keep_dtype)) for key, x in parts])
    return from_gym_space(space)
