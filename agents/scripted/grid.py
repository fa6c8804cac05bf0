"""Scripted policies for GridCollect and GridReach. They see only the observation."""

from collections.abc import Callable, Mapping
from typing import Any

import gymnasium
import numpy as np

from gymport.common.errors import UsageError
from gymport.common.policy import Policy
from gymport.envs.grid.env import GridCollectEnv, GridReachEnv
from gymport.envs.grid.layout import CAPACITY, DEPOT, DESTINATION, ITEM_VALUE, PATH, SIDE, WALLED
from gymport.envs.grid.observations import read_collect

__all__ = ["POLICIES", "GreedyCollector", "greedy", "walk_to_goal"]


def _toward(variant: int, agent: int, target: int) -> int:
    """The first action that starts a shortest path, which on the target is to stay."""
    return int(PATH[variant, DESTINATION[variant, agent], target].argmin())


class GreedyCollector:
    """Fetches the nearest item that it can reach in time and that pays for the trip home.

    With no such item, or no room, it goes to the depot. Of equally near items it takes the first
    in reading order.
    """

    def __init__(self, env: GridCollectEnv) -> None:
        self.variant = env.variant
        self.observation_kind = env.observation_kind

    def __call__(self, observation: np.ndarray) -> int:
        variant = self.variant
        agent, load, times_left = read_collect(self.observation_kind, variant, observation)
        there, home = PATH[variant, agent], PATH[variant, DEPOT]
        in_time = np.maximum(there, 1) <= times_left
        worthwhile = np.flatnonzero(in_time & (there + home < ITEM_VALUE[variant]))
        if load == CAPACITY[variant] or len(worthwhile) == 0:
            return _toward(variant, agent, DEPOT)
        return _toward(variant, agent, worthwhile[there[worthwhile].argmin()])


def walk_to_goal(observation: Mapping[str, Any]) -> int:
    """Takes a shortest path, which is the best that GridReach allows."""
    agent, goal = (int(observation[key] @ [SIDE, 1]) for key in ("achieved_goal", "desired_goal"))
    return _toward(WALLED, agent, goal)


def greedy(env: gymnasium.Env) -> Policy:
    """The greedy policy for this grid env."""
    if isinstance(env.unwrapped, GridReachEnv):
        return walk_to_goal
    if isinstance(env.unwrapped, GridCollectEnv):
        return GreedyCollector(env.unwrapped)
    raise UsageError(f"The greedy policy plays one GridCollect or GridReach env, not {env}.")


POLICIES: dict[str, Callable[[gymnasium.Env], Policy]] = {"greedy": greedy}
