"""Lets one policy play many platoon games at once.

A policy opts in with a method `in_batch(count)` that returns a `BatchPlayer`. In each game, that
must make the moves that the policy itself would make after `reset(seed)`.
"""

import copy
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from gymport.adapters.common.policy import Player, Policy
from gymport.envs.base import checked_action
from gymport.envs.errors import UsageError

__all__ = ["BatchPlayer", "batch_player", "can_batch"]

_DRAWS_AHEAD = 128


class BatchPlayer(Protocol):
    """Plays `count` games. `games` holds the numbers of those that a call is about."""

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None:
        """New episodes begin in these games."""

    def act(
        self, games: np.ndarray, observations: np.ndarray, masks: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        """A move for each of these games. The arrays have a row for each."""


def can_batch(policy: Policy) -> bool:
    """Whether the policy has a batched form.

    A user's subclass may have changed how it moves, so an inherited one does not count.
    """
    kind = type(policy)
    is_own = "in_batch" in vars(kind) or kind.__module__.startswith("gymport.")
    return is_own and hasattr(kind, "in_batch") and getattr(policy, "members_can_batch", True)


def batch_player(policy: Any, count: int) -> BatchPlayer:
    """The policy's batched form, or else a copy of it in each game, since it may have a memory."""
    if can_batch(policy):
        return policy.in_batch(count)
    try:
        return OneByOne([copy.deepcopy(policy) for _ in range(count)])
    except (TypeError, copy.Error) as error:
        raise UsageError(
            f"Each game needs a copy of the opponent, which cannot be copied ({error}). "
            "Create such objects where they are first used."
        ) from error


class OneByOne:
    """A `BatchPlayer` that calls an ordinary policy for each game."""

    def __init__(self, policies: Sequence[Policy]) -> None:
        self._players = [Player(policy) for policy in policies]

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None:
        for game, seed in zip(games, seeds, strict=True):
            self._players[game].reset(seed)

    def act(
        self, games: np.ndarray, observations: np.ndarray, masks: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        rows = zip(games, observations, masks.astype(np.int8), rewards.tolist(), strict=True)
        moves = [
            self._players[game].act(seen, mask, {"action_mask": mask}, reward)
            for game, seen, mask, reward in rows
        ]
        return np.array([checked_action(move, masks.shape[1]) for move in moves])


class Draws:
    """A random stream for each game. `draw(rng, n)` must equal `n` single draws."""

    def __init__(
        self,
        count: int,
        generator: Callable[[int], np.random.Generator],
        draw: Callable[[np.random.Generator, int], np.ndarray] = np.random.Generator.random,
    ) -> None:
        self._generator, self._draw = generator, draw
        self._streams: list[Any] = [None] * count
        self._ahead = np.zeros((count, _DRAWS_AHEAD))
        self._used = np.zeros(count, int)

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None:
        for game, seed in zip(games, seeds, strict=True):
            self._streams[game] = self._generator(seed)
        self._used[games] = _DRAWS_AHEAD

    def take(self, games: np.ndarray) -> np.ndarray:
        """The next draw of each of these games."""
        for game in games[self._used[games] == _DRAWS_AHEAD]:
            self._ahead[game], self._used[game] = self._draw(self._streams[game], _DRAWS_AHEAD), 0
        self._used[games] += 1
        return self._ahead[games, self._used[games] - 1]


def has_choice(masks: np.ndarray) -> np.ndarray:
    """The rows that may choose. A platoon's mask allows either every move or only the first."""
    return np.flatnonzero(masks[:, -1])


def drawn_index(chances: np.ndarray, draws: Any) -> np.ndarray:
    """The index on which each uniform draw lands, as in `Generator.choice`."""
    cumulative = chances.cumsum(-1)
    return (cumulative / cumulative[..., -1:] <= np.asarray(draws)[..., None]).sum(-1)
