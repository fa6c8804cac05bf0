"""A trained actor as an ordinary policy."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from gymnasium import spaces

from gymport.common.errors import UsageError
from gymport.common.policy import flat_mask

from ..batching import BatchPlayer, Draws, as_rows
from .heads import drawn_choices
from .memory import NoMemory
from .networks import Actor
from .spaces import flat_row

__all__ = ["TrainedPolicy"]

_ONLY_GAME = np.array([0])


def _generator(seed: int) -> np.random.Generator:
    # An env given the same seed must not draw the same numbers.
    return np.random.default_rng([seed, 1])


class TrainedPolicy:
    """Takes the most likely action, or with `sample` draws one from a stream that `reset` seeds."""

    def __init__(self, actor: Actor, sample: bool = False) -> None:
        self.actor, self.sample = actor, sample
        self.observation_space, self.action_space = actor.observation_space, actor.action_space
        self._rng = np.random.default_rng(0)
        self._memory = actor.new_memory(1)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Version 0.1 had no memories, and so pickled none.
        vars(self).update({"_memory": NoMemory()} | state)

    def reset(self, seed: int | None = None) -> None:
        """Begin an episode. An actor with a memory needs this before each one."""
        self._memory.restart(_ONLY_GAME)
        if seed is not None:
            self._rng = _generator(seed)

    def __call__(self, observation: Any, action_mask: Any = None) -> Any:
        given = None if action_mask is None else flat_mask(self.action_space, action_mask)[None]
        row, mask = self._checked(self._row(observation), given)
        inputs = self._memory.recall(_ONLY_GAME, row)
        choices = self.actor.choose(inputs, mask, self._rng if self.sample else None)
        action = self.actor.head.decode(choices)[0]
        return int(action) if isinstance(self.action_space, spaces.Discrete) else action

    def in_batch(self, count: int) -> BatchPlayer:
        """This policy in `count` games at once."""
        is_discrete = isinstance(self.action_space, spaces.Discrete)
        return (_DiscreteBatch if is_discrete else _TrainedBatch)(self, count)

    @torch.no_grad()
    def probabilities(self, observation: Any, action_mask: Any = None) -> np.ndarray:
        """The chance that a call gives each discrete action: all on one, unless it samples."""
        if not isinstance(self.action_space, spaces.Discrete):
            raise UsageError(f"Only Discrete actions have probabilities, not {self.action_space}.")
        given = None if action_mask is None else np.asarray(action_mask)[None]
        row, mask = self._checked(self._row(observation), given)
        row = copy.deepcopy(self._memory).recall(_ONLY_GAME, row)
        logits = self.actor(torch.from_numpy(row), None if mask is None else torch.from_numpy(mask))
        if self.sample:
            return logits[0].double().softmax(0).numpy()
        return (np.arange(self.action_space.n) == int(logits.argmax())).astype(float)

    def _row(self, observation: Any) -> np.ndarray:
        try:
            return flat_row(self.observation_space, observation)[None]
        except (TypeError, ValueError, LookupError) as error:
            raise self._misfit(f"the observation {observation!r:.60}") from error

    def _checked(self, rows: np.ndarray, masks: Any) -> tuple[np.ndarray, np.ndarray | None]:
        if rows.shape[1] != self.actor.inputs:
            raise self._misfit(f"observations of {rows.shape[1]} values")
        if masks is not None and masks.shape[1] != self.actor.head.size:
            raise self._misfit(f"{masks.shape[1]} actions")
        return rows.astype(np.float32, copy=False), None if masks is None else masks.astype(bool)

    def _misfit(self, found: str) -> UsageError:
        return UsageError(
            f"This policy was trained on {self.actor.inputs} observed values and "
            f"{self.action_space}, but the env has {found}. Use the env settings of its training."
        )


class _RowStreams:
    """Stands in for one generator where a head draws, and gives each row its own game's draws."""

    def __init__(self, streams: Sequence[np.random.Generator]) -> None:
        self._streams = streams

    def random(self, count: int, dtype: Any) -> np.ndarray:
        return np.concatenate([one.random(1, dtype) for one in self._streams])

    def standard_normal(self, shape: tuple[int, ...], dtype: Any) -> np.ndarray:
        return np.stack([one.standard_normal(shape[1:], dtype) for one in self._streams])


class _TrainedBatch:
    def __init__(self, policy: TrainedPolicy, count: int) -> None:
        self._policy, self._memory = policy, policy.actor.new_memory(count)
        self._streams: dict[int, np.random.Generator] = {}

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None:
        self._memory.restart(games)
        self._streams |= zip(games.tolist(), map(_generator, seeds), strict=True)

    def act(
        self, games: np.ndarray, observations: np.ndarray, masks: Any, rewards: np.ndarray
    ) -> np.ndarray:
        actor, (inputs, masks) = self._policy.actor, self._inputs(games, observations, masks)
        rng: Any = _RowStreams([self._streams[game] for game in games.tolist()])
        return as_rows(
            actor.head.decode(actor.choose(inputs, masks, rng if self._policy.sample else None))
        )

    def _inputs(self, games: np.ndarray, observations: np.ndarray, masks: Any) -> tuple[Any, Any]:
        policy = self._policy
        if isinstance(policy.observation_space, spaces.Box) and observations.dtype != object:
            rows = observations.reshape(len(games), -1)
        else:
            rows = np.concatenate([policy._row(one) for one in observations])
        rows, masks = policy._checked(rows, masks)
        return self._memory.recall(games, rows), masks


class _DiscreteBatch(_TrainedBatch):
    """Draws ahead, and leaves out the games in which only one move is allowed."""

    def __init__(self, policy: TrainedPolicy, count: int) -> None:
        super().__init__(policy, count)
        self._draws = Draws(count, _generator, lambda rng, n: rng.random(n, np.float32))

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None:
        self._memory.restart(games)
        if self._policy.sample:
            self._draws.reset(games, seeds)

    @torch.no_grad()
    def act(
        self, games: np.ndarray, observations: np.ndarray, masks: Any, rewards: np.ndarray
    ) -> np.ndarray:
        actor, (inputs, masks) = self._policy.actor, self._inputs(games, observations, masks)
        draws = self._draws.take(games).astype(np.float32) if self._policy.sample else None
        masks = np.ones((len(games), actor.head.size), bool) if masks is None else masks
        moves, rows = masks.argmax(1), np.flatnonzero(masks.sum(1) != 1)
        if rows.size:
            device = next(actor.parameters()).device
            logits = actor(*(torch.as_tensor(x[rows], device=device) for x in (inputs, masks)))
            choices = logits.argmax(1) if draws is None else drawn_choices(logits, draws[rows])
            moves[rows] = choices.cpu().numpy()
        return actor.head.decode(moves)
