"""Retro pipelines: stable-retro games and envs on a gamepad, for SB3 and PettingZoo.

Each part is imported when it is first used, and so are stable-retro, SB3, OpenCV and pygame.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .console import Console, SavedState
    from .discretizer import ButtonDiscretizer
    from .display.layouts import PlayerPanel, Scene, draw_single, draw_versus
    from .display.playing import play
    from .emulator.library import is_retro_game
    from .factories import (
        get_button_names,
        init_env,
        init_play_env,
        make_parallel_env,
        make_vec_env,
    )
    from .frameskip import StochasticFrameSkip
    from .gamepad.env_console import to_retro
    from .games import make_retro
    from .registry import register_game
    from .workers import WorkerError

_HOMES = {
    "ButtonDiscretizer": ".discretizer",
    "Console": ".console",
    "PlayerPanel": ".display.layouts",
    "SavedState": ".console",
    "Scene": ".display.layouts",
    "StochasticFrameSkip": ".frameskip",
    "WorkerError": ".workers",
    "draw_single": ".display.layouts",
    "draw_versus": ".display.layouts",
    "get_button_names": ".factories",
    "init_env": ".factories",
    "init_play_env": ".factories",
    "is_retro_game": ".emulator.library",
    "make_parallel_env": ".factories",
    "make_retro": ".games",
    "make_vec_env": ".factories",
    "play": ".display.playing",
    "register_game": ".registry",
    "to_retro": ".gamepad.env_console",
}

__all__ = [
    "ButtonDiscretizer",
    "Console",
    "PlayerPanel",
    "SavedState",
    "Scene",
    "StochasticFrameSkip",
    "WorkerError",
    "draw_single",
    "draw_versus",
    "get_button_names",
    "init_env",
    "init_play_env",
    "is_retro_game",
    "make_parallel_env",
    "make_retro",
    "make_vec_env",
    "play",
    "register_game",
    "to_retro",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name], __name__), name)
