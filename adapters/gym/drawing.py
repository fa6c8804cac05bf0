"""Render modes and their metadata: named at each call in old gym, fixed per env in Gymnasium."""

import importlib.util
import os
import sys
from collections.abc import Callable
from typing import Any

from gymport.common.errors import UsageError
from gymport.envs.window import Window

from . import convention
from .errors import UnsupportedMode
from .wrapper_stack import layers, own_method


def new_metadata(env: Any) -> dict[str, Any]:
    metadata = dict(getattr(env, "metadata", None) or {})
    old_modes = metadata.pop("render.modes", None)
    modes = metadata.get("render_modes") or old_modes or []
    modes = [modes] if isinstance(modes, str) else modes
    drawable = not _lacks_its_window(layers(env)[-1])
    metadata["render_modes"] = [m for m in modes if drawable and not m.startswith("single_")]
    if "video.frames_per_second" in metadata:
        metadata.setdefault("render_fps", metadata.pop("video.frames_per_second"))
    elif metadata["render_modes"]:
        metadata.setdefault("render_fps", 30)  # What gym's video recorder assumed.
    return metadata


def _lacks_its_window(env: Any) -> bool:
    """Up to 0.21, gym's own control tasks draw every mode in a pyglet window."""
    if not (type(env).__module__.startswith("gym.envs.") and "viewer" in vars(env)):
        return False
    headless = sys.platform == "linux" and not os.environ.get("DISPLAY")
    in_pyglet = type(env).__module__.split(".")[2] in ("classic_control", "box2d")
    return in_pyglet and (headless or importlib.util.find_spec("pyglet") is None)


def settle_render_mode(env: Any, wanted: str | None, modes: list[str]) -> str | None:
    current = convention.fixed_render_mode(env)
    current = current and current.removeprefix("single_")
    if wanted in (None, current):
        return current
    if current is not None:
        raise UsageError(f"{env} was made for {current!r}. Make it with render_mode={wanted!r}.")
    innermost = layers(env)[-1]
    if _lacks_its_window(innermost):
        raise UsageError(
            f"This gym draws {env} with pyglet, on a screen. Install pyglet and use xvfb-run, "
            "or use the stand-in gym, which needs neither."
        )
    draws = any(own_method(x, "render") or own_method(x, "_render") for x in layers(env))
    if not draws or (modes and wanted not in modes):
        offered = ", ".join(modes) if draws else "none"
        raise UsageError(f"{env} has no render mode {wanted!r}. It offers: {offered}.")
    if not convention.render_takes_mode(env):
        innermost.render_mode = wanted
    return wanted


def old_metadata(metadata: dict[str, Any]) -> dict[str, Any]:
    """The metadata under its old keys as well as the new."""
    both = {**metadata, "render.modes": list(metadata.get("render_modes", []))}
    if "render_fps" in metadata:
        both["video.frames_per_second"] = metadata["render_fps"]
    return both


class ModeSwitch:
    """Sets an env's mode for the length of one render(), so that its steps draw nothing."""

    def __init__(self, env: Any, prefer_text: bool = False) -> None:
        self.env = env
        self.prefer_text = prefer_text
        self.window = Window(type(env).__name__, env.metadata.get("render_fps") or 30)

    def render(self, mode: str, render: Callable[[], Any]) -> Any:
        env = self.env
        modes = env.metadata.get("render_modes", [])
        if mode == env.render_mode:
            return render()
        # An env that has drawn off screen cannot move to a window, so the window is ours.
        if mode == "human" and "ansi" in modes and (self.prefer_text or "rgb_array" not in modes):
            return print(self.render("ansi", render), end="")
        if mode == "human" and "rgb_array" in modes:
            return self.window.show_if_possible(lambda: self.render("rgb_array", render))
        if mode not in modes:
            raise UnsupportedMode(f"{env} has no render mode {mode!r}. It offers: {modes}.")
        before, env.render_mode = env.render_mode, mode
        try:
            return render()
        finally:
            env.render_mode = before
