"""Finds stable-retro, and the games, ROMs and states of whichever version is installed."""

import difflib
import importlib.util
import itertools
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import gymnasium

from gymport.common.errors import UsageError, require, unknown_name

from ...hook.old_module import OldModule
from ..ids import looks_like_game, plain_id, spellings


class MissingGameFile(UsageError, FileNotFoundError):
    """A ROM, state or scenario that is not there."""


def import_retro() -> ModuleType:
    """stable-retro, which is `retro` up to 0.9.5, and warns about that name in 1.0."""
    old = importlib.util.find_spec("stable_retro") is None and importlib.util.find_spec("retro")
    module = require("retro" if old else "stable_retro", "retro")
    # Where `retro` is the stand-in for gym-retro, that has moved 0.9.5 to the newer name.
    return sys.modules["stable_retro"] if isinstance(module, OldModule) else module


def _retro_is_loaded() -> bool:
    return "stable_retro" in sys.modules or "retro" in sys.modules


def is_retro_game(name: object) -> bool:
    """Whether this id means an emulated game. It imports nothing, and needs no stable-retro."""
    if not isinstance(name, str) or name in gymnasium.registry:
        return False
    if looks_like_game(name):
        return True
    # A custom integration may have any name, but only a program that imported retro can add one.
    return _retro_is_loaded() and _installed_id(name, import_retro().data.Integrations.ALL) != ""


def _installed_id(game: str, inttype: Any) -> str:
    data = import_retro().data
    for files in ([f"rom{extension}" for extension in data.EMU_EXTENSIONS], ["rom.sha"]):
        for spelling, file in itertools.product(spellings(game), files):
            if path := data.get_file_path(spelling, file, inttype):
                # Under `legacy_imports` every spelling is found, so the folder has to tell.
                folder = Path(path).parent.name
                return folder if folder in spellings(game) else spelling
    return ""


def find_rom(game: str, inttype: Any) -> tuple[str, str]:
    """The installed spelling of the id, and the path of the ROM."""
    retro = import_retro()
    installed = _installed_id(game, inttype)
    if not installed:
        similar = map(plain_id, _similar_games(game, inttype))
        raise MissingGameFile(str(unknown_name("game", game, similar)))
    try:
        return installed, retro.data.get_romfile_path(installed, inttype)
    except FileNotFoundError:
        raise MissingGameFile(
            f"The ROM of {game} is not installed. Import your own copy with: python -m "
            f"{retro.__name__}.import FOLDER (stable-retro 0.9.5 and 1.0.1 come with Airstriker)."
        ) from None


def _similar_games(game: str, inttype: Any) -> list[str]:
    # There are a thousand games: too many to list in a message.
    return difflib.get_close_matches(game, import_retro().data.list_games(inttype), 5, cutoff=0)


def check_state(game: str, state: Any, inttype: Any) -> None:
    data = import_retro().data
    if isinstance(state, str):
        file = state if state.endswith(".state") else f"{state}.state"
        if data.get_file_path(game, file, inttype) is None:
            known = ", ".join(data.list_states(game, inttype)) or "none"
            raise MissingGameFile(
                f"{game} has no state {state!r}. Its states: {known}. None starts from the default."
            )


def find_json(game: str, name: str, inttype: Any) -> str:
    """The path of a scenario or a list of variables. stable-retro would play on without it."""
    data = import_retro().data
    path = name if name.endswith(".json") else data.get_file_path(game, f"{name}.json", inttype)
    if path is None or not os.path.isfile(path):
        known = ", ".join(data.list_scenarios(game, inttype)) or "none"
        raise MissingGameFile(
            f"{game} has no file {name.removesuffix('.json')}.json. Its scenarios: {known}."
        )
    return path


def fixed_integrations(inttype: Any) -> Any:
    """The default follows `add_custom_integration`, which a worker has not called: spell it out."""
    data = import_retro().data
    if inttype is not None and inttype is not data.Integrations.DEFAULT:
        return inttype
    data.DefaultIntegrations._init()
    return data.DefaultIntegrations.DEFAULT


def custom_paths() -> list[str]:
    return list(getattr(import_retro().data.Integrations, "CUSTOM_PATHS", []))


def adopt_custom_paths(paths: list[str]) -> None:
    """Give a worker the folders that its parent has added."""
    for path in paths:
        if path not in custom_paths():
            import_retro().data.Integrations.add_custom_path(path)
