"""Lets one policy play many games at once.

A policy opts in with a method `in_batch(count)` that returns a `BatchPlayer`. In each game, that
must make the moves that the policy itself would make after `reset(seed)`.
"""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from gymport.common.briefing import Briefing
from gymport.common.errors import UsageError
from gymport.common.policy import Player, Policy, parameters_of
from gymport.envs.base import checked_move

__all__ = ["BatchPlayer", "batch_player", "can_batch"]

_DRAWS_AHEAD = 128


class BatchPlayer(Protocol):
    """Plays `count` games. `games` holds the numbers of those that a call is about."""

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None:
        """New episodes begin in these games."""

    def act(
        self, games: np.ndarray, observations: np.ndarray, masks: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        """A move for each of these games. The arrays have a row for each.

        `masks` is None in a game that has none.
        """


def can_batch(policy: Policy) -> bool:
    """Whether the policy has a batched form.

    A user's subclass may have changed how it moves, so an inherited one does not count.
    """
    kind = type(policy)
    is_own = "in_batch" in vars(kind) or kind.__module__.startswith("gymport.")
    return is_own and hasattr(kind, "in_batch") and getattr(policy, "members_can_batch", True)


def batch_player(policy: Any, count: int, briefing: Briefing | None = None) -> BatchPlayer:
    """The policy's batched form, or else a copy of it in each game, since it may have a memory."""
    if not can_batch(policy):
        return OneByOne.copies(policy, count, briefing)
    if "briefing" in parameters_of(policy.in_batch):
        return policy.in_batch(count, briefing)
    return policy.in_batch(count)


def copy_of(policy: Policy) -> Policy:
    try:
        return copy.deepcopy(policy)
    except (TypeError, copy.Error) as error:
        raise UsageError(
            f"Each game and agent needs a copy of the policy, which cannot be copied ({error}). "
            "Create such objects where they are first used."
        ) from error


class OneByOne:
    """A `BatchPlayer` that calls an ordinary policy for each game."""

    def __init__(self, policies: Sequence[Policy], briefing: Briefing | None = None) -> None:
        self.players = [Player(policy, briefing) for policy in policies]
        self._briefing = briefing or Briefing()

    @classmethod
    def copies(cls, policy: Policy, count: int, briefing: Briefing | None = None) -> "OneByOne":
        return cls([copy_of(policy) for _ in range(count)], briefing)

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None:
        for game, seed in zip(games, seeds, strict=True):
            self.players[game].reset(seed)

    def act(
        self, games: np.ndarray, observations: np.ndarray, masks: Any, rewards: np.ndarray
    ) -> np.ndarray:
        space, moves = self._briefing.action_space, []
        given = [None] * len(games) if masks is None else masks.astype(np.int8)
        for game, seen, mask, reward in zip(
            games, observations, given, rewards.tolist(), strict=True
        ):
            move = self.players[game].act(seen, mask, {"action_mask": mask}, reward)
            moves.append(checked_move(move, space))
        return as_rows(moves)


def as_rows(values: Sequence[Any]) -> np.ndarray:
    """Observations or moves as one array. Those of a Dict or Tuple space stay objects."""
    if not isinstance(values[0], Mapping | tuple):
        return np.asarray(values)
    return np.fromiter(values, object, len(values))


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


def drawn_index(chances: np.ndarray, draws: Any) -> np.ndarray:
    """The index on which each uniform draw lands, as in `Generator.choice`."""
    cumulative = chances.cumsum(-1)
    return (cumulative / cumulative[..., -1:] <= np.asarray(draws)[..., None]).sum(-1)
