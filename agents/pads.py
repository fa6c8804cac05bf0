"""Lets a policy hold the pad of a console outside a display, so that it can be measured."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gymport.common.errors import UsageError

from .lookup import find_policy


def make_console(game: str, settings: Mapping[str, Any]) -> Any:
    """The console on which `gymport play` shows a retro game, or an env on a gamepad."""
    from gymport.adapters.retro import make_retro

    arguments: dict[str, Any] = {"max_episode_steps": None, **settings}
    return make_retro(game=game, **arguments)


class PadHolder:
    """Presses the buttons that the named policy presses in `gymport play`, frame by frame."""

    def __init__(self, name: str, console: Any) -> None:
        from gymport.adapters.retro.display.controllers import make_controller

        if name == "keyboard" or console.players > 1:
            raise UsageError("Only one player, without the keyboard, can be measured on a pad.")
        self._controller = make_controller(name, console, 0, find_policy)
        self._frame = 0

    def reset(self, seed: int | None = None) -> None:
        self._controller.start_episode(seed)
        self._frame = 0

    def __call__(self, observation: Any) -> np.ndarray:
        if self._frame % self._controller.frame_skip == 0:
            self._held = np.asarray(self._controller.choose()[0], np.int8)
        self._frame += 1
        return self._held
