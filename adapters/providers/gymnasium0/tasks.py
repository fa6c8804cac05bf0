"""The tasks of Gymnasium 0.2x, which were those of gym 0.26, with Gymnasium's calls and spaces."""

import functools
from typing import Any

import gymnasium
import numpy as np

from ...gym.standin import builtin
from ...gym.standin.tasks.box2d import Lander
from .early_changes import EXHAUST, WIDE_LANDER


class _WithTodaysCalls:
    _has_exhaust = property(lambda _: EXHAUST.applies)

    def _release_of_new_env(self) -> str:
        return "0.26.2"

    def _since(self, api: str) -> bool:
        return True

    def _old_space(self, space: Any) -> Any:
        if not isinstance(space, gymnasium.spaces.Box):
            return space
        low, high = space.low.astype(np.float32), space.high.astype(np.float32)
        if WIDE_LANDER.applies and isinstance(self, Lander) and space is self.observation_space:
            low[:2], high[:2] = -90, 90
        return gymnasium.spaces.Box(low, high)

    def _reseed(self: Any, seed: Any) -> list[int]:
        gymnasium.Env.reset(self, seed=seed)
        return [seed]


@functools.cache
def _old_class(name: str) -> type:
    return type(name, (_WithTodaysCalls, getattr(builtin, name)), {"__module__": __name__})


def __getattr__(name: str) -> type:
    if name.startswith("_"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _old_class(name)
