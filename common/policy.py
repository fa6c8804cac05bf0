"""One way to call any policy.

A policy is a callable from an observation to an action. It also gets `action_mask`, `info`,
`reward`, `settings`, `view` or `agent` if it has a further parameter of that name. `reward` is what
it may know of its last step's, and 0 at first. If it has a `reset` method, that is called before
each episode, with `seed` if it takes one.
"""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from .arguments import real_number
from .briefing import Briefing, Named
from .errors import UsageError

__all__ = ["Player", "Policy", "flat_mask", "sample_allowed", "weighted_mix"]

Policy = Callable[..., Any]

# Keys of `info`: the part of the reward that a policy may know, and figures that it must not see.
OBSERVED_REWARD, MEASURES = "observed_reward", "measures"
_OF_THE_STEP, _OF_THE_GAME = {"action_mask", "info", "reward"}, {"settings", "view", "agent"}


def parameters_of(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:  # Some built-ins have no signature.
        return {}


def _asked_for(policy: Policy) -> set[str]:
    further = list(parameters_of(policy).values())[1:]
    # A default, or a value that `partial` has bound, shows that the name means something else.
    unset = {one.name for one in further if one.default is None or one.default is one.empty}
    return {one.name for one in further} & _OF_THE_STEP | unset & {*_OF_THE_GAME, "briefing"}


def sample_allowed(space: spaces.Space, mask: Any) -> Any:
    """A random action that the mask allows.

    The mask may be nested as the space's `sample` takes it, or have its parts end to end.
    """
    if mask is None:
        return space.sample()
    if isinstance(space, spaces.Dict) and isinstance(mask, Mapping):
        return {key: sample_allowed(part, mask.get(key)) for key, part in space.spaces.items()}
    if isinstance(space, spaces.Tuple) and isinstance(mask, tuple) and len(mask) == len(space):
        return tuple(map(sample_allowed, space.spaces, mask))
    if isinstance(space, spaces.Text | spaces.Sequence) and isinstance(mask, tuple):
        return space.sample(mask)
    flat, counts = _end_to_end(mask), _choice_counts(space)
    if isinstance(space, spaces.MultiBinary) and flat.size == len(counts):
        # Gymnasium's own form: 0 and 1 force a bit, and 2 leaves it free.
        return space.sample(flat.astype(np.int8).reshape(space.shape))
    if flat.size != sum(counts) or not flat.any():
        return space.sample()
    parts = np.split(flat.astype(bool).astype(np.int8), np.cumsum(counts)[:-1])
    return _sample_parts(space, iter(parts))


def mask_in(observation: Any, info: Mapping[str, Any]) -> Any:
    """PettingZoo's games keep their masks in either place."""
    if isinstance(observation, Mapping) and "action_mask" in observation:
        return observation["action_mask"]
    return info.get("action_mask")


def flat_mask(space: spaces.Space, mask: Any) -> np.ndarray:
    """Any mask as booleans, one for each choice of each part, as sb3-contrib takes them."""
    if isinstance(space, spaces.Dict) and isinstance(mask, Mapping):
        return np.hstack([flat_mask(part, mask.get(key)) for key, part in space.spaces.items()])
    if isinstance(space, spaces.Tuple) and isinstance(mask, tuple) and len(mask) == len(space):
        return np.hstack(list(map(flat_mask, space.spaces, mask)))
    counts = _choice_counts(space)
    if mask is None:
        return np.ones(sum(counts), bool)
    flat = _end_to_end(mask)
    if isinstance(space, spaces.MultiBinary) and flat.size == len(counts):
        return np.column_stack([flat != 1, flat != 0]).ravel()
    return flat.astype(bool)


def _end_to_end(mask: Any) -> np.ndarray:
    is_nested = isinstance(mask, tuple | list) and len(mask) > 0
    return np.hstack(list(map(_end_to_end, mask))) if is_nested else np.ravel(mask)


def _choice_counts(space: spaces.Space) -> list[int]:
    """The number of choices in each discrete part of an action."""
    if isinstance(space, spaces.Discrete):
        return [int(space.n)]
    if isinstance(space, spaces.MultiDiscrete):
        return space.nvec.ravel().tolist()
    if isinstance(space, spaces.MultiBinary):
        return [2] * math.prod(space.shape)
    if isinstance(space, spaces.Tuple | spaces.Dict):
        parts = space.spaces.values() if isinstance(space, spaces.Dict) else space.spaces
        return [count for part in parts for count in _choice_counts(part)]
    return []


def _sample_parts(space: spaces.Space, masks: Iterator[np.ndarray]) -> Any:
    """An action, for which each discrete part takes the next of `masks`."""

    def nested(shape: tuple[int, ...]) -> Any:
        return tuple(nested(shape[1:]) for _ in range(shape[0])) if shape else next(masks)

    if isinstance(space, spaces.Discrete | spaces.MultiDiscrete):
        return space.sample(nested(space.shape or ()))
    if isinstance(space, spaces.MultiBinary):
        pairs = [next(masks) for _ in range(math.prod(space.shape))]
        forced = [2 if zero and one else one for zero, one in pairs]
        return space.sample(np.array(forced, np.int8).reshape(space.shape))
    if isinstance(space, spaces.Tuple):
        return tuple(_sample_parts(part, masks) for part in space.spaces)
    if isinstance(space, spaces.Dict):
        return {key: _sample_parts(part, masks) for key, part in space.spaces.items()}
    return space.sample()


def weighted_mix(given: Any) -> tuple[list[Any], np.ndarray]:
    """The members of a mix and their chances.

    It is `[(member, weight), ...]`, a dict of the same, a list of equal members, or one member.
    """
    if isinstance(given, Mapping):
        pairs = list(given.items())
    elif not isinstance(given, list | tuple):
        pairs = [(given, 1)]
    elif all(isinstance(entry, list | tuple) and len(entry) == 2 for entry in given):
        pairs = list(given)
    else:
        pairs = [(entry, 1) for entry in given]
    weights = np.array([real_number("An opponent's weight", weight, 0) for _, weight in pairs])
    if not weights.any():
        raise UsageError("A mix needs an opponent whose weight is above 0.")
    return [member for member, _ in pairs], weights / weights.sum()


class Player:
    """Calls a policy with the arguments that it asks for."""

    briefing = Briefing()

    def __init__(self, policy: Policy, briefing: Briefing | None = None) -> None:
        self.policy, self.briefing = policy, briefing or self.briefing
        self._wanted = _asked_for(policy)

    def reset(self, seed: int | None = None) -> None:
        reset = getattr(self.policy, "reset", None)
        if reset is None:
            return
        if "seed" in parameters_of(reset):
            reset(seed=seed)
        else:
            reset()

    def act(
        self,
        observation: Any,
        action_mask: Any = None,
        info: Mapping[str, Any] | None = None,
        reward: float = 0.0,
    ) -> Any:
        if not self._wanted:
            return self.policy(observation)
        told, briefing = info or {}, self.briefing
        if MEASURES in told:
            told = {key: value for key, value in told.items() if key != MEASURES}
        offers: dict[str, Callable[[], Any]] = {
            "action_mask": lambda: action_mask,
            "info": lambda: told,
            "reward": lambda: told.get(OBSERVED_REWARD, reward),
            "settings": lambda: Named(briefing.settings),
            "view": lambda: briefing.view(observation),
            "agent": lambda: briefing.agent,
            "briefing": lambda: briefing,  # For a policy that hands the call on to others.
        }
        return self.policy(observation, **{name: offers[name]() for name in self._wanted})
