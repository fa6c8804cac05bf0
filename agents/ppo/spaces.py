"""Spaces as plain data, so that a weight file can hold them without pickled objects."""

from typing import Any

import numpy as np
from gymnasium import spaces

from gymport.common.errors import UsageError

Description = dict[str, Any]


def describe(space: spaces.Space, bounds: bool = False) -> Description:
    """What a network must know of a space. It needs the `bounds` of a Box only to act in it."""
    if isinstance(space, spaces.Discrete):
        return {"kind": "Discrete", "n": int(space.n), "start": int(space.start)}
    if isinstance(space, spaces.MultiBinary):
        return {"kind": "MultiBinary", "shape": list(space.shape)}
    if isinstance(space, spaces.MultiDiscrete):
        start = getattr(space, "start", np.zeros_like(space.nvec))
        return {"kind": "MultiDiscrete", "nvec": space.nvec.tolist(), "start": start.tolist()}
    if isinstance(space, spaces.Box):
        limits = {"low": space.low.tolist(), "high": space.high.tolist(), "dtype": str(space.dtype)}
        return {"kind": "Box", "shape": list(space.shape)} | (limits if bounds else {})
    if isinstance(space, spaces.Tuple):
        return {"kind": "Tuple", "parts": [describe(part, bounds) for part in space.spaces]}
    if isinstance(space, spaces.Dict):
        parts = [describe(part, bounds) for part in space.spaces.values()]
        return {"kind": "Dict", "keys": list(space.spaces), "parts": parts}
    raise UsageError(
        f"PPO needs spaces of a fixed size, and {type(space).__name__} has none. "
        "Wrap the env so that it uses Box or Discrete."
    )


def rebuild(description: Description) -> spaces.Space:
    kind = description["kind"]
    if kind == "Discrete":
        return spaces.Discrete(description["n"], start=description["start"])
    if kind == "MultiBinary":
        return spaces.MultiBinary(description["shape"])
    if kind == "MultiDiscrete":
        # Gymnasium 0.28 has no `start`.
        offsets = {"start": description["start"]} if np.any(description["start"]) else {}
        return spaces.MultiDiscrete(description["nvec"], **offsets)
    if kind == "Box":
        dtype: Any = np.dtype(description.get("dtype", "float32"))
        shape = tuple(description["shape"])
        low = np.full(shape, description.get("low", -np.inf), dtype)
        return spaces.Box(low, np.full(shape, description.get("high", np.inf), dtype), shape, dtype)
    parts = [rebuild(part) for part in description["parts"]]
    if kind == "Tuple":
        return spaces.Tuple(parts)
    return spaces.Dict(list(zip(description["keys"], parts, strict=True)))


def flat_row(space: spaces.Space, observation: Any) -> np.ndarray:
    """One observation as a new vector of float32, with discrete parts one-hot."""
    if not isinstance(space, spaces.Box):
        observation = spaces.flatten(space, observation)
    return np.array(observation, np.float32).ravel()
