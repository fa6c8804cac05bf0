"""`retro.make` for an env that is no emulated game, so that a script can be pointed at one."""

import re
from typing import Any

import gymnasium

from gymport.envs.errors import UsageError

from ..console import Console
from ..emulator.library import is_retro_game
from ..games import make_retro

# Scripts pass these whatever the game. Any other value asks for what only an emulator has.
_WITHOUT_EFFECT = {
    "scenario": (None, "scenario"),
    "info": (None, "data"),
    "record": (None, False),
    "obs_type": ("IMAGE",),
}


def is_other_env(game: Any) -> bool:
    """Whether this is an env's id, `file.py:Name` or `module:Name`."""
    if not isinstance(game, str) or is_retro_game(game):
        return False
    return game in gymnasium.registry or re.search(r":|-v\d+$", game) is not None


def open_other_env(
    game: str, state: Any = None, inttype: Any = None, *, players: int = 1, **settings: Any
) -> Console:
    for name in _WITHOUT_EFFECT.keys() & settings.keys():
        value = settings.pop(name)
        if getattr(value, "name", value) not in _WITHOUT_EFFECT[name]:
            raise UsageError(f"{game} is no emulated game, so it takes no {name}={value!r}.")
    return make_retro(
        game=game, state=state, num_players=players, max_episode_steps=None, **settings
    )
