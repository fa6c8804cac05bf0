"""Gives old code `render(mode)` on an env whose mode Gymnasium fixed when it was made."""

from collections.abc import Callable
from typing import Any

from gymport.envs.window import Window

from .standin.error import UnsupportedMode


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
            return self.window.show(self.render("rgb_array", render))
        if mode not in modes:
            raise UnsupportedMode(f"{env} has no render mode {mode!r}. It offers: {modes}.")
        before, env.render_mode = env.render_mode, mode
        try:
            return render()
        finally:
            env.render_mode = before
