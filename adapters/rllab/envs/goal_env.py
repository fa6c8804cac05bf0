"""rllab envs over goal envs, whose observation is a dict that holds the goals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gymport.common.errors import UsageError

from ...gym.goals import GOAL_KEYS, checked_keys, with_goals
from ..api.base import StepResult
from ..api.serializable import Serializable
from ..bridge.outgoing import Goals
from .gym_env import GymEnv


class GoalEnv(GymEnv, Goals):
    """A GymEnv whose observations have `observation`, `achieved_goal` and `desired_goal`."""

    _required_keys: Sequence[str] = GOAL_KEYS

    def reset(self, **options: Any) -> Any:
        checked_keys(self._gymnasium_env.observation_space, self._required_keys)
        observation = super().reset(**options)
        for key in self._required_keys:
            if key not in observation:
                raise UsageError(f"The env's space has the key {key!r}, but its observation not.")
        return observation


class FlattenDictWrapper(GoalEnv):
    """Joins the parts `dict_keys` of a dict observation into one vector, in that order.

    The goals are in each step's info, and the whole last observation is `dict_observation`.
    Other keywords are GymEnv's.
    """

    def __init__(self, env_name: Any, dict_keys: Sequence[str], **options: Any) -> None:
        Serializable.quick_init(self, locals())
        super().__init__(env_name, **options)
        self._observation_space = self._flat_box(dict_keys)
        self.dict_keys = self._required_keys = dict_keys
        self.dict_observation: Any = None

    def observation(self, observation: Mapping[str, Any]) -> np.ndarray:
        if not isinstance(observation, Mapping):
            raise UsageError("This observation is not a dict. It has been flattened already.")
        parts = self._observations.space.spaces
        return np.concatenate([parts[key].flatten(observation[key]) for key in self.dict_keys])

    def reset(self, **options: Any) -> np.ndarray:
        self.dict_observation = super().reset(**options)
        return self.observation(self.dict_observation)

    def step(self, action: Any) -> StepResult:
        self.dict_observation, reward, done, info = super().step(action)
        flat = self.observation(self.dict_observation)
        return StepResult(flat, reward, done, with_goals(info, self.dict_observation))
