"""`gym.envs.toy_text.discrete`: an env given by its table of transitions."""

from typing import Any

import numpy as np
from gymnasium.envs.toy_text.utils import categorical_sample

from .. import seeding
from .core import Env
from .spaces import Discrete

__all__ = ["DiscreteEnv", "categorical_sample", "generate_random_map"]


class DiscreteEnv(Env):
    """`P[state][action]` lists (chance, next state, reward, done); `isd` weighs the first state."""

    def __init__(self, nS: int, nA: int, P: Any, isd: Any) -> None:
        self.nS, self.nA, self.P, self.isd = nS, nA, P, isd
        self.observation_space, self.action_space = Discrete(nS), Discrete(nA)
        self.seed()
        DiscreteEnv.reset(self)

    def seed(self, seed: Any = None) -> list[int]:
        self.np_random, used = seeding.np_random(seed)
        return [used]

    def reset(self) -> int:  # type: ignore[override]
        self.s, self.lastaction = int(categorical_sample(self.isd, self.np_random)), None
        return self.s

    def step(self, a: Any) -> tuple[int, Any, bool, dict[str, Any]]:
        outcomes = self.P[self.s][a]
        drawn = categorical_sample([outcome[0] for outcome in outcomes], self.np_random)
        chance, self.s, reward, done = outcomes[drawn]
        self.lastaction = a
        return int(self.s), reward, done, {"prob": chance}


def generate_random_map(size: int = 8, p: float = 0.8) -> list[str]:
    """A FrozenLake map that can be crossed, drawn from `np.random` as gym drew it."""
    from gymnasium.envs.toy_text.frozen_lake import is_valid

    frozen = min(p, 1)
    while True:
        lake: Any = np.random.choice(["F", "H"], (size, size), p=[frozen, 1 - frozen])
        lake[0, 0], lake[-1, -1] = "S", "G"
        if is_valid(lake, size):
            return ["".join(row) for row in lake]
