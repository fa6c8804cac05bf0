"""The wrappers of the pipeline. They need neither SB3 nor torch."""

import copy
import functools
import operator
import time
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np

from gymport.common.errors import UsageError

from ..console import Console
from ..frameskip import PadWrapper, StochasticFrameSkip, can_skip_rendering
from ..registry import Reward
from .views import StackedFrames, View

Step = tuple[Any, Any, bool, bool, dict[str, Any]]


def first_player(reward: Any) -> float:
    return float(reward[0] if isinstance(reward, list) else reward)


def _sign(reward: float) -> float:
    return 1.0 if reward > 0 else -1.0 if reward < 0 else float(reward)


class FrameStage(PadWrapper):
    """A wrapper inside the skip, which passes `want_render` on. `blind` never asks for pixels."""

    supports_want_render = True

    def __init__(self, env: gymnasium.Env, blind: bool = False) -> None:
        super().__init__(env)
        self._can_skip = can_skip_rendering(env)
        self.blind = blind

    def step(self, action: Any, want_render: bool = True) -> Step:
        if self._can_skip and (self.blind or not want_render):
            return self.env.step(action, want_render=False)  # type: ignore[call-arg]
        return self.env.step(action)


class CustomReward(FrameStage):
    """Replaces each frame's reward with `function(variables before, variables after)`."""

    def __init__(self, console: Console, function: Reward) -> None:
        super().__init__(console)
        self._console = console
        self._function = function

    def step(self, action: Any, want_render: bool = True) -> Step:
        before = self._console.variables()
        observation, _, terminated, truncated, info = super().step(action, want_render)
        given = self._function(before, self._console.variables())
        rewards = np.asarray(given, float)
        if rewards.shape not in ((), (self.players,)) or not np.isfinite(rewards).all():
            raise UsageError(
                f"A reward function must return a number, or one for each player, not {given!r}."
            )
        each = np.broadcast_to(rewards, self.players).tolist()
        return observation, each if self.players > 1 else each[0], terminated, truncated, info


class EpisodeStatistics(FrameStage):
    """What SB3's `Monitor` reports: the first player's unclipped return, and the frames played."""

    def __init__(self, env: gymnasium.Env, blind: bool, t_start: float) -> None:
        super().__init__(env, blind)
        self._t_start = t_start
        self._rewards: list[float] = []
        self._episodes: list[tuple[float, int, float]] = []
        self._total_steps = 0

    def reset(self, **arguments: Any) -> tuple[Any, dict[str, Any]]:
        self._rewards = []
        return self.env.reset(**arguments)

    def step(self, action: Any, want_render: bool = True) -> Step:
        outcome = _, reward, terminated, truncated, info = super().step(action, want_render)
        self.count([first_player(reward)], terminated or truncated, info)
        return outcome

    def count(self, rewards: Sequence[float], ended: bool, info: dict[str, Any]) -> None:
        """Add some frames to the episode. If that has ended, its figures go into `info`."""
        self._rewards += rewards
        self._total_steps += len(rewards)
        if ended:
            total, frames = sum(self._rewards), len(self._rewards)
            seconds = time.time() - self._t_start
            self._episodes.append((total, frames, seconds))
            info["episode"] = {"r": round(total, 6), "l": frames, "t": round(seconds, 6)}

    def get_total_steps(self) -> int:
        return self._total_steps

    def get_episode_rewards(self) -> list[float]:
        return [total for total, _, _ in self._episodes]

    def get_episode_lengths(self) -> list[int]:
        return [frames for _, frames, _ in self._episodes]

    def get_episode_times(self) -> list[float]:
        return [seconds for _, _, seconds in self._episodes]


class EmulatorSkip(StochasticFrameSkip):
    """The same skip, for an emulator with no stage but the statistics inside it.

    It plays all frames in one call. Each frame pushes Python out of the processor's caches, so the
    calls between two frames cost several times what they would elsewhere.
    """

    env: EpisodeStatistics

    def step(self, ac: Any, want_render: bool = True) -> Step:
        emulator: Any = self.env.env
        frames, terminated, truncated = [], False, False
        if self._draw_delay():
            frames, terminated, truncated = emulator.hold(self.curac, 1)
        if len(frames) < self.n and not (terminated or truncated):
            self.curac = ac if isinstance(ac, bytes) else copy.copy(ac)
            rest, terminated, truncated = emulator.hold(ac, self.n - len(frames))
            frames += rest
        info = emulator.variables()
        by_player = [*zip(*frames, strict=True)]
        self.env.count(by_player[0], terminated or truncated, info)
        totals = [functools.reduce(operator.add, rewards) for rewards in by_player]
        screen = None if self.env.blind else emulator._observe()
        return screen, totals if len(totals) > 1 else totals[0], terminated, truncated, info


class PolicyView(PadWrapper):
    """Shows a view in place of the screen, and clips each player's reward to its sign."""

    def __init__(self, env: gymnasium.Env, view: View | None, clip_rewards: bool) -> None:
        super().__init__(env)
        self._view = view
        self._clip_rewards = clip_rewards
        self._is_shared = False
        if view is not None:
            self.observation_space = view.space

    def draw_into(self, array: np.ndarray) -> None:
        """Keep a stack of frames in this array, which each step then returns without a copy."""
        if isinstance(self._view, StackedFrames):
            self._view.keep_in(array)
            self._is_shared = True

    def reset(self, **arguments: Any) -> tuple[Any, dict[str, Any]]:
        screen, info = self.env.reset(**arguments)
        return screen if self._view is None else self._view.start(screen).copy(), info

    def step(self, action: Any) -> Step:
        reward: Any
        screen, reward, terminated, truncated, info = self.env.step(action)
        observation = screen if self._view is None else self._view.observe(screen)
        if self._view is not None and not self._is_shared:
            observation = observation.copy()
        if self._clip_rewards:
            reward = [*map(_sign, reward)] if isinstance(reward, list) else _sign(reward)
        return observation, reward, terminated, truncated, info
