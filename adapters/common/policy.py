"""One way to call any policy.

A policy is a callable from an observation to an action. It also gets `action_mask` or `info` if it
has a parameter of that name. If it has a `reset` method, that is called before each episode, with
`seed` if it takes one.
"""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

Policy = Callable[..., Any]


def _parameter_names(function: Callable[..., Any]) -> set[str]:
    try:
        return set(inspect.signature(function).parameters)
    except ValueError:  # Some built-ins have no signature.
        return set()


def sample_allowed(space: spaces.Space, mask: Any) -> Any:
    """A random action that the mask allows. That of a MultiDiscrete has its parts end to end."""
    counts: Any = space.n if isinstance(space, spaces.Discrete) else getattr(space, "nvec", None)
    if mask is None or counts is None or np.ndim(counts) > 1:
        return space.sample()
    allowed = np.hstack(mask) if isinstance(mask, tuple | list) else np.ravel(mask)
    if allowed.size != np.sum(counts) or not allowed.any():
        return space.sample()
    flags = allowed.astype(bool).astype(np.int8)
    if isinstance(space, spaces.Discrete):
        return space.sample(flags)
    return space.sample(tuple(np.split(flags, np.cumsum(counts)[:-1])))


class Player:
    """Calls a policy with the arguments that it asks for."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self._wanted = _parameter_names(policy) & {"action_mask", "info"}

    def reset(self, seed: int | None = None) -> None:
        reset = getattr(self.policy, "reset", None)
        if reset is None:
            return
        if "seed" in _parameter_names(reset):
            reset(seed=seed)
        else:
            reset()

    def act(
        self, observation: Any, action_mask: Any = None, info: Mapping[str, Any] | None = None
    ) -> Any:
        offered = {"action_mask": action_mask, "info": info or {}}
        return self.policy(observation, **{name: offered[name] for name in self._wanted})
