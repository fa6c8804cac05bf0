"""stable-retro's env as a console. Importing this module imports stable-retro."""

import functools
import gzip
import os
import zlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from gymport.envs.errors import UsageError
from gymport.envs.settings import one_of

from ..console import Console, Outcome, checked_action
from ..discretizer import filter_drops
from .library import check_state, find_json, find_rom, import_retro
from .scenario import WatchedData

if TYPE_CHECKING:
    from ..games import Game

retro = import_retro()
RetroEnv: Any = retro.RetroEnv


@functools.cache
def _button_mask(bits: int, buttons: int) -> np.ndarray:
    return np.array([bits >> place & 1 for place in range(buttons)], np.uint8)


class Emulator(Console, RetroEnv):
    """A `RetroEnv` with the same frames, rewards and ends, and less work in each step."""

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

    def close(self) -> None:
        self.stop_record()  # A movie is written only when it is stopped.
        RetroEnv.close(self)
        Console.close(self)
        self._frames = None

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
        for player, mask in enumerate(decoded):
            self.em.set_button_mask(mask, player)
        if self.movie:
            for player, mask in enumerate(decoded):
                for button, held in enumerate(mask):
                    self.movie.set_key(button, held, player)
            self.movie.step()
        self.em.step()
        data = self.data
        data.evaluate_frame()
        rewards = [data.current_reward(player) for player in range(self.players)]
        return rewards, bool(data.is_done()), False, data.lookup_all()

    def _draw(self) -> np.ndarray:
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
