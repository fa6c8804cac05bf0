"""`gym.utils.play`: Gymnasium's, for an env of any gym. It needs pygame."""

import importlib
from collections.abc import Callable
from typing import Any

from ..incoming import FromGym
from ..release import since

__all__ = ["play"]


def play(
    env: Any,
    transpose: bool = True,
    fps: int | None = None,
    zoom: float | None = None,
    callback: Callable[..., Any] | None = None,
    keys_to_action: Any = None,
    **options: Any,
) -> None:
    """Play an env with the keyboard. The callback gets a step's results as the env gives them."""

    def with_done(*step: Any) -> None:
        *before, terminated, truncated, info = step
        callback(*before, terminated or truncated, info)  # type: ignore[misc]

    if keys_to_action is None and hasattr(env.unwrapped, "get_keys_to_action"):
        keys_to_action = env.unwrapped.get_keys_to_action()
    adapted = callback if callback is None or since("0.26") else with_done
    new_env = FromGym(env, "rgb_array")
    __getattr__("play")(new_env, transpose, fps, zoom, adapted, keys_to_action, **options)


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    return getattr(importlib.import_module("gymnasium.utils.play"), name)
