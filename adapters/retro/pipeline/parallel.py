"""A two-player console as a PettingZoo parallel env."""

import copy
from collections.abc import Mapping
from typing import Any, cast

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import ParallelEnv

from gymport.common.errors import UsageError

from ...pettingzoo.eras import INFOS_ON_REQUEST
from ..console import Console, checked_action
from .assembly import Pipeline


class RetroParallelEnv(ParallelEnv):
    """Both players see the same observation. Each has a pad and a reward."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._env = pipeline.build()
        self.console = cast(Console, self._env.unwrapped)
        self.buttons = self.console.buttons
        self.metadata = {**self.console.metadata, "name": pipeline.game.name}
        self.render_mode = self.console.render_mode
        self.possible_agents = ["player_1", "player_2"]
        self.agents: list[str] = []
        self.observation_spaces = {
            agent: copy.deepcopy(self._env.observation_space) for agent in self.possible_agents
        }
        self.action_spaces = {agent: self._one_pad() for agent in self.possible_agents}
        for space in self.action_spaces.values():
            pipeline.controls().note_on(space)

    def _one_pad(self) -> gymnasium.Space:
        both = self._env.action_space
        if isinstance(both, spaces.MultiBinary):
            return spaces.MultiBinary(len(self.buttons))
        if isinstance(both, spaces.MultiDiscrete):
            half = both.nvec[: len(both.nvec) // 2]
            return spaces.Discrete(half[0]) if len(half) == 1 else spaces.MultiDiscrete(half)
        self.close()
        raise UsageError("Actions.DISCRETE joins both pads in one number. Give combos instead.")

    def observation_space(self, agent: str) -> gymnasium.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space:
        return self.action_spaces[agent]

    def _for_each(self, value: Any) -> dict[str, Any]:
        return {agent: copy.copy(value) for agent in self.possible_agents}

    def reset(
        self,
        seed: int | None = None,
        options: dict[str, Any] | None = None,
        return_info: bool = not INFOS_ON_REQUEST,
    ) -> Any:
        observation, info = self._env.reset(seed=seed, options=options)
        self.agents = list(self.possible_agents)
        observations = self._for_each(observation)
        return (observations, self._for_each(info)) if return_info else observations

    def step(self, actions: Mapping[str, Any]) -> tuple[Any, Any, Any, Any, Any]:
        if not self.agents:
            raise ResetNeeded("Call reset() before step(), and after each episode.")
        if not isinstance(actions, Mapping) or set(actions) != set(self.agents):
            raise UsageError("Give a dict with one action for player_1 and one for player_2.")
        pads = [checked_action(actions[agent], self.action_spaces[agent]) for agent in self.agents]
        observation, rewards, terminated, truncated, info = self._env.step(np.hstack(pads))
        info.pop("episode", None)  # It counts the first player alone.
        if terminated or truncated:
            self.agents = []
        return (
            self._for_each(observation),
            dict(zip(self.possible_agents, rewards, strict=True)),  # type: ignore[call-overload]
            self._for_each(terminated),
            self._for_each(truncated),
            self._for_each(info),
        )

    def render(self) -> Any:
        return self.console.render()

    def close(self) -> None:
        self._env.close()
