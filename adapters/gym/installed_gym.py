"""Finds the gym whose classes old code expects: the installed one, or else the stand-in."""

import importlib
import importlib.util
import sys
from types import SimpleNamespace
from typing import Any

import gymnasium

from .spaces import rebuilt_for_gym


def host_gym() -> Any:
    if "gym" in sys.modules or importlib.util.find_spec("gym") is not None:
        gym = importlib.import_module("gym")
        if hasattr(gym, "Env"):  # Any folder named gym imports, as an empty package.
            importlib.import_module("gym.spaces")
            return gym
    from .standin import core, spaces

    return SimpleNamespace(
        **{name: getattr(core, name) for name in core.__all__}, Space=spaces.Space, spaces=spaces
    )


def to_gym_space(space: gymnasium.Space, library: Any = None) -> Any:
    """The installed gym's space for a Gymnasium space, or the stand-in's where there is no gym."""
    gym = host_gym()
    return rebuilt_for_gym(space, library or gym.spaces, gym.Space)
