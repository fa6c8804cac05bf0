"""gym's `AtariEnv` as it was on atari-py, and then in ale-py 0.7 and 0.8."""

from typing import Any

import numpy as np
from gymnasium.utils import EzPickle

from gymport.common.errors import unknown_name

from .. import changes, seeding
from ..drawing import old_metadata
from ..errors import UnsupportedMode
from ..release import had
from .emulator import emulator_for
from .rendering import SimpleImageViewer
from .spaces import Box, Discrete
from .tasks.base import Stock

__all__ = ["ACTION_MEANING", "AtariEnv", "to_ram"]

_MOVES = ("UP", "RIGHT", "LEFT", "DOWN", "UPRIGHT", "UPLEFT", "DOWNRIGHT", "DOWNLEFT")
#: The name of each of the console's 18 actions.
ACTION_MEANING = dict(enumerate(["NOOP", "FIRE", *_MOVES, *(f"{move}FIRE" for move in _MOVES)]))
_KEYS = {"UP": "w", "DOWN": "s", "LEFT": "a", "RIGHT": "d", "FIRE": " "}
_OBSERVERS = {
    "image": "getScreenRGB2",
    "rgb": "getScreenRGB2",
    "grayscale": "getScreenGrayscale",
    "ram": "getRAM",
}


def to_ram(ale: Any) -> Any:
    """The console's 128 bytes of memory."""
    return ale.getRAM()


class AtariEnv(Stock, EzPickle):
    """A game. A pair as `frameskip` is a range to draw from at each step, without its top."""

    metadata = old_metadata({"render_modes": ["human", "rgb_array"], "render_fps": 30})

    def __init__(
        self,
        game: str = "pong",
        mode: int | None = None,
        difficulty: int | None = None,
        obs_type: str = "ram",
        frameskip: int | tuple[int, int] = (2, 5),
        repeat_action_probability: float = 0.0,
        full_action_space: bool = False,
        max_num_frames_per_episode: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        settings = (frameskip, repeat_action_probability, full_action_space)
        later_settings = (max_num_frames_per_episode, render_mode)
        EzPickle.__init__(self, game, mode, difficulty, obs_type, *settings, *later_settings)
        if obs_type not in _OBSERVERS:
            raise unknown_name("obs_type", obs_type, _OBSERVERS)
        self.ale, self.game_path = emulator_for(game)
        self.game = self._game = game
        self.game_mode, self.game_difficulty = mode, difficulty
        self._obs_type, self.frameskip, self.render_mode = obs_type, frameskip, render_mode
        self.viewer: SimpleImageViewer | None = None
        self.ale.setFloat("repeat_action_probability", repeat_action_probability)
        self.ale.setInt("max_num_frames_per_episode", max_num_frames_per_episode or 0)
        self.seed()
        actions = self.ale.getLegalActionSet if full_action_space else self.ale.getMinimalActionSet
        self._action_set = np.array([getattr(action, "value", action) for action in actions()])
        self._n_actions = len(self._action_set)
        self.action_space = Discrete(self._n_actions)
        self.observation_space = Box(0, 255, AtariEnv._get_obs(self).shape, np.uint8)

    def _reseed(self, seed: Any) -> list[int]:
        if had(changes.HASHED_ATARI_SEED):
            (used,) = super()._reseed(seed)
            emulator_seed = seeding.hash_seed(used + 1) % 2**31
        else:
            seeds = np.random.SeedSequence(seed).generate_state(2)
            (used,), emulator_seed = super()._reseed(seeds[0]), int(seeds.view(np.int32)[1])
        self.ale.setInt("random_seed", emulator_seed)
        self.ale.loadROM(self.game_path)  # The emulator reads its seed only here.
        if self.game_mode is not None:
            self.ale.setMode(self.game_mode)
        if self.game_difficulty is not None:
            self.ale.setDifficulty(self.game_difficulty)
        return [used, emulator_seed]

    def _begin(self, options: Any) -> Any:
        self.ale.reset_game()
        self._show_if_human()
        return self._get_obs(), self._info()

    def step(self, a: Any) -> Any:
        action, frames, ale = self._action_set[a].item(), self.frameskip, self.ale
        if not isinstance(frames, int | np.integer):
            frames = self.np_random.randint(*frames)
        reward = 0.0
        for _ in range(frames):
            reward += ale.act(action)
        self._show_if_human()
        if self._is_on_atari_py:
            return self._results(self._get_obs(), reward, ale.game_over(), self._info())
        ends = ale.game_over(with_truncation=False), ale.game_truncated()
        return self._results(self._get_obs(), reward, ends[0], self._info(), ends[1])

    @property
    def _is_on_atari_py(self) -> bool:
        return hasattr(self.ale, "encodeState")

    def _info(self) -> dict[str, int]:
        """A program of unknown age may read the keys of either emulator."""
        lives = self.ale.lives()
        if self._is_on_atari_py:
            return {"ale.lives": lives}
        return {
            "ale.lives": lives,
            "lives": lives,
            "episode_frame_number": self.ale.getEpisodeFrameNumber(),
            "frame_number": self.ale.getFrameNumber(),
        }

    def _get_obs(self) -> Any:
        return getattr(self.ale, _OBSERVERS[self._obs_type])()

    def _get_image(self) -> Any:
        return self.ale.getScreenRGB2()

    def _get_ram(self) -> Any:
        return self.ale.getRAM()

    def render(self, mode: Any = None, close: bool = False) -> Any:
        mode = mode or self.render_mode or "human"
        if close:
            return AtariEnv.close(self)
        if mode == "rgb_array":
            return self._get_image()
        if mode != "human":
            raise UnsupportedMode(f"{self} has no render mode {mode!r}. Use human or rgb_array.")
        self.viewer = self.viewer or SimpleImageViewer()
        self.viewer.imshow(self._get_image())
        return self.viewer.isopen

    def close(self) -> None:
        if self.viewer is not None:
            self.viewer.close()
        self.viewer = None

    def get_action_meanings(self) -> list[str]:
        return [ACTION_MEANING[action] for action in self._action_set]

    def get_keys_to_action(self) -> dict[tuple[int, ...], int]:
        return {
            tuple(sorted(ord(key) for word, key in _KEYS.items() if word in meaning)): index
            for index, meaning in enumerate(self.get_action_meanings())
        }

    def clone_state(self, include_rng: bool = False) -> Any:
        state = self.ale.cloneSystemState() if include_rng else self.ale.cloneState()
        if not self._is_on_atari_py:
            return state
        encoded = self.ale.encodeState(state)
        self.ale.deleteState(state)
        return encoded

    def clone_full_state(self) -> Any:
        return self.clone_state(include_rng=True)

    def restore_state(self, state: Any) -> None:
        self._restore(self.ale.restoreState, state)

    def restore_full_state(self, state: Any) -> None:
        self._restore(self.ale.restoreSystemState, state)

    def _restore(self, restore: Any, state: Any) -> None:
        if not self._is_on_atari_py:
            return restore(state)
        decoded = self.ale.decodeState(state)
        restore(decoded)
        return self.ale.deleteState(decoded)
