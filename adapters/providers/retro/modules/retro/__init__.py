"""gym-retro 0.8, on stable-retro's emulator."""

from typing import Any

from gymport.adapters.providers.retro import swap
from gymport.adapters.providers.retro.living import stable_retro
from gymport.adapters.retro.emulator import library

# On 0.9.5 the emulator's classes name these modules, where pickle has to find them.
from . import _retro, data, enums  # noqa: F401
from .retro_env import RetroEnv

__all__ = [
    "Actions",
    "Movie",
    "Observations",
    "RetroEmulator",
    "RetroEnv",
    "State",
    "get_core_path",
    "get_romfile_system",
    "get_system_info",
    "make",
]
__version__ = "0.8.0"

_stable = stable_retro()

Actions = _stable.Actions
Movie = _stable.Movie
Observations = _stable.Observations
RetroEmulator = _stable.RetroEmulator
State = _stable.State
ROOT_DIR = _stable.ROOT_DIR
core_path = _stable.core_path
get_core_path = _stable.get_core_path
get_romfile_system = _stable.get_romfile_system
get_system_info = _stable.get_system_info

# The names of gym-retro 0.5, which the scripts of the contest use.
ACTIONS_ALL, ACTIONS_FILTERED = Actions.ALL, Actions.FILTERED
ACTIONS_DISCRETE, ACTIONS_MULTI_DISCRETE = Actions.DISCRETE, Actions.MULTI_DISCRETE
STATE_DEFAULT, STATE_NONE = State.DEFAULT, State.NONE
list_games, list_states = data.list_games, _stable.data.list_states


def make(
    game: str,
    state: Any = State.DEFAULT,
    inttype: Any = _stable.data.Integrations.DEFAULT,
    **kwargs: Any,
) -> Any:
    """An emulated game, or any other env on a gamepad, with the API of gym 0.21."""
    inttype = library.fixed_integrations(inttype)
    if swap.chosen_game(game) == game and not swap.is_other_env(game):
        library.find_rom(game, inttype)
    return RetroEnv(game, state, inttype=inttype, **kwargs)
