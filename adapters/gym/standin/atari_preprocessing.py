"""gym's `AtariPreprocessing`. Gymnasium's takes only Gymnasium envs."""

from typing import Any

import numpy as np

from .. import changes
from ..release import had
from .core import Wrapper, gives_info
from .observations import opencv
from .spaces import Box


class AtariPreprocessing(Wrapper):
    def __init__(
        self,
        env: Any,
        noop_max: int = 30,
        frame_skip: int = 4,
        screen_size: int = 84,
        terminal_on_life_loss: bool = False,
        grayscale_obs: bool = True,
        grayscale_newaxis: bool = False,
        scale_obs: bool = False,
        new_step_api: bool = False,
    ) -> None:
        super().__init__(env, new_step_api)
        game = env.unwrapped
        own_skips = [getattr(game, name, None) for name in ("frameskip", "_frameskip")]
        if frame_skip > 1 and 1 not in own_skips and "NoFrameskip" not in env.spec.id:
            raise ValueError(f"{env} skips frames itself. Use a NoFrameskip id, or frame_skip=1.")
        self.noop_max, self.frame_skip, self.screen_size = noop_max, frame_skip, screen_size
        self.terminal_on_life_loss, self.scale_obs = terminal_on_life_loss, scale_obs
        self.grayscale_obs, self.grayscale_newaxis = grayscale_obs, grayscale_newaxis
        self.lives, self.game_over = 0, False
        screen = env.observation_space.shape[: 2 if grayscale_obs else 3]
        self.obs_buffer = np.zeros((2, *screen), np.uint8)  # The last screen, and the one before.
        channels = (3,) if not grayscale_obs else (1,) if grayscale_newaxis else ()
        high, dtype = (1, np.float32) if scale_obs else (255, np.uint8)
        self.observation_space = Box(0, high, (screen_size, screen_size, *channels), dtype)

    @property
    def ale(self) -> Any:
        return self.env.unwrapped.ale

    def reset(self, **kwargs: Any) -> Any:
        info = self._reset_game(kwargs)
        random = self.env.unwrapped.np_random
        draw = getattr(random, "integers", None) or random.randint
        for _ in range(draw(1, self.noop_max + 1) if self.noop_max else 0):
            _, _, *ends, step_info = self.env.step(0)
            info = self._reset_game(kwargs) if any(ends) else {**info, **step_info}
        meanings = self.unwrapped.get_action_meanings() if had(changes.FIRE_AT_RESET) else []
        if len(meanings) >= 3 and meanings[1] == "FIRE":
            self.env.step(1)
            self.env.step(2)
        self.lives = self.ale.lives()
        self._read_screen(0)
        self.obs_buffer[1] = 0
        return (self._small_screen(), info) if gives_info(kwargs) else self._small_screen()

    def _reset_game(self, kwargs: dict[str, Any]) -> dict[str, Any]:
        result = self.env.reset(**kwargs)
        return result[1] if gives_info(kwargs) else {}

    def step(self, action: Any) -> Any:
        total = 0.0
        for frames_left in reversed(range(self.frame_skip)):
            _, reward, ended, *truncated, info = super().step(action)
            total += reward
            self.game_over = ended
            if self.terminal_on_life_loss:
                before, self.lives = self.lives, self.ale.lives()
                ended = ended or self.lives < before
            if ended or any(truncated):
                break
            if frames_left < len(self.obs_buffer):
                self._read_screen(1 - frames_left if had(changes.SCREENS_SWAPPED) else frames_left)
        return self._small_screen(), total, ended, *truncated, info

    def _read_screen(self, age: int) -> None:
        read = self.ale.getScreenGrayscale if self.grayscale_obs else self._read_colours
        read(self.obs_buffer[age])

    @property
    def _read_colours(self) -> Any:
        return getattr(self.ale, "getScreenRGB2", self.ale.getScreenRGB)

    def _small_screen(self) -> np.ndarray:
        cv2 = opencv()
        if self.frame_skip > 1:  # Games draw some sprites only on every other frame.
            self.obs_buffer[0] = self.obs_buffer.max(axis=0)
        size = self.screen_size, self.screen_size
        small = cv2.resize(self.obs_buffer[0], size, interpolation=cv2.INTER_AREA)
        small = small.reshape(self.observation_space.shape)
        return small.astype(np.float32) / 255 if self.scale_obs else small
