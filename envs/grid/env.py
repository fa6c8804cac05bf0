"""GridCollect-v0 and GridReach-v0 as single envs."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gymport.common.arguments import merge_settings, one_of, whole_number
from gymport.common.errors import UsageError

from ..base import CoreEnv
from . import render, rules
from .episodes import DataDir, Episodes, wanted_episode
from .layout import ACTION_MEANINGS, ACTIONS, COLLECT_STEPS, VARIANTS
from .observations import OBSERVATIONS, collect_space, observe_collect, observe_reach, reach_space

Info = dict[str, Any]


def checked_settings(variant: Any, observation: Any, unknown: Mapping[str, Any]) -> tuple[int, int]:
    """GridCollect's variant and kind of observation."""
    merge_settings(dict.fromkeys(("variant", "data_dir", "split", "observation")), unknown)
    kind = OBSERVATIONS.index(one_of("observation", observation, OBSERVATIONS))
    return whole_number("variant", variant, 0, VARIANTS - 1), kind


class _GridEnv(CoreEnv):
    def get_action_meanings(self) -> list[str]:
        return list(ACTION_MEANINGS)


class GridCollectEnv(_GridEnv):
    """Fetch items to the depot before they expire. See docs/grid.md."""

    def __init__(
        self,
        variant: int = 0,
        data_dir: DataDir = None,
        split: str = "training",
        observation: str = "original",
        render_mode: str | None = None,
        **unknown: Any,
    ) -> None:
        super().__init__(ACTIONS, render_mode)
        self.variant, self.observation_kind = checked_settings(variant, observation, unknown)
        self._episodes = Episodes(self.variant, data_dir, split, 1)
        self.episode_numbers = self._episodes.numbers
        self.observation_space = self._box = collect_space(self.observation_kind, self.variant)
        self._states = np.zeros(1, rules.COLLECT_STATE)
        self._states["variant"] = self.variant

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[np.ndarray, Info]:
        self._start_episode(seed)
        self._started = False  # Until the episode's file has been read.
        cursor = self._episodes.deal(0, self.np_random, seed is not None, wanted_episode(options))
        rules.start_collect(self._states[0], cursor, self._episodes.recorded, self.np_random)
        self._started = True
        self._show()
        return self.observe(), self._info()

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, Info]:
        state = self._states[0]
        reward = rules.act(state, self._checked_action(action))
        rules.admit_items(state, self._episodes.recorded, self.np_random)
        self._show()
        truncated = bool(state["step"] >= COLLECT_STEPS)
        return self.observe(), float(reward), False, truncated, self._info()

    def observe(self, dtype: type = np.float32) -> np.ndarray:
        observation: np.ndarray = np.empty(self._box.shape, dtype)
        observe_collect(self.observation_kind, self._states[0], observation.reshape(-1))
        return observation

    @property
    def state(self) -> np.void:
        """A copy of the state, with the fields of `rules.COLLECT_STATE`."""
        return self._states.copy()[0]

    def _info(self) -> Info:
        return {
            "delivered": int(self._states["delivered"][0]),
            "episode_number": int(self._episodes.playing[0]),
        }

    def _draw_frame(self) -> np.ndarray:
        return render.collect_frame(self._states[0])

    def _draw_text(self) -> str:
        return render.collect_text(self._states[0])


class GoalFunctions:
    """The goal-env methods, for one pair of goals or for batches with any leading shape."""

    def compute_reward(self, achieved_goal: Any, desired_goal: Any, info: Any = None) -> Any:
        return self.compute_terminated(achieved_goal, desired_goal) - 1.0

    def compute_terminated(self, achieved_goal: Any, desired_goal: Any, info: Any = None) -> Any:
        achieved, desired = np.asarray(achieved_goal, float), np.asarray(desired_goal, float)
        if not achieved.shape[-1:] == desired.shape[-1:] == (2,):
            raise UsageError(
                f"Goals are (row, column) pairs, not of shape {achieved.shape} and {desired.shape}."
            )
        return (abs(achieved - desired) < 0.5).all(axis=-1)

    def compute_truncated(self, achieved_goal: Any, desired_goal: Any, info: Any = None) -> Any:
        """Always false: only the time limit truncates."""
        return self.compute_terminated(achieved_goal, desired_goal) & False


class GridReachEnv(GoalFunctions, _GridEnv):
    """Walk around the walls to a goal. See docs/grid.md."""

    def __init__(self, render_mode: str | None = None, **unknown: Any) -> None:
        super().__init__(ACTIONS, render_mode)
        merge_settings({}, unknown)
        self.observation_space = self._parts = reach_space()
        self._states = np.zeros(1, rules.REACH_STATE)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Info, Info]:
        merge_settings({}, options)
        self._start_episode(seed)
        rules.start_reach(self._states[0], self.np_random)
        self._show()
        return self._observe(), {"is_success": False}

    def step(self, action: Any) -> tuple[Info, float, bool, bool, Info]:
        arrived = bool(rules.walk(self._states[0], self._checked_action(action)))
        self._show()
        return self._observe(), arrived - 1.0, arrived, False, {"is_success": arrived}

    def _observe(self) -> dict[str, np.ndarray]:
        parts = {key: np.empty(box.shape or (), np.float32) for key, box in self._parts.items()}
        observe_reach(self._states[0], **parts)
        return parts

    def _draw_frame(self) -> np.ndarray:
        return render.reach_frame(self._states[0])

    def _draw_text(self) -> str:
        return render.reach_text(self._states[0])
