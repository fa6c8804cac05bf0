"""gym-retro's env. stable-retro's is the same class but for its API, so most methods are shared."""

import inspect
from pathlib import Path
from typing import Any

import numpy as np

from gymport.adapters.convert import to_gym
from gymport.adapters.gym import seeding
from gymport.adapters.gym.installed_gym import host_gym, to_gym_space
from gymport.adapters.gym.standin.rendering import SimpleImageViewer
from gymport.adapters.hook.settings import announce
from gymport.adapters.providers.retro import swap
from gymport.adapters.providers.retro.living import stable_retro
from gymport.adapters.retro.emulator import library
from gymport.common.errors import UsageError

__all__ = ["RetroEnv"]

_stable = stable_retro()
_Env: Any = host_gym().Env


def _with_stable_methods(cls: Any) -> Any:
    """Deriving from stable-retro's class would make this a Gymnasium env, in libraries' eyes.

    Wrapping it would pass over a subclass's `compute_step`, and a script's `env.initial_state =`.
    """
    for name, method in inspect.getmembers(_stable.RetroEnv, inspect.isfunction):
        if name in vars(_stable.RetroEnv) and name not in vars(cls):
            setattr(cls, name, method)
    return cls


@_with_stable_methods
class RetroEnv(_Env):
    metadata = {"render.modes": ["human", "rgb_array"], "video.frames_per_second": 60.0}

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        game = args[0] if args else kwargs.pop("game", None)
        if cls is RetroEnv and swap.is_other_env(swap.chosen_game(game)):
            console = swap.open_other_env(game, *args[1:], multi_rewards=True, **kwargs)
            console.render_mode = None  # So that a bare render() means a window, as it did.
            return to_gym(console)
        return super().__new__(cls)

    def __init__(
        self,
        game: str,
        state: Any = _stable.State.DEFAULT,
        scenario: str | None = None,
        info: str | None = None,
        use_restricted_actions: Any = _stable.Actions.FILTERED,
        record: Any = False,
        players: int = 1,
        inttype: Any = _stable.data.Integrations.STABLE,
        obs_type: Any = _stable.Observations.IMAGE,
        **unknown: Any,
    ) -> None:
        if unknown:
            raise UsageError(
                f"gym-retro takes no {', '.join(unknown)}. If this script is for stable-retro, "
                "give --gym-api 0.26."
            )
        arguments = scenario, info, use_restricted_actions, record, players, inttype, obs_type
        game, state, given = swap.emulator_arguments(game, state, arguments, {})
        inttype = given["inttype"] = library.fixed_integrations(given["inttype"])
        if state:
            library.check_state(game, state, inttype)
        if given.get("scenario") and not given["scenario"].endswith(".json"):
            _mention_if_missing(game, given["scenario"], inttype)
        _stable.RetroEnv.__init__(self, game, state, **given, render_mode=None)
        swap.add_info(self)
        self.multi_rewards = True
        self.action_space: Any = to_gym_space(self.action_space)
        self.observation_space: Any = to_gym_space(self.observation_space)
        self.seed()

    def seed(self, seed: int | None = None) -> list[int]:
        """The emulator draws nothing. The generator is for wrappers."""
        first = seeding.create_seed(seed)
        self.np_random = seeding.classic_random(first)
        return [first, seeding.hash_seed(first + 1) % 2**31]

    def reset(self) -> np.ndarray:
        if self.initial_state:
            self.em.set_state(self.initial_state)
        released = np.zeros(self.num_buttons, np.uint8)
        for player in range(self.players):
            self.em.set_button_mask(released, player)
        self.em.step()
        if self.movie_path is not None:
            self._start_next_movie()
        if self.movie:
            self.movie.step()
        self.data.reset()
        self.data.update_ram()
        return self._update_obs()

    def _start_next_movie(self) -> None:
        name = f"{self.gamename}-{Path(self.statename or 'None').stem}-{self.movie_id:06}.bk2"
        self.record_movie(str(Path(self.movie_path, name)))
        self.movie_id += 1

    def step(self, a: Any) -> tuple[np.ndarray, Any, bool, dict[str, Any]]:
        observation, reward, done, _, info = _stable.RetroEnv.step(self, a)
        return observation, reward, done, info

    def render(self, mode: str = "human", close: bool = False) -> Any:
        if close:
            return self._close_window()
        picture = self.get_screen() if self.img is None else self.img
        if mode == "human":
            self.viewer: Any = self.viewer or SimpleImageViewer()
            self.viewer.imshow(picture)
            return self.viewer.isopen
        return picture if mode == "rgb_array" else None

    def _close_window(self) -> None:
        if self.viewer is not None:
            self.viewer.close()
            self.viewer = None

    def close(self) -> None:
        if hasattr(self, "em"):
            self.stop_record()  # A movie is written only when it is stopped.
            self._close_window()
            del self.em


def _mention_if_missing(game: str, scenario: str, inttype: Any) -> None:
    if _stable.data.get_file_path(game, f"{scenario}.json", inttype) is None:
        announce(
            "retro scenario",
            f"{game} has no scenario {scenario!r}. As under gym-retro, it then gives no reward "
            "and never ends.",
        )
