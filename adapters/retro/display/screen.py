"""The displays' window, and the keyboard as a pad."""

from collections.abc import Sequence

import numpy as np

from gymport.envs.window import Window, open_display


class Screen:
    """An `fps` of 0 shows frames as fast as they come. Escape closes the window too."""

    def __init__(self, title: str, fps: float, keys: Sequence[str | None]) -> None:
        self._pygame = open_display()
        self._window = Window(title, fps)
        names = ["return" if key == "ENTER" else key for key in keys]
        self._codes = [self._pygame.key.key_code(name.lower()) if name else None for name in names]
        self._held: set[int] = set()
        self._tapped: set[int] = set()
        self.closed_by_user = False

    def show(self, picture: np.ndarray) -> None:
        self._window.show(picture)
        self._read_events()

    def take_buttons(self) -> np.ndarray:
        """The buttons that are held, or were tapped since the last call: a slow game loses none."""
        self._read_events()
        down, self._tapped = self._held | self._tapped, set()
        return np.array([code in down for code in self._codes], np.int8)

    def _read_events(self) -> None:
        pygame = self._pygame
        for event in pygame.event.get() if pygame.display.get_init() else ():
            if event.type == pygame.KEYDOWN:
                self._held.add(event.key)
                self._tapped.add(event.key)
            elif event.type == pygame.KEYUP:
                self._held.discard(event.key)
            if event.type == pygame.QUIT or pygame.K_ESCAPE in self._tapped:
                self.closed_by_user = True

    def close(self) -> None:
        self._window.close()
