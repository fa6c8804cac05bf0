"""Goal envs: flattening their dict observations, and rewards for goals other than the one set."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from gymport.common.errors import UsageError

from .gym.goals import GOAL_KEYS, checked_keys, goal_method, goal_rewards, has_goals, with_goals

__all__ = ["GOAL_KEYS", "FlattenDict", "check_goal_env", "goal_rewards", "has_goals"]


class FlattenDict(gymnasium.ObservationWrapper, gymnasium.utils.RecordConstructorArgs):
    """Joins the parts `keys` of a dict observation into one vector, in that order.

    Bounds are kept, and a discrete part becomes one-hot. The goals are in each info, and the whole
    last observation is `dict_observation`.
    """

    def __init__(self, env: gymnasium.Env, keys: Sequence[str]) -> None:
        if not isinstance(env, gymnasium.Env):
            raise UsageError("FlattenDict wraps a Gymnasium env. Pass it to_gymnasium(env).")
        self.keys = checked_keys(env.observation_space, keys)
        gymnasium.utils.RecordConstructorArgs.__init__(self, keys=self.keys)
        super().__init__(env)
        dict_space: Any = env.observation_space
        self._parts = spaces.Tuple([dict_space[key] for key in self.keys])
        if not self._parts.is_np_flattenable:
            raise UsageError(f"Not every part of {self._parts} fits a vector. Choose other keys.")
        self.observation_space = spaces.flatten_space(self._parts)
        self.dict_observation: Any = None

    def observation(self, observation: Mapping[str, Any]) -> Any:
        return spaces.flatten(self._parts, tuple(observation[key] for key in self.keys))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        self.dict_observation, info = self.env.reset(seed=seed, options=options)
        return self.observation(self.dict_observation), with_goals(info, self.dict_observation)

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        self.dict_observation, reward, terminated, truncated, info = self.env.step(action)
        info = with_goals(info, self.dict_observation)
        return self.observation(self.dict_observation), reward, terminated, truncated, info

    def compute_reward(self, achieved_goal: Any, desired_goal: Any, info: Any) -> Any:
        """The reward for one pair of goals, or an array of rewards for a batch of pairs."""
        return goal_rewards(self.env, achieved_goal, desired_goal, info)


def check_goal_env(env: gymnasium.Env, steps: int = 200, seed: int = 0) -> None:
    """Play random steps, and raise a UsageError unless `compute_reward` gives each reward.

    Hindsight replay calls it long after the step, so it is asked again once all are played.
    """
    checked_keys(env.observation_space, GOAL_KEYS)
    compute = goal_method(env, "compute_reward")
    actions = copy.deepcopy(env.action_space)
    actions.seed(seed)
    env.reset(seed=seed)
    played = []

    def compare(step: int, reward: Any, arguments: tuple[Any, ...], remark: str) -> None:
        computed = compute(*arguments)
        if np.size(computed) != 1 or not np.allclose(computed, reward, rtol=1e-6, atol=1e-9):
            raise UsageError(
                f"Step {step} gave the reward {reward}, but compute_reward gives {computed}{remark}"
            )

    for step in range(1, steps + 1):
        observation, reward, terminated, truncated, info = env.step(actions.sample())
        arguments = copy.deepcopy((observation["achieved_goal"], observation["desired_goal"], info))
        compare(step, reward, arguments, ". Let step() take its reward from compute_reward.")
        played.append((step, reward, arguments))
        if terminated or truncated:
            env.reset()
    for step, reward, arguments in played:
        compare(step, reward, arguments, " later on. It may use its arguments, but not the state.")
