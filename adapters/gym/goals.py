"""What gym's goal envs promise: three parts in each observation, and `compute_reward`."""

import contextlib
import copy
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from gymport.common.errors import UsageError, unknown_name

from .wrapper_stack import layers

GOAL_KEYS = ("observation", "achieved_goal", "desired_goal")

_ROWS_COMPARED = 8


def has_goals(space: gymnasium.Space) -> bool:
    """Whether this is the observation space of a goal env."""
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


def goal_method(env: gymnasium.Env, name: str) -> Any:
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


def _batch_size(space: Any, goal: Any) -> int | None:
    """How many goals of this space the value holds, or None if it is not a batch."""
    if isinstance(space, spaces.Dict | spaces.Tuple):
        if _is_list_of_goals(space, goal):
            return len(goal)
        sizes = (_batch_size(part, goal[key]) for key, part in _parts(space))
        return next((size for size in sizes if size is not None), None)
    is_batch = space.shape is not None and np.ndim(goal) == len(space.shape) + 1
    return len(goal) if is_batch else None


def _parts(space: Any) -> Any:
    return space.spaces.items() if isinstance(space, spaces.Dict) else enumerate(space.spaces)


def _is_list_of_goals(space: Any, goal: Any) -> bool:
    return isinstance(space, spaces.Dict) and not isinstance(goal, Mapping)


def _goal_in_row(space: Any, goal: Any, row: int) -> Any:
    """One goal of a batch. A single goal, or a batch of one, stands for every row."""
    size = _batch_size(space, goal)
    if size is None:
        return goal
    if not isinstance(space, spaces.Dict | spaces.Tuple) or _is_list_of_goals(space, goal):
        return goal[row if size > 1 else 0]
    parts = {key: _goal_in_row(part, goal[key], row) for key, part in _parts(space)}
    return parts if isinstance(space, spaces.Dict) else tuple(parts.values())


def goal_rewards(env: gymnasium.Env, achieved_goal: Any, desired_goal: Any, info: Any) -> Any:
    """The env's `compute_reward`, which here takes a batch even if the env's own does not."""
    compute = goal_method(env, "compute_reward")
    dict_spaces = (layer.observation_space for layer in layers(env))
    space = next((whole["achieved_goal"] for whole in dict_spaces if has_goals(whole)), None)
    goals: Any = achieved_goal, desired_goal
    sizes: set[Any] = (
        set() if space is None else {_batch_size(space, goal) for goal in goals} - {None}
    )
    if not sizes:
        return compute(*goals, info)
    if len(sizes - {1}) > 1:
        raise UsageError(f"The two batches of goals differ in length: {sorted(sizes)}.")
    (rows,) = sizes - {1} or {1}
    if not isinstance(space, spaces.Dict | spaces.Tuple):
        goals = tuple(np.broadcast_arrays(*goals))
    infos = _infos_by_row(info, rows)

    def one(row: int) -> Any:
        return compute(*(_goal_in_row(space, goal, row) for goal in goals), infos[row])

    # Code written for one pair may fail on a batch, or give numbers that only look right.
    with contextlib.suppress(TypeError, ValueError, IndexError, AttributeError):
        rewards = compute(*goals, info)
        sample = np.unique(np.linspace(0, rows - 1, _ROWS_COMPARED).astype(int))
        if np.shape(rewards) == (rows,) and all(np.isclose(rewards[i], one(i)) for i in sample):
            return rewards
    return np.array([one(row) for row in range(rows)])
