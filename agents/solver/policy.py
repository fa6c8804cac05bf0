"""A strategy for every step and state, as an ordinary policy."""

from typing import Any

import numpy as np

from gymport.envs.errors import UsageError
from gymport.envs.platoon.settings import PlatoonSettings
from gymport.envs.platoon.views import AGENTS, ATTACKER

from .instance import Instance, same_game


class TablePolicy:
    """Draws its moves from `table`, which is indexed by step, state and move. The defender's
    observation holds no time, so in that seat it counts its calls since `reset`."""

    def __init__(self, instance: Instance, role: str, table: np.ndarray) -> None:
        self.instance, self.role, self.table = instance, role, table
        self.settings = instance.settings
        self._rng = np.random.default_rng()
        self._step = 0

    def reset(self, seed: int | None = None) -> None:
        self._step = 0
        if seed is not None:
            # The env and the opponent may be given the same seed, and must not share these draws.
            stream = np.random.SeedSequence(seed, spawn_key=(0x50, AGENTS.index(self.role)))
            self._rng = np.random.default_rng(stream)

    def check_fits(self, settings: PlatoonSettings, role: str) -> None:
        if role != self.role or not same_game(self.settings, settings):
            raise self.instance.misfit(self.role)

    def probabilities(self, observation: Any) -> np.ndarray:
        """The chance of each move in the next call."""
        observation = np.asarray(observation, np.float32)
        state = self.instance.state_of(self.role, observation)
        return self.table[self._step_of(observation), state].copy()

    def __call__(self, observation: Any) -> int:
        chances = self.probabilities(observation)
        self._step += 1
        return int(self._rng.choice(len(chances), p=chances))

    def _step_of(self, observation: np.ndarray) -> int:
        step, steps = self._step, self.instance.steps
        if self.role == ATTACKER:
            step = round(float(observation[-1]) * steps)
            if observation[-1] != np.float32(step / steps):
                raise self.instance.misfit(self.role)
        if step >= steps:
            raise UsageError(
                f"This policy was solved for episodes of {steps} steps. Call its reset() before "
                f"each episode, and make the game with steps_before_truncation={steps - 1}."
            )
        return step
