"""Actions in the forms that old multi-agent envs want."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces


def as_one_hot(space: spaces.Discrete | spaces.MultiDiscrete, action: Any) -> np.ndarray:
    """A choice as a one-hot vector, and several choices as such vectors, end to end."""
    counts = np.ravel(space.n if isinstance(space, spaces.Discrete) else space.nvec)
    choices = np.ravel(action) - np.ravel(getattr(space, "start", 0))
    hot = [np.arange(count) == choice for count, choice in zip(counts, choices, strict=True)]
    return np.concatenate(hot).astype(float)


def idle_action(space: gymnasium.Space) -> Any:
    """What a list holds for an agent that has finished: the first choice, or no force."""
    if isinstance(space, spaces.Discrete):
        return int(space.start)
    if isinstance(space, spaces.Box):
        return np.clip(0, space.low, space.high).astype(space.dtype)
    if isinstance(space, spaces.Tuple):
        return tuple(map(idle_action, space.spaces))
    if isinstance(space, spaces.Dict):
        return {key: idle_action(part) for key, part in space.spaces.items()}
    return np.zeros(space.shape or (), space.dtype) + getattr(space, "start", 0)
