"""`retro.make` under `gymport run`: any env on a console's pad, or one game in place of another."""

import re
from typing import Any

import gymnasium

from gymport.common.errors import UsageError

from ...hook import settings
from ...retro.console import Console
from ...retro.emulator import library
from ...retro.gamepad.layouts import SCREENS
from ...retro.gamepad.variables import ExtraInfo
from ...retro.games import make_retro
from ...retro.ids import plain_id

_ARGUMENTS = "scenario info use_restricted_actions record players inttype obs_type render_mode"


def chosen_game(named: Any) -> Any:
    """The game that is played where the script names this one."""
    game = settings.current.retro_swap.get("game", named)
    return game if isinstance(named, str) and plain_id(game) != plain_id(named) else named


def is_other_env(game: Any) -> bool:
    """Whether this is an env's id, `file.py:Name` or `module:Name`."""
    if not isinstance(game, str) or library.is_retro_game(game):
        return False
    return game in gymnasium.registry or re.search(r":|-v\d+$|\.py$", game) is not None


def open_other_env(named: Any, state: Any = None, *args: Any, **given: Any) -> Console:
    """The env of one's own that stands for a game. It takes `RetroEnv`'s arguments."""
    given |= dict(zip(_ARGUMENTS.split(), args, strict=False))
    swap, system = settings.current.retro_swap, _system_of(named)
    for name in "scenario", "info":
        if not isinstance(given.get(name), dict):
            given.pop(name, None)  # The env has its own rewards and variables.
    pad = {"console": system or "auto", "screen_size": "console" if system else None}
    pad |= {key: value for key, value in swap.items() if key != "game"}
    return make_retro(
        game=chosen_game(named),
        state=state,
        num_players=given.pop("players", 1),
        max_episode_steps=None,
        **pad | given,
    )


def _system_of(game: Any) -> str | None:
    is_game = isinstance(game, str) and library.is_retro_game(game)
    system = plain_id(game).rpartition("-")[2] if is_game else None
    return system if system in SCREENS else None


def emulator_arguments(named: str, state: Any, args: Any, given: dict[str, Any]) -> Any:
    """The game, the state and the keywords for `RetroEnv`, less what only the named game had."""
    given = given | dict(zip(_ARGUMENTS.split(), args, strict=False))
    game = chosen_game(named)
    if game == named:
        return game, state, given
    if is_other_env(game):
        raise UsageError(
            f"This script derives a class from RetroEnv, which needs an emulator, so {game} cannot "
            "take its place. Name an emulated game."
        )
    retro = library.import_retro()
    given["inttype"] = retro.data.Integrations.ALL
    game, _ = library.find_rom(game, given["inttype"])

    def has(name: Any, suffix: str) -> bool:
        file = f"{name.removesuffix(suffix)}{suffix}"
        return "/" not in name and bool(retro.data.get_file_path(game, file, given["inttype"]))

    for key in "scenario", "info":
        if given.get(key) and not has(given[key], ".json"):
            del given[key]
    if isinstance(state, str) and not has(state, ".state"):
        state = retro.State.DEFAULT
    return game, state, given


def add_info(emulator: Any) -> None:
    """Give an emulator's steps the keys of `--info`."""
    keys = settings.current.retro_swap.get("info")
    if keys and "compute_step" not in vars(emulator):
        extra, compute = ExtraInfo(keys), emulator.compute_step

        def compute_step() -> tuple[Any, Any, dict[str, Any]]:
            reward, done, info = compute()
            return reward, done, info | extra.values({**info, "reward": reward, "env": emulator})

        emulator.compute_step = compute_step
