"""Goal envs: flattening their dict observations, and rewards for goals other than the one set."""

import contextlib
import copy
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from gymport.envs.errors import UsageError, unknown_name

from .gym.layers import layers

GOAL_KEYS = ("observation", "achieved_goal", "desired_goal")

_ROWS_COMPARED = 8


def has_goals(space: gymnasium.Space) -> bool:
    return isinstance(space, spaces.Dict) and set(GOAL_KEYS) <= space.spaces.keys()


def checked_keys(space: gymnasium.Space, keys: Sequence[str]) -> tuple[str, ...]:
    """The keys, if `space` is a Dict that has them all."""
    if not isinstance(space, spaces.Dict):
        raise UsageError(
            f"This needs a Dict observation space, and the env has {space}. "
            "If it has been flattened already, use the env from before that."
        )
    if isinstance(keys, str | set | frozenset) or not keys:
        raise UsageError(f"Give the keys as a list, in the order wanted, not as {keys!r}.")
    for key in keys:
        if key not in space.spaces:
            raise unknown_name("observation key", key, map(str, space.spaces))
    return tuple(keys)


def with_goals(info: Mapping[str, Any], observation: Mapping[str, Any]) -> dict[str, Any]:
    """The info, with a copy of each goal that the observation has."""
    goals = {key: copy.copy(observation[key]) for key in GOAL_KEYS[1:] if key in observation}
    return {**goals, **info}


def _method(env: gymnasium.Env, name: str) -> Any:
    """The outermost layer's method, since Gymnasium's wrappers do not forward it."""
    *wrappers, core = layers(env)
    owner = next((layer for layer in wrappers if hasattr(type(layer), name)), core)
    if not hasattr(owner, name):
        raise UsageError(f"{env} is not a goal env: it has no {name}().")
    return getattr(owner, name)


def _infos_by_row(info: Any, rows: int) -> Sequence[Any]:
    if not isinstance(info, Mapping):
        return [info] * rows if info is None else info
    if info and all(np.shape(column)[:1] == (rows,) for column in info.values()):
        return [{key: column[row] for key, column in info.items()} for row in range(rows)]
    return [info] * rows


def goal_rewards(env: gymnasium.Env, achieved_goal: Any, desired_goal: Any, info: Any) -> Any:
    """The env's `compute_reward`, which here takes a batch even if the env's own does not."""
    compute = _method(env, "compute_reward")
    dict_spaces = (layer.observation_space for layer in layers(env))
    goal_space = next((space["achieved_goal"] for space in dict_spaces if has_goals(space)), None)
    rank = (
        len(goal_space.shape) if goal_space is not None and goal_space.shape is not None else None
    )
    if rank is None or max(np.ndim(achieved_goal), np.ndim(desired_goal)) != rank + 1:
        return compute(achieved_goal, desired_goal, info)
    achieved, desired = np.broadcast_arrays(achieved_goal, desired_goal)
    rows = len(achieved)
    infos = _infos_by_row(info, rows)

    def one(row: int) -> Any:
        return compute(achieved[row], desired[row], infos[row])

    # Code written for one pair may fail on a batch, or give numbers that only look right.
    with contextlib.suppress(TypeError, ValueError, IndexError, AttributeError):
        rewards = compute(achieved, desired, info)
        sample = np.unique(np.linspace(0, rows - 1, _ROWS_COMPARED).astype(int))
        if np.shape(rewards) == (rows,) and all(np.isclose(rewards[i], one(i)) for i in sample):
            return rewards
    return np.array([one(row) for row in range(rows)])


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
    compute = _method(env, "compute_reward")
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
