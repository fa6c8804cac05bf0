"""stable-retro's env as a console. Importing this module imports stable-retro."""

import errno
import functools
import gzip
import os
import zipfile
import zlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from gymport.common.arguments import one_of
from gymport.common.errors import UsageError, WriteFailed
from gymport.common.files import writing_to

from ..console import Console, Outcome, checked_action
from ..discretizer import filter_drops
from .library import check_state, find_json, find_rom, import_retro
from .scenario import WatchedData

if TYPE_CHECKING:
    from ..games import Game

retro = import_retro()
RetroEnv: Any = retro.RetroEnv
_DIGITS = bytes.maketrans(b"\0\1", b"01")


@functools.cache
def _button_mask(bits: int, buttons: int) -> np.ndarray:
    return np.array([bits >> place & 1 for place in range(buttons)], np.uint8)


class Emulator(Console, RetroEnv):
    """A `RetroEnv` with the same frames, rewards and ends, and less work in each step."""

    get_screen = RetroEnv.get_screen
    movie: Any
    _movie_file: str | None = None

    def __init__(self, game: "Game") -> None:
        self._game = game
        inttype = game.settings["inttype"]
        name, _ = find_rom(game.name, inttype)
        check_state(name, game.state, inttype)
        find_json(name, game.settings.get("info") or "data", inttype)
        scenario_path = find_json(name, game.settings.get("scenario") or "scenario", inttype)
        for setting, kind in (("use_restricted_actions", "Actions"), ("obs_type", "Observations")):
            if setting in game.settings:
                one_of(setting, game.settings[setting], getattr(retro, kind))
        start = retro.State.DEFAULT if game.state is None else game.state
        try:
            RetroEnv.__init__(self, name, start, players=game.players, **game.settings)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise self._bad_state_file() from error
        except AssertionError as error:
            raise UsageError(f"{error}. Check that both are valid JSON.") from None
        try:
            fps = round(self.em.get_screen_rate())
            self._switch_on(fps, game.max_episode_steps, game.multi_rewards, game.render_mode)
            # stable-retro would ignore the refusal, and play on from wherever the game is.
            if self.initial_state is not None and not self.em.set_state(self.initial_state):
                raise self._bad_state_file()
        except UsageError:
            RetroEnv.close(self)
            raise
        if self.movie_path is not None:
            with writing_to(self.movie_path):
                os.makedirs(self.movie_path, exist_ok=True)
        self.keys = retro.get_system_info(self.system).get("keybinds", [None] * self.num_buttons)
        self.data.__class__ = WatchedData
        self.data.watch(scenario_path)

    def _bad_state_file(self) -> UsageError:
        return UsageError(
            f"The state {self.statename!r} is damaged, or is not one of {self.gamename}. "
            "A state file is the gzipped result of em.get_state()."
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return self._game.reduce(self)

    def variables(self) -> dict[str, Any]:
        return self.data.lookup_all()

    def vector(self) -> np.ndarray:
        """The variables of the game's `data.json` in order of name, or else all of its RAM."""
        # A script may add variables as it goes, which would change the length.
        now = self.data.lookup_all()
        names = sorted(now.keys() & self.data.list_variables().keys())
        values = [now[name] for name in names] if names else self.get_ram()
        return np.array(values, np.float32)

    def drops_buttons(self, pressed: Sequence[int]) -> bool:
        return filter_drops(self, pressed)

    def action_to_array(self, a: Any) -> list[np.ndarray]:
        return [mask.copy() for mask in self._decode(checked_action(a, self.action_space))]

    @property
    def ram(self) -> np.ndarray | None:
        """The current observation, if that is the RAM."""
        shows_ram = self._frames is not None and self._obs_type == retro.Observations.RAM
        return self.get_ram() if shows_ram else None

    @ram.setter
    def ram(self, value: Any) -> None:
        """stable-retro stores a copy here, which would go stale."""

    def record_movie(self, path: str) -> None:
        self._finish_movie()
        RetroEnv.record_movie(self, path)
        self._movie_file = path

    def stop_record(self) -> None:
        try:
            self._finish_movie()
        finally:
            RetroEnv.stop_record(self)

    def _finish_movie(self) -> None:
        """A movie is written only now, and stable-retro would not say if that failed."""
        movie, self.movie, path, self._movie_file = self.movie, None, self._movie_file, None
        if movie:
            movie.close()
            if path is not None and not zipfile.is_zipfile(path):
                cause = OSError(errno.EIO, "The disk is full, or the folder cannot be written")
                raise WriteFailed.at(path, cause)

    def close(self) -> None:
        try:
            self.stop_record()
        finally:
            RetroEnv.close(self)
            Console.close(self)
            self._frames = None

    def hold(self, action: Any, frames: int) -> tuple[list[list[float]], bool, bool]:
        """Play `frames` frames, or up to the episode's end, and draw none of them.

        It gives the players' rewards in each frame, and the two flags of the last.
        """
        played, limit = self._frames_played("step"), self.max_episode_steps
        if limit is not None:
            frames = max(1, min(frames, limit - played))
        rewards, terminated = self._run(self._decode_once(action), frames)
        self._frames, self._screen = played + len(rewards), None
        return rewards, terminated, limit is not None and self._frames >= limit

    def _decode_once(self, action: Any) -> Any:
        """The pipeline gives bytes, one for each button, which it has checked."""
        if not isinstance(action, bytes):
            return super()._decode_once(action)
        if self.players > 1:
            return self._decode(action)
        bits = int(action.translate(_DIGITS)[::-1], 2)
        is_filtered = self.use_restricted_actions is retro.Actions.FILTERED
        return [_button_mask(self.data.filter_action(bits) if is_filtered else bits, len(action))]

    def _decode(self, action: Any) -> list[np.ndarray]:
        kind = self.use_restricted_actions.name
        if kind == "DISCRETE":
            return RetroEnv.action_to_array(self, action)
        # stable-retro splits MULTI_DISCRETE by the number of buttons, and fails for two players.
        size = len(action) // self.players
        masks = []
        for start in range(0, len(action), size):
            bits = 0
            for place, entry in enumerate(action[start : start + size]):
                bits |= (
                    self.button_combos[place][entry] if kind == "MULTI_DISCRETE" else entry << place
                )
            bits = self.data.filter_action(bits) if kind == "FILTERED" else bits
            masks.append(_button_mask(bits, self.num_buttons))
        return masks

    def _restart(self, seed: int | None, options: dict[str, Any] | None) -> dict[str, Any]:
        if not hasattr(self, "em"):
            raise UsageError("This env is closed. Make a new one.")
        mode, self.render_mode = self.render_mode, "rgb_array"  # Console.reset shows the frame.
        RetroEnv.reset(self)
        self.render_mode = mode
        return {}

    def _advance(self, decoded: list[np.ndarray]) -> Outcome:
        (rewards,), terminated = self._run(decoded, 1)
        return rewards, terminated, False, self.data.lookup_all()

    def _run(self, masks: list[np.ndarray], frames: int) -> tuple[list[list[float]], bool]:
        emulator, data, players = self.em, self.data, range(self.players)
        for player in players:
            emulator.set_button_mask(masks[player], player)
        rewards, nothing = [], [0.0] * self.players
        for _ in range(frames):
            if self.movie:
                self._film(masks)
            emulator.step()
            if not data.evaluate_frame():
                rewards.append(nothing)
                continue
            rewards.append([*map(data.current_reward, players)])
            if data.is_done():
                return rewards, True
        return rewards, False

    def _film(self, masks: list[np.ndarray]) -> None:
        for player, mask in enumerate(masks):
            for button, held in enumerate(mask):
                self.movie.set_key(button, held, player)
        self.movie.step()

    def _draw(self) -> np.ndarray:
        if self.data.is_uncropped and self.system != "Arcade":
            return self.em.get_screen()
        picture = self.get_screen()
        # From 1.0 on, stable-retro turns the picture of an upright arcade cabinet.
        return self._apply_rotation(picture) if hasattr(self, "_apply_rotation") else picture

    def _observe(self) -> np.ndarray:
        return self.get_ram() if self._obs_type == retro.Observations.RAM else self.screen()

    def _save(self) -> bytes:
        return self.em.get_state()

    def _restore(self, payload: bytes) -> None:
        if not self.em.set_state(payload):
            raise UsageError(f"The emulator refuses this state: it is not one of {self.gamename}.")
        self.data.reset()
        self.data.update_ram()
