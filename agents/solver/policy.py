"""A strategy for every step and state, as an ordinary policy."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gymport.common.arguments import whole_number
from gymport.common.errors import UsageError
from gymport.envs.platoon.settings import PlatoonSettings
from gymport.envs.platoon.views import AGENTS, ATTACKER

from ..batching import BatchPlayer, Draws, drawn_index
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
            self._rng = self._generator(seed)

    def check_fits(self, settings: PlatoonSettings, role: str) -> None:
        if role != self.role or not same_game(self.settings, settings):
            raise self.instance.misfit(self.role)

    def probabilities(self, observation: Any, step: int | None = None) -> np.ndarray:
        """The chance of each move at `step`, counted from 0, or else in the next call."""
        if step is not None:
            step = whole_number("step", step, 0, self.instance.steps - 1)
        rows = np.asarray(observation, np.float32)[None]
        return self._chances(rows, np.array([self._step if step is None else step]))[0]

    def __call__(self, observation: Any) -> int:
        chances = self.probabilities(observation)
        self._step += 1
        return int(drawn_index(chances, self._rng.random()))

    def in_batch(self, count: int) -> BatchPlayer:
        return _TableBatch(self, count)

    def _generator(self, seed: int) -> np.random.Generator:
        # The env and the opponent may be given the same seed, and must not share these draws.
        stream = np.random.SeedSequence(seed, spawn_key=(0x50, AGENTS.index(self.role)))
        return np.random.default_rng(stream)

    def _chances(self, observations: np.ndarray, steps: np.ndarray) -> np.ndarray:
        states, length = self.instance.states_of(self.role, observations), self.instance.steps
        if self.role == ATTACKER:
            steps = np.rint(observations[:, -1].astype(float) * length).astype(int)
            if (observations[:, -1] != np.float32(steps / length)).any():
                raise self.instance.misfit(self.role)
        if steps.max() >= length:
            raise UsageError(
                f"This policy was solved for episodes of {length} steps. Call its reset() before "
                f"each episode, and make the game with steps_before_truncation={length - 1}."
            )
        return self.table[steps, states]


class _TableBatch:
    def __init__(self, policy: TablePolicy, count: int) -> None:
        self._policy, self._draws = policy, Draws(count, policy._generator)
        self._steps = np.zeros(count, int)

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None:
        self._draws.reset(games, seeds)
        self._steps[games] = 0

    def act(
        self, games: np.ndarray, observations: np.ndarray, masks: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        chances = self._policy._chances(observations, self._steps[games])
        self._steps[games] += 1
        return drawn_index(chances, self._draws.take(games))
