"""One episode of the game for each of many seeds, played side by side and counted."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gymport.common.errors import UsageError

from ..compiled import generator_list, has_numba, kernel
from ..vector import checked_actions
from . import views
from .incidents import EPISODE, counted_step, new_counts
from .instance import start_from_instance
from .layout import Rules, State, new_state
from .rules import reset
from .settings import PlatoonSettings

# Fewer games are over in plain Python before Numba has loaded.
MIN_COMPILED_GAMES = 100


def checked_targets(targets: Any, games: int, rules: Rules) -> np.ndarray:
    """The attacker's moves as the rules take them, with a row for each game."""
    shape = games, rules.attack_budget
    if rules.attack_budget > 1:
        if np.shape(targets) != shape:
            raise UsageError(f"Targets must have the shape {shape}, not {np.shape(targets)}.")
        targets = np.ravel(targets)
    return checked_actions(targets, games * rules.attack_budget, rules.vehicles).reshape(shape)


@kernel
def _start(rules: Rules, state: State, generators: Any) -> None:
    for row, rng in enumerate(generators):
        reset(rules, state, row, rng)


@kernel
def _advance(
    rules: Rules,
    state: State,
    generators: Any,
    actions: np.ndarray,
    targets: np.ndarray,
    totals: np.ndarray,
    hidden_since: np.ndarray,
    rewards: np.ndarray,
    over: np.ndarray,
) -> None:
    for row, rng in enumerate(generators):
        if not over[row]:
            rewards[row], terminated, truncated = counted_step(
                rules, state, row, rng, int(actions[row]), targets, totals[row], hidden_since[row]
            )
            over[row] = terminated or truncated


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
        self._actions = np.zeros(count, np.int64)
        self._targets = np.zeros((count, rules.attack_budget), np.int64)
        self._totals, self._hidden_since = new_counts(rules, count)
        self._rewards, self._over = np.zeros(count), np.zeros(count, bool)

    def views(self) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """The observations, masks and last rewards of the defender, and then of the attacker."""
        rows, masks = self.playing, views.action_masks(self.settings, self._state)
        targets = views.attacker_observations(self.settings.rules, self._state)
        heard = self._state.observed if self.settings.rules.hides_harm else self._rewards
        return [
            (self._state.observations[rows], masks[views.DEFENDER][rows], heard[rows]),
            (targets[rows], masks[views.ATTACKER][rows], 0.0 - self._rewards[rows]),
        ]

    def step(self, actions: Any, targets: Any) -> None:
        games, settings = len(self.playing), self.settings
        self._actions[self.playing] = checked_actions(actions, games, settings.action_count)
        self._targets[self.playing] = checked_targets(targets, games, settings.rules)
        moves = self._actions, self._targets
        records = self._totals, self._hidden_since, self._rewards, self._over
        self._advance(self.settings.rules, self._state, self._generators, *moves, *records)
        self.playing = np.flatnonzero(~self._over)

    def episodes(self) -> np.ndarray:
        """An `EPISODE` record for each game."""
        return self._totals.view(EPISODE)[:, 0]
