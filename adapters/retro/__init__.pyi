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
