"""The one example of gym-retro that scripts import."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gymport.adapters.gym.installed_gym import host_gym
from gymport.common.errors import unknown_name

__all__ = ["Discretizer", "SonicDiscretizer"]

_gym = host_gym()
_ActionWrapper: Any = _gym.ActionWrapper


class Discretizer(_ActionWrapper):
    """Action `i` presses the buttons that `combos[i]` names."""

    def __init__(self, env: Any, combos: Sequence[Sequence[str]]) -> None:
        super().__init__(env)
        buttons = env.unwrapped.buttons
        for name in {name for combo in combos for name in combo} - set(buttons):
            raise unknown_name("button", name, filter(None, buttons))
        places = np.arange(env.action_space.n)
        self._decode_discrete_action = [
            np.isin(places, [buttons.index(name) for name in combo]) for combo in combos
        ]
        self.action_space = _gym.spaces.Discrete(len(combos))

    def action(self, act: int) -> np.ndarray:
        return self._decode_discrete_action[act].copy()


class SonicDiscretizer(Discretizer):
    def __init__(self, env: Any) -> None:
        moves = "LEFT", "RIGHT", "LEFT+DOWN", "RIGHT+DOWN", "DOWN", "DOWN+B", "B"
        super().__init__(env, [move.split("+") for move in moves])
