"""From a game's name to its console, in this process or in a worker."""

import contextlib
import dataclasses
import inspect
import os
from collections.abc import Callable
from typing import Any

import gymnasium

from gymport.common.arguments import one_of, whole_number
from gymport.common.errors import UsageError, unknown_name
from gymport.envs.registry import LISTINGS

from ..hook.loans import Hold, Loan, holding
from .console import MAX_PLAYERS, Console, SavedState
from .emulator import library
from .gamepad.env_console import EnvConsole, to_retro
from .gamepad.pictures import is_picture

GameName = str | Callable[..., Any]

_FOR_THE_PAD = (
    "buttons",
    "noop",
    "console",
    "mapping",
    "screen_size",
    "info",
    "use_restricted_actions",
    "obs_type",
)


@dataclasses.dataclass(frozen=True)
class Game:
    """All that it takes to open a console. It pickles, along with what the caller registered."""

    name: str
    state: Any
    players: int
    settings: dict[str, Any]
    max_episode_steps: int | None = None
    multi_rewards: bool = False
    render_mode: str = "rgb_array"
    emulated: bool = False
    custom_paths: list[str] = dataclasses.field(default_factory=list)
    source: Any = None  # A function that makes the env, or the spec of its id.

    @classmethod
    def find(cls, game: GameName, state: Any, players: int, settings: dict[str, Any]) -> "Game":
        players = whole_number("num_players", players, 1, MAX_PLAYERS)
        state = _start_state(state)
        if callable(game):
            name = getattr(game, "__name__", type(game).__name__)
            return cls(name, state, players, settings, source=game)
        if not isinstance(game, str):
            raise UsageError(f"game must be an id or a function that makes an env, not {game!r}.")
        settings = dict(settings)
        one_of("render_mode", settings.pop("render_mode", None) or "rgb_array", ["rgb_array"])
        if os.path.isfile(game) or not library.is_retro_game(game):
            if game.startswith("gymport.envs:"):  # Any other `Target` stays what it is.
                game = game.removeprefix("gymport.envs:")
            return cls(game, state, players, settings, source=gymnasium.registry.get(game))
        known = inspect.signature(library.import_retro().RetroEnv).parameters.keys()
        for setting in settings:
            if setting == "players" or setting not in known:
                raise unknown_name("setting", setting, ["num_players", *(known - {"players"})])
        settings = {
            name: os.path.expanduser(value) if isinstance(value, str | os.PathLike) else value
            for name, value in settings.items()
        }
        settings["inttype"] = library.fixed_integrations(settings.get("inttype"))
        library.find_rom(game, settings["inttype"])
        paths = library.custom_paths()
        return cls(game, state, players, settings, emulated=True, custom_paths=paths)

    def replace(self, **changes: Any) -> "Game":
        return dataclasses.replace(self, **changes)

    def open(self) -> Console:
        if self.emulated:
            return self._open_emulator()
        if self.source is not None:
            return self._open_env()
        with holding():
            console = self._open_env()
            if loan := Loan.of_all_held():
                console.imports = Hold(loan)
        return console

    def _open_emulator(self) -> Console:
        from .emulator.local import Emulator
        from .emulator.remote import RemoteConsole

        library.adopt_custom_paths(self.custom_paths)
        try:
            return Emulator(self)
        except RuntimeError as error:
            if "multiple emulator" not in str(error):
                raise
        return RemoteConsole(self)

    def _open_env(self) -> EnvConsole:
        settings = dict(self.settings)
        settings.pop("inttype", None)  # Scripts pass it whatever the game.
        folder = settings.pop("record", False)
        pad = {key: settings.pop(key) for key in _FOR_THE_PAD if key in settings}
        try:
            env = self._make_env(settings, "rgb_array")
        except UsageError as refusal:
            env = self._make_env_of_pixels(settings, refusal)
        try:
            console = to_retro(
                env,
                max_episode_steps=self.max_episode_steps,
                multi_rewards=self.multi_rewards,
                render_mode=self.render_mode,
                **pad,
            )
            if console.players != self.players:
                raise UsageError(f"{self.name} needs num_players={console.players}.")
        except UsageError:
            env.close()
            raise
        if not callable(self.source):
            console.gamename = str(self.name)
        if isinstance(self.state, str):
            console.load_state(self.state)
        if folder is not False:
            console.auto_record("." if folder is True else folder)
        return console

    def _make_env_of_pixels(self, settings: dict[str, Any], refusal: UsageError) -> Any:
        """An env that cannot draw will do if it observes pictures."""
        env = self._make_env(settings, None)
        if not is_picture(env.observation_space):
            env.close()
            raise refusal
        return env

    def _make_env(self, settings: dict[str, Any], render_mode: str | None) -> Any:
        if callable(self.source):
            return self.source(**settings)
        if self.players > 1 and self.name in LISTINGS and self.name.startswith("Platoon"):
            from ..pettingzoo import platoon

            return platoon.parallel_env(self.name, render_mode="rgb_array", **settings)
        from ..makers import explaining_settings, make_env_or_game

        if self.source is None:
            return make_env_or_game(self.name, settings, render_mode=render_mode)
        with explaining_settings(self.name, settings):
            mode: Any = {"render_mode": render_mode} if render_mode else {}
            return gymnasium.make(self.source, **mode, **settings)

    def reduce(self, console: Console) -> tuple[Any, ...]:
        """How an emulator pickles. stable-retro's way fails, or silently starts the game again."""
        game = self.replace(
            max_episode_steps=console.max_episode_steps, multi_rewards=console.multi_rewards
        )
        return _reopen, (game, None if console._frames is None else console.get_state())


def _start_state(state: Any) -> Any:
    """None for the default. stable-retro finds a file of the user's only by its full path."""
    if isinstance(state, (str, os.PathLike)):
        name = os.path.expanduser(state)
        is_file = name.endswith(".state") and os.path.isfile(name)
        return os.path.abspath(name) if is_file else name or None
    if state is not None and getattr(state, "name", None) not in ("DEFAULT", "NONE"):
        raise UsageError(f"state must be the name or the file of a state, or None, not {state!r}.")
    return state if state is not None and state.name == "NONE" else None


def _reopen(game: Game, state: SavedState | None) -> Console:
    console = game.open()
    if state is not None:
        console.reset()
        console.set_state(state)
    return console


def make_retro(
    *,
    game: GameName,
    state: Any = None,
    num_players: int = 1,
    max_episode_steps: int | None = 4500,
    **kwargs: Any,
) -> Console:
    """One console: a stable-retro game, or an env id on a gamepad.

    `max_episode_steps` counts frames. `multi_rewards=True` gives one reward for each player, and
    `render_mode="human"` opens a window. Other keywords go to stable-retro or to the env.
    """
    own = {key: kwargs.pop(key) for key in ("multi_rewards", "render_mode") if key in kwargs}
    found = Game.find(game, state, num_players, kwargs)
    return found.replace(max_episode_steps=max_episode_steps, **own).open()


def button_names(game: Game) -> list[Any]:
    """The buttons of one pad. It starts no emulator."""
    if game.emulated:
        retro = library.import_retro()
        _, rom = library.find_rom(game.name, game.settings["inttype"])
        return list(retro.get_system_info(retro.get_romfile_system(rom))["buttons"])
    with contextlib.closing(game.open()) as console:
        return console.buttons
