"""The face that every game shows to a pipeline, be it an emulator or an env on a gamepad."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded

from gymport.common.arguments import one_of, whole_number
from gymport.common.errors import UsageError
from gymport.envs.window import Window

MAX_PLAYERS = 2
MAX_CACHED_ACTIONS = 8192

Outcome = tuple[Sequence[float], bool, bool, dict[str, Any]]


def checked_action(action: Any, space: gymnasium.Space) -> Any:
    """The action as an int or a list of ints, if it lies in a pad's space. SB3 gives floats.

    A fraction on a button is cut off, as stable-retro does. Plain Python is used, because NumPy
    is many times slower on a dozen numbers.
    """
    try:
        given = np.asarray(action).tolist()
        if isinstance(space, spaces.MultiBinary):
            held = [*map(math.trunc, given)]
            if len(held) == space.n and set(held) <= {0, 1}:
                return held
        elif isinstance(space, spaces.MultiDiscrete):
            if all(one in range(n) for one, n in zip(given, space.nvec.tolist(), strict=True)):
                return [*map(int, given)]
        elif isinstance(space, spaces.Discrete) and given in range(space.n):
            return int(given)
    except (TypeError, ValueError, OverflowError):
        pass
    if isinstance(space, spaces.MultiBinary):
        wanted = "a flat list with a 0 or 1 for each button of each player"
    elif isinstance(space, spaces.MultiDiscrete):
        wanted = "a list of whole numbers, each below its limit"
    else:
        wanted = "one whole number in that range"
    raise UsageError(f"Action {' '.join(repr(action).split())} is outside {space}: give {wanted}.")


@dataclasses.dataclass(frozen=True, eq=False)
class SavedState:
    """A moment of a game, from `get_state`. It is for use in the run that made it."""

    game: str
    frames: int
    screen: np.ndarray = dataclasses.field(repr=False)
    payload: Any = dataclasses.field(repr=False)


class Console(gymnasium.Env):
    """Pixels out, named buttons in. A subclass supplies the game through the private methods."""

    supports_want_render = True
    gamename: str
    buttons: list[Any]  # Names, with None at a place that the pad leaves empty.
    num_buttons: int
    keys: list[Any]  # The keyboard key of each button, or None.
    players: int
    _frames: int | None = None

    def _switch_on(
        self, fps: float, max_episode_steps: int | None, multi_rewards: bool, render_mode: str
    ) -> None:
        if max_episode_steps is not None:
            max_episode_steps = whole_number("max_episode_steps", max_episode_steps, 1, 10**12)
        self.max_episode_steps = max_episode_steps
        self.multi_rewards = multi_rewards
        modes = ["human", "rgb_array"]
        self.metadata = {"render_modes": modes, "render_fps": fps, "video.frames_per_second": fps}
        self.render_mode = one_of("render_mode", render_mode or "rgb_array", modes)
        self._window = Window(self.gamename, fps)
        self._frames = None
        self._screen: np.ndarray | None = None
        self._decoded: dict[tuple[Any, ...], Any] = {}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        seed = int(seed) if isinstance(seed, np.integer) else seed
        gymnasium.Env.reset(self, seed=seed)
        info = self._restart(seed, options)
        self._frames, self._screen = 0, None
        if self.render_mode == "human":
            self.render()
        return self._observe(), info

    def step(
        self, action: Any, want_render: bool = True
    ) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        """Play one frame. Without `want_render` the observation is None, unless it is the last."""
        frames = self._frames_played("step") + 1
        rewards, terminated, truncated, info = self._advance(self._decode_once(action))
        self._frames, self._screen = frames, None
        if self.max_episode_steps is not None and frames >= self.max_episode_steps:
            truncated = True
        if self.render_mode == "human":
            self.render()
        observation = self._observe() if want_render or terminated or truncated else None
        reward = list(rewards) if self.multi_rewards and self.players > 1 else rewards[0]
        return observation, reward, terminated, truncated, info

    def render(self) -> Any:
        if self.render_mode != "human":
            return self.screen()
        return self._window.show_if_possible(self.screen)

    def close(self) -> None:
        self._window.close()

    def screen(self) -> np.ndarray:
        """The current picture, which is drawn at most once a frame."""
        if self._screen is None:
            self._screen = self._draw()
        return self._screen

    @property
    def img(self) -> np.ndarray | None:
        """stable-retro's name for the current picture. It is None until the first reset."""
        return None if self._frames is None else self.screen()

    @img.setter
    def img(self, picture: np.ndarray | None) -> None:
        self._screen = picture

    def get_screen(self, player: int = 0, apply_rotation: bool = False) -> np.ndarray:
        """A copy of the current picture, which both players share."""
        return self.screen().copy()

    def get_state(self) -> SavedState:
        frames = self._frames_played("get_state")
        return SavedState(self.gamename, frames, self.screen().copy(), self._save())

    def set_state(self, state: SavedState) -> np.ndarray:
        """Go back to a saved moment, and return its observation."""
        if not isinstance(state, SavedState) or state.game != self.gamename:
            raise UsageError(f"That is no state of {self.gamename}. Give one from its get_state().")
        self._restore(state.payload)
        self._frames, self._screen = state.frames, state.screen.copy()
        return self._observe()

    def variables(self) -> dict[str, Any]:
        """The game's named variables, now."""
        raise NotImplementedError

    def vector(self) -> np.ndarray:
        """What an MLP policy sees, unless the game has a registered observation."""
        raise NotImplementedError

    def drops_buttons(self, pressed: Sequence[int]) -> bool:
        """Whether the game would ignore some of these buttons, given by index, held together."""
        raise NotImplementedError

    def _frames_played(self, call: str) -> int:
        if self._frames is None:
            raise ResetNeeded(f"Call reset() before {call}().")
        return self._frames

    def _decode_once(self, action: Any) -> Any:
        if not isinstance(action, np.ndarray):
            action = np.array(checked_action(action, self.action_space))
        key = (action.dtype, action.shape, action.tobytes())
        if key not in self._decoded:
            if len(self._decoded) >= MAX_CACHED_ACTIONS:
                self._decoded.clear()
            self._decoded[key] = self._decode(checked_action(action, self.action_space))
        return self._decoded[key]

    def _observe(self) -> np.ndarray:
        return self.screen()

    def _decode(self, action: Any) -> Any:
        """What `_advance` gets for a valid action. It is cached."""
        return action

    def _restart(self, seed: int | None, options: dict[str, Any] | None) -> dict[str, Any]:
        raise NotImplementedError

    def _advance(self, decoded: Any) -> Outcome:
        raise NotImplementedError

    def _draw(self) -> np.ndarray:
        raise NotImplementedError

    def _save(self) -> Any:
        raise NotImplementedError

    def _restore(self, payload: Any) -> None:
        raise NotImplementedError
