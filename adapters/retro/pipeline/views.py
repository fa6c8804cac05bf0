"""What a policy sees of a console: a stack of small gray frames, or a vector of variables."""

from typing import Any

import numpy as np
from gymnasium import spaces

from gymport.common.errors import UsageError, require

from ..console import Console
from ..registry import Observation

SIDE = 84


class StackedFrames:
    """The pixels of SB3's `WarpFrame` and `VecFrameStack`: oldest first, black before the start."""

    def __init__(self, depth: int) -> None:
        self._cv2 = require("cv2", "retro")
        self.space = spaces.Box(0, 255, (SIDE, SIDE, depth), np.uint8)
        self._small = np.zeros((SIDE, SIDE), np.uint8)
        self._gray: Any = None
        self.keep_in(np.zeros(self.space.shape, np.uint8))

    def keep_in(self, stack: np.ndarray) -> None:
        # Moving all by one byte ages every frame; what spills over lands in the newest one's place.
        flat = stack.reshape(-1).data
        self._stack, self._newest, self._earlier, self._later = (
            stack,
            stack[..., -1],
            flat[:-1],
            flat[1:],
        )

    def start(self, screen: np.ndarray) -> np.ndarray:
        self._stack.fill(0)
        return self.observe(screen)

    def observe(self, screen: np.ndarray) -> np.ndarray:
        """The result is overwritten by the next call."""
        cv2 = self._cv2
        # Into the same arrays each time, which are then still in the processor's cache.
        self._gray = cv2.cvtColor(screen, cv2.COLOR_RGB2GRAY, self._gray)
        cv2.resize(self._gray, (SIDE, SIDE), self._small, 0, 0, cv2.INTER_AREA)
        self._earlier[:] = self._later
        self._newest[...] = self._small
        return self._stack


class VariableVector:
    """The console's own vector, or what a registered function makes of its variables."""

    def __init__(self, console: Console, function: Observation | None) -> None:
        self._console = console
        self._function = function
        self.space = spaces.Box(-np.inf, np.inf, self._read().shape, np.float32)

    def _read(self) -> np.ndarray:
        if self._function is None:
            return self._console.vector()
        return np.array(self._function(self._console.variables()), np.float32, ndmin=1)

    def observe(self, screen: np.ndarray | None) -> np.ndarray:
        vector = self._read()
        if vector.shape != self.space.shape:
            raise UsageError(
                f"The observation changed its shape from {self.space.shape} to {vector.shape}. "
                "Return the same number of values every time."
            )
        return vector

    start = observe


View = StackedFrames | VariableVector
