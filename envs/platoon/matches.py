"""One episode of the game for each of many seeds, played side by side and counted."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..compiled import generator_list, has_numba, kernel
from . import views
from .incidents import EPISODE, NEVER, counted_step
from .instance import start_from_instance
from .layout import Rules, State, new_state
from .rules import reset
from .settings import PlatoonSettings

# Fewer games are over in plain Python before Numba has loaded.
MIN_COMPILED_GAMES = 100


@kernel
def _start(rules: Rules, state: State, generators: Any) -> None:
    for row, rng in enumerate(generators):
        reset(rules, state, row, rng)


@kernel
def _advance(
    rules: Rules,
    state: State,
    generators: Any,
    moves: np.ndarray,
    totals: np.ndarray,
    hidden_since: np.ndarray,
    rewards: np.ndarray,
    over: np.ndarray,
) -> None:
    for row, rng in enumerate(generators):
        if not over[row]:
            action, target = int(moves[0, row]), int(moves[1, row])
            rewards[row], over[row] = counted_step(
                rules, state, row, rng, action, target, totals[row], hidden_since[row]
            )


class Matches:
    """Game i is a `PlatoonGame` seeded `seeds[i]`. It needs neither Numba nor Gymnasium 1.0.

    `playing` holds the numbers of the games that are not over, and every batch has a row for each.
    """

    def __init__(self, settings: PlatoonSettings, seeds: Sequence[int]) -> None:
        self.settings, rules, count = settings, settings.rules, len(seeds)
        self._state = new_state(rules, count)
        self._generators: Any = [np.random.default_rng(seed) for seed in seeds]
        start, self._advance = _start.plain, _advance.plain
        if count >= MIN_COMPILED_GAMES and has_numba():
            start, self._advance = _start, _advance
            self._generators = generator_list(self._generators)
        start(rules, self._state, self._generators)
        start_from_instance(settings, self._state, slice(None))

        self.playing = np.arange(count)
        self._moves = np.zeros((2, count), np.int64)
        self._totals = np.zeros((count, len(EPISODE.descr)))
        self._hidden_since = np.full((count, rules.vehicles), NEVER, np.int64)
        self._rewards, self._over = np.zeros(count), np.zeros(count, bool)

    def views(self) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """The observations, masks and last rewards of the defender, and then of the attacker."""
        rows, masks = self.playing, views.action_masks(self.settings, self._state)
        targets = views.attacker_observations(self.settings.rules, self._state)
        return [
            (self._state.observations[rows], masks[views.DEFENDER][rows], self._rewards[rows]),
            (targets[rows], masks[views.ATTACKER][rows], 0.0 - self._rewards[rows]),
        ]

    def step(self, actions: Any, targets: Any) -> None:
        """The moves must have been checked, since the compiled loop checks no bounds."""
        self._moves[:, self.playing] = actions, targets
        records = self._totals, self._hidden_since, self._rewards, self._over
        self._advance(self.settings.rules, self._state, self._generators, self._moves, *records)
        self.playing = np.flatnonzero(~self._over)

    def episodes(self) -> np.ndarray:
        """An `EPISODE` record for each game."""
        return self._totals.view(EPISODE)[:, 0]
