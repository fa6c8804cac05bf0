"""The window of the `human` render mode."""

import os
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from gymport.common.errors import MissingDependency, UsageError, require
from gymport.common.notices import notice

_SIGNS_OF_A_SCREEN = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER")


class Window:
    """Shows frames at a steady rate. It opens at the first frame, and pickles as a closed one."""

    def __init__(self, title: str, fps: float) -> None:
        self.title = title
        self.fps = fps
        self._pygame: Any = None
        self._can_open: bool | None = None

    def __reduce__(self) -> tuple[type, tuple[str, float]]:
        return type(self), (self.title, self.fps)

    def show_if_possible(self, draw: Callable[[], Any]) -> None:
        """For an env's render(). Without a screen nothing is drawn, and the program goes on."""
        if self._can_open is None:
            self._can_open = can_open_windows()
        if self._can_open:
            self.show(draw())

    def show(self, frame: np.ndarray) -> None:
        if self._pygame is None:
            self._pygame = open_display()
            self._pygame.display.set_caption(self.title)
            self._clock = self._pygame.time.Clock()
        pygame = self._pygame
        pygame.display.init()  # Another env may have closed the process's one display.
        picture = pygame.surfarray.make_surface(frame.swapaxes(0, 1))
        screen = pygame.display.get_surface()
        if screen is None or screen.get_size() != picture.get_size():
            screen = pygame.display.set_mode(picture.get_size())
        screen.blit(picture, (0, 0))
        pygame.event.pump()
        pygame.display.flip()
        self._clock.tick(self.fps)

    def closed_by_user(self) -> bool:
        return self._pygame is not None and bool(self._pygame.event.get(self._pygame.QUIT))

    def close(self) -> None:
        if self._pygame is not None:
            self._pygame.display.quit()
            self._pygame = None


def can_open_windows() -> bool:
    """Whether there is a screen. If there is none, the user is told once."""
    try:
        open_display()
    except (UsageError, MissingDependency) as error:
        cause = error if isinstance(error, MissingDependency) else "There is no screen."
        notice(f"render() goes on without a window. {cause}")
        return False
    return True


def open_display() -> Any:
    """pygame with its display started, or an error that says how to do without a screen."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    no_screen = UsageError(
        'There is no screen to draw on. Use render_mode="rgb_array" or "ansi", '
        "or give `gymport play` an --out file."
    )
    # SDL would look for Wayland all the same, which prints an error of its own.
    if sys.platform == "linux" and not any(map(os.environ.get, _SIGNS_OF_A_SCREEN)):
        raise no_screen
    pygame = require("pygame", "video")
    try:
        pygame.display.init()
    except pygame.error as error:
        raise no_screen from error
    # Without a screen SDL picks an invisible driver by itself, and nobody would see the frames.
    invisible = pygame.display.get_driver() in ("offscreen", "dummy")
    if invisible and "SDL_VIDEODRIVER" not in os.environ:
        pygame.display.quit()
        raise no_screen
    return pygame
