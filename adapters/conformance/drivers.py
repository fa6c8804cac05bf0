"""Calls an env as code written for its API would, with no adapter in between."""

import random
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..gym import convention
from ..gym.errors import SeveralAgents
from ..gym.limits import TRUNCATED
from ..gym.reseeding import seed_env
from ..gym.spaces import space_kind, to_gymnasium_space
from ..gym.wrapper_stack import layers, shortest_limit
from ..rllab.bridge.incoming import proxy_layers
from .values import Difference, Words

_FINISH_THE_PORT = (
    "Return what the API asks for. If the env is half ported, finish or undo the port."
)


class Outcome(NamedTuple):
    """What one reset or step gave. An end or an info that the API does not tell is None."""

    observation: Any
    reward: Any = 0.0
    terminated: bool | None = False
    truncated: bool | None = False
    info: Any = None


class BrokenConvention(Exception):
    """The env returned something with which no caller could go on."""

    def __init__(self, field: str, expected: str, result: Any, fix: str = _FINISH_THE_PORT) -> None:
        kind = f"{len(result)} results" if isinstance(result, tuple) else type(result).__name__
        actual = result if isinstance(result, Words) else Words(kind)
        self.difference, self.fix = Difference(field, Words(expected), actual), fix


def seed_global_generators(seed: int) -> None:
    np.random.seed(seed)
    random.seed(seed)


class Driver:
    """Gymnasium's convention, which is also that of gym 0.26.

    `limit` is a time limit that the caller has to keep. `complaint` is the first result of a wrong
    type that could be understood all the same.
    """

    def __init__(self, env: Any, limit: int | None = None) -> None:
        self.env, self.limit = env, limit
        self.complaint: Difference | None = None
        self.steps = 0

    def reset(self, seed: int | None) -> Outcome:
        self.steps = 0
        return self._reset(seed)

    def step(self, action: Any) -> Outcome:
        self.steps += 1
        outcome = self._step(action)
        at_limit = self.limit is not None and self.steps >= self.limit
        return outcome._replace(truncated=True) if at_limit else outcome

    def close(self) -> None:
        if hasattr(self.env, "close"):
            self.env.close()

    def action_mask(self, latest: Outcome) -> Any:
        for holder in latest.info, latest.observation:
            if isinstance(holder, Mapping) and "action_mask" in holder:
                return holder["action_mask"]
        owner = next((x for x in layers(self.env) if hasattr(type(x), "action_masks")), None)
        return None if owner is None else owner.action_masks()

    def _reset(self, seed: int | None) -> Outcome:
        result = self.env.reset() if seed is None else self.env.reset(seed=seed)
        if not (isinstance(result, tuple) and len(result) == 2):
            raise BrokenConvention("reset()", "(observation, info)", result)
        return Outcome(result[0], info=self._info(result[1]))

    def _step(self, action: Any) -> Outcome:
        return self._from_five(self.env.step(action))

    def _from_five(self, result: Any) -> Outcome:
        if not (isinstance(result, tuple | list) and len(result) == 5):
            wanted = "(observation, reward, terminated, truncated, info)"
            raise BrokenConvention("step()", wanted, result)
        observation, reward, terminated, truncated, info = result
        terminated, truncated = (
            self._flag("terminated", terminated),
            self._flag("truncated", truncated),
        )
        return Outcome(observation, self._reward(reward), terminated, truncated, self._info(info))

    def _from_four(self, result: Any, at_own_limit: bool = False) -> Outcome:
        if not (isinstance(result, tuple | list) and len(result) == 4):
            raise BrokenConvention("step()", "(observation, reward, done, info)", result)
        observation, reward, done, info = result
        done, reward, info = self._flag("done", done), self._reward(reward), self._info(info)
        if done and TRUNCATED in info:
            # A mark of False can mean that both ends came at once, or that no limit was near.
            cut_short = bool(info[TRUNCATED])
            return Outcome(observation, reward, not cut_short, cut_short or None, info)
        if done and at_own_limit:  # Before 0.12, gym's time limit left no mark.
            return Outcome(observation, reward, None, True, info)
        return Outcome(observation, reward, done, False, info)

    def _complain(self, field: str, expected: str, actual: Any) -> None:
        self.complaint = self.complaint or Difference(field, Words(expected), actual)

    def _flag(self, field: str, flag: Any) -> bool:
        if isinstance(flag, list | tuple | dict) or np.size(flag) > 1:
            raise SeveralAgents.of(self.env, f"its step() gave {flag!r} for `{field}`")
        if not (isinstance(flag, int | np.integer | np.bool_) and flag in (0, 1)):
            self._complain(field, "True or False", flag)
        return bool(flag)

    def _reward(self, reward: Any) -> Any:
        if isinstance(reward, dict | list | tuple) and len(reward) > 1:
            self._complain(
                "reward", "one finite number; for several agents, see to_pettingzoo", reward
            )
            return reward
        number = np.asarray(reward)
        if number.dtype.kind not in "biuf" or number.ndim or not np.isfinite(number):
            self._complain("reward", "one finite number", reward)
        return number.item() if number.size == 1 else reward

    def _info(self, info: Any) -> Any:
        if isinstance(info, dict):
            return info
        self._complain("info", "a dict", info)
        return {}


class OldGymDriver(Driver):
    """Any era of gym."""

    def __init__(self, env: Any, limit: int | None = None) -> None:
        super().__init__(env, limit)
        convention.publish_underscore_methods(env)
        self._has_seed_method = convention.api_name(env) in ("gym 0.9", "gym 0.21")
        self._own_limit = shortest_limit(layers(env))

    def _reset(self, seed: int | None) -> Outcome:
        if seed is not None and self._has_seed_method:
            seed_env(self.env, seed)
        bare = seed is None or self._has_seed_method
        result = self.env.reset() if bare else self.env.reset(seed=seed)
        if result is None:
            raise BrokenConvention("reset()", "the first observation", result)
        space = _pair_or_none(self.env.observation_space)
        observation, info = convention.split_reset_result(result, space)
        return Outcome(observation, info=None if observation is result else info)

    def _step(self, action: Any) -> Outcome:
        result = self.env.step(action)
        if isinstance(result, tuple | list) and len(result) == 5:
            return self._from_five(result)
        return self._from_four(result, self.steps == self._own_limit)


def _pair_or_none(space: Any) -> Any:
    """Only where observations are tuples can one be mistaken for `(observation, info)`."""
    is_tuple = space_kind(space) == "Tuple" or isinstance(space, list | tuple)
    return to_gymnasium_space(space) if is_tuple else None


class RllabDriver(Driver):
    """An rllab launcher seeds the global generators, and its sampler stops at the horizon."""

    def __init__(self, env: Any, limit: int | None = None) -> None:
        super().__init__(env, limit or _horizon(env))

    def close(self) -> None:
        if hasattr(self.env, "terminate"):
            self.env.terminate()

    def _reset(self, seed: int | None) -> Outcome:
        if seed is not None:
            self._seed(seed)
        observation = self.env.reset()
        if observation is None:
            raise BrokenConvention("reset()", "the first observation", observation)
        return Outcome(observation)

    def _seed(self, seed: int) -> None:
        seed_global_generators(seed)
        for layer in proxy_layers(self.env):
            if callable(getattr(layer, "seed", None)):
                layer.seed(seed)
                return

    def _step(self, action: Any) -> Outcome:
        return self._from_four(self.env.step(action))


def _horizon(env: Any) -> Any:
    try:
        return env.horizon or None
    except (NotImplementedError, AttributeError):
        return None
