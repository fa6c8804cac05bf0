"""What every single core env shares: render modes, and checks on actions and call order."""

import operator
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from gymport.common.arguments import one_of
from gymport.common.errors import UsageError

from .window import Window


class CoreEnv(gymnasium.Env):
    """A subclass calls `_start_episode` first in `reset` and `_checked_action` first in `step`,
    and ends both with `_show`. It draws in `_draw_frame` and `_draw_text`."""

    metadata: dict[str, Any] = {"render_modes": ["human", "rgb_array", "ansi"], "render_fps": 4}
    action_space: gymnasium.spaces.Discrete

    def __init__(self, action_count: int, render_mode: str | None = None) -> None:
        self.render_mode = one_of(
            "render_mode", render_mode, [None, *self.metadata["render_modes"]]
        )
        self.action_space = gymnasium.spaces.Discrete(action_count)
        self._action_count = action_count
        self._started = False
        self._window = Window(type(self).__name__, self.metadata["render_fps"])

    def _start_episode(self, seed: int | None) -> None:
        super().reset(seed=int(seed) if isinstance(seed, np.integer) else seed)
        self._started = True

    def _require_reset(self, call: str) -> None:
        if not self._started:
            raise ResetNeeded(f"Call reset() before {call}().")

    def _checked_action(self, action: Any) -> int:
        if not self._started:
            self._require_reset("step")
        return checked_action(action, self._action_count)

    def _draw_frame(self) -> np.ndarray:
        raise NotImplementedError

    def _draw_text(self) -> str:
        raise NotImplementedError

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()

    def render(self) -> Any:
        if self.render_mode is None:
            gymnasium.logger.warn('Nothing is drawn: make the env with render_mode="rgb_array".')
            return None
        self._require_reset("render")
        if self.render_mode == "ansi":
            return self._draw_text()
        if self.render_mode == "human":
            return self._window.show_if_possible(self._draw_frame)
        return self._draw_frame()

    def close(self) -> None:
        self._window.close()


def checked_move(move: Any, space: gymnasium.Space | None) -> Any:
    """Moves in spaces other than `Discrete` are left to the game."""
    if isinstance(space, gymnasium.spaces.Discrete) and space.start == 0:
        return checked_action(move, int(space.n))
    return move


def checked_action(action: Any, count: int) -> int:
    """The action as an int, if it is in `Discrete(count)`."""
    try:
        index = operator.index(action)
    except TypeError:
        index = -1
    if not 0 <= index < count:
        raise UsageError(
            f"Action {action!r} is outside Discrete({count}): "
            f"give a whole number from 0 to {count - 1}."
        )
    return index
