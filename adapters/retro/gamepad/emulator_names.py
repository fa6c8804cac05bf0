"""The members of stable-retro's env that pipelines use, for an env on a gamepad."""

import re
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from gymport.common.notices import notice
from gymport.common.recording import AddFrame, record

from ..console import Console, checked_action

MAX_FILMED_PIXELS = 200_000_000


class LikeAnEmulator(Console):
    statename: str | None = None
    movie_path: Any = None
    movie_id = 0
    _film: AddFrame | None = None

    @property
    def data(self) -> Any:
        return SimpleNamespace(
            lookup_all=self.variables, lookup_value=lambda name: self.variables()[name]
        )

    @property
    def em(self) -> Any:
        return SimpleNamespace(
            get_state=self.get_state,
            set_state=self.set_state,
            get_screen=self.get_screen,
            get_screen_rate=lambda: self.metadata["render_fps"],
        )

    def load_state(self, statename: str, inttype: Any = None) -> None:
        self.statename = statename
        notice(f"{self.gamename} has no saved states, so every state is its own start.")

    def action_to_array(self, a: Any) -> list[np.ndarray]:
        held = self._held(checked_action(a, self.action_space))
        return [np.array([x >> i & 1 for i in range(self.num_buttons)], np.uint8) for x in held]

    def get_action_meaning(self, act: Any) -> list[Any]:
        names = [[self.buttons[i] for i in np.flatnonzero(x)] for x in self.action_to_array(act)]
        return names[0] if self.players == 1 else names

    def record_movie(self, path: str) -> None:
        """Only an emulator can replay a movie of buttons, so this films the screen into a GIF."""
        self._finish_movie()
        notice(f"{self.gamename} is no emulated game, so its movies are GIF files.")
        self._movie_file, self._movie, self._pixels = Path(path).with_suffix(".gif"), ExitStack(), 0

    def auto_record(self, path: Any = None) -> None:
        """Film each episode into this folder."""
        self.movie_path = path or "."

    def stop_record(self) -> None:
        self.movie_path = None
        self._finish_movie()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        start = super().reset(seed=seed, options=options)
        if self.movie_path is not None:
            name = re.sub(r"\W+", "-", Path(self.gamename).name)
            self.record_movie(str(Path(self.movie_path, f"{name}-{self.movie_id:06}.gif")))
            self.movie_id += 1
        return start

    def _finish_movie(self) -> None:
        vars(self).pop("_film", None)
        vars(self).pop("_movie", ExitStack()).close()

    def _film_frame(self) -> None:
        if "_movie" in vars(self) and self._pixels < MAX_FILMED_PIXELS:
            fps = self.metadata["render_fps"]
            self._film = self._film or self._movie.enter_context(record(self._movie_file, fps))
            self._film(self.screen())
            self._pixels += self.screen().size // 3

    def _held(self, action: Any) -> list[int]:
        """For each player, a bit for each button that is held."""
        raise NotImplementedError
