"""GridCollect-v0 and GridReach-v0 as native vector envs."""

from typing import Any

import numpy as np
from gymnasium.spaces import Discrete

from gymport.common.arguments import merge_settings
from gymport.common.errors import UsageError

from ..compiled import kernel
from ..vector import NEXT_STEP, Info, NativeVectorEnv
from . import render
from .env import GoalFunctions, checked_settings
from .episodes import DataDir, Episodes, wanted_episode
from .layout import ACTIONS, COLLECT_STEPS
from .observations import collect_space, observe_collect, observe_reach, reach_space
from .rules import (
    COLLECT_STATE,
    GENERATED,
    REACH_STATE,
    act,
    admit_items,
    item_is_due,
    start_collect,
    start_reach,
    walk,
)

Array = np.ndarray


@kernel
def _start_collect(
    states: Array, chosen: Array, cursors: Array, recorded: Array, generators: Any
) -> None:
    for env in range(len(states)):
        if chosen[env]:
            start_collect(states[env], cursors[env], recorded, generators[env])


@kernel
def _step_collect(
    states: Array, chosen: Array, actions: Array, recorded: Array, generators: Any, rewards: Array
) -> None:
    for env in range(len(states)):
        if chosen[env]:
            rewards[env] = act(states[env], actions[env])
            # Fetching a generator costs more than the step, and most steps need none.
            if item_is_due(states[env]):
                admit_items(states[env], recorded, generators[env])


@kernel
def _observe_collect(states: Array, chosen: Array, kind: int, out: Array) -> None:
    for env in range(len(states)):
        if chosen[env]:
            observe_collect(kind, states[env], out[env])


class GridCollectVectorEnv(NativeVectorEnv):
    """A batch of GridCollect-v0. The `episode` option of `reset` may give one number for each."""

    def __init__(
        self,
        num_envs: int = 1,
        variant: int = 0,
        data_dir: DataDir = None,
        split: str = "training",
        observation: str = "original",
        autoreset_mode: Any = NEXT_STEP,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        **unknown: Any,
    ) -> None:
        self.variant, self.observation_kind = checked_settings(variant, observation, unknown)
        space = collect_space(self.observation_kind, self.variant)
        super().__init__(
            num_envs, space, Discrete(ACTIONS), autoreset_mode, max_episode_steps, render_mode
        )
        self._episodes = Episodes(self.variant, data_dir, split, self.num_envs)
        self.episode_numbers = self._episodes.numbers
        self._states = np.zeros(self.num_envs, COLLECT_STATE)
        self._states["variant"] = self.variant

    def _reset_envs(self, chosen: Array, seeded: Array, options: Info) -> None:
        wanted = wanted_episode(options)
        cursors = np.full(self.num_envs, GENERATED)
        if wanted is not None or not self._episodes.are_generated:
            each = list(wanted) if np.ndim(wanted) else [wanted] * self.num_envs
            if len(each) != self.num_envs:
                raise UsageError(f"Give one episode, or {self.num_envs} of them, not {len(each)}.")
            started, self._started = self._started, False  # Until every file has been read.
            for env in np.flatnonzero(chosen).tolist():
                rng = self._generators[env]
                cursors[env] = self._episodes.deal(env, rng, seeded[env], each[env])
            self._started = started
        _start_collect(self._states, chosen, cursors, self._episodes.recorded, self.generators)
        self._observe(chosen)

    def _step_envs(self, chosen: Array, actions: Array) -> None:
        recorded = self._episodes.recorded
        _step_collect(self._states, chosen, actions, recorded, self.generators, self.rewards)
        np.greater_equal(self._states["step"], COLLECT_STEPS, out=self.truncated)
        self._observe(chosen)

    def _observe(self, chosen: Array) -> None:
        rows = self.observations.reshape(self.num_envs, -1)
        _observe_collect(self._states, chosen, self.observation_kind, rows)

    def _info(self) -> dict[str, Array]:
        return {
            "delivered": self._states["delivered"].copy(),
            "episode_number": self._episodes.playing.copy(),
        }

    def _render_env(self, index: int) -> Any:
        draw = render.collect_text if self.render_mode == "ansi" else render.collect_frame
        return draw(self._states[index])


@kernel
def _start_reach(states: Array, chosen: Array, generators: Any) -> None:
    for env in range(len(states)):
        if chosen[env]:
            start_reach(states[env], generators[env])


@kernel
def _step_reach(states: Array, chosen: Array, actions: Array, arrived: Array) -> None:
    for env in range(len(states)):
        if chosen[env]:
            arrived[env] = walk(states[env], actions[env])


@kernel
def _observe_reach(
    states: Array, chosen: Array, achieved_goal: Array, desired_goal: Array, observation: Array
) -> None:
    for env in range(len(states)):
        if chosen[env]:
            observe_reach(states[env], achieved_goal[env], desired_goal[env], observation[env])


class GridReachVectorEnv(GoalFunctions, NativeVectorEnv):
    """A batch of GridReach-v0."""

    def __init__(
        self,
        num_envs: int = 1,
        autoreset_mode: Any = NEXT_STEP,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        **unknown: Any,
    ) -> None:
        merge_settings({}, unknown)
        space = reach_space()
        super().__init__(
            num_envs, space, Discrete(ACTIONS), autoreset_mode, max_episode_steps, render_mode
        )
        self._states = np.zeros(self.num_envs, REACH_STATE)

    def _reset_envs(self, chosen: Array, seeded: Array, options: Info) -> None:
        merge_settings({}, options)
        _start_reach(self._states, chosen, self.generators)
        self._observe(chosen)

    def _step_envs(self, chosen: Array, actions: Array) -> None:
        _step_reach(self._states, chosen, actions, self.terminated)
        np.subtract(self.terminated, 1.0, out=self.rewards)
        self._observe(chosen)

    def _observe(self, chosen: Array) -> None:
        parts = (self.observations[key] for key in ("achieved_goal", "desired_goal", "observation"))
        _observe_reach(self._states, chosen, *parts)

    def _info(self) -> dict[str, Array]:
        return {"is_success": self._states["agent"] == self._states["goal"]}

    def _render_env(self, index: int) -> Any:
        draw = render.reach_text if self.render_mode == "ansi" else render.reach_frame
        return draw(self._states[index])
