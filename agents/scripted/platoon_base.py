"""What the scripted platoon players share: how they are called, alone and in batches."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gymport.common.errors import UsageError
from gymport.envs.platoon.layout import FATAL_RISK, Rules
from gymport.envs.platoon.settings import PlatoonSettings
from gymport.envs.platoon.views import DEFENDER, observation_spaces

from ..batching import BatchPlayer

# The share of looks that are taken to meet a compromised vehicle.
_COMPROMISED_SHARE = 0.15


def severity_chances(severities: np.ndarray, probs: np.ndarray, limit: int) -> np.ndarray:
    """For each vehicle, the chance that an attack leaves each total severity below `limit`."""
    totals = np.arange(limit)
    chances = np.zeros((*probs.shape[:-1], limit))
    chances[..., 0] = 1
    for slot in range(probs.shape[-1]):
        before = totals - severities[..., slot, None].astype(int)
        shifted = np.take_along_axis(chances, np.maximum(before, 0), -1) * (before >= 0)
        chances += probs[..., slot, None] * (shifted - chances)
    return chances


def fatal_chance(severities: np.ndarray, probs: np.ndarray) -> np.ndarray:
    """For each vehicle, the chance that an attack leaves a severity of FATAL_RISK or more."""
    return 1 - severity_chances(severities, probs, FATAL_RISK).sum(-1)


def unsettled(probs: np.ndarray) -> np.ndarray:
    """Which vehicles an attack can still change."""
    return np.asarray(((probs > 0) & (probs < 1)).any(-1))


def alarm_belief(rules: Rules, observation: np.ndarray) -> np.ndarray:
    """For each vehicle, the chance that its alarms are true, by Bayes. It is 1 without any."""
    if rules.alarms_at < 0:
        return np.ones((*observation.shape[:-1], rules.vehicles))
    alarms = observation[..., rules.alarms_at : rules.clock_at]
    true = _COMPROMISED_SHARE * (1 - rules.miss_rate) ** alarms + 1e-12
    false = (1 - _COMPROMISED_SHARE) * rules.false_alarm_rate**alarms
    return np.where(alarms > 0, true / (true + false), 1)


def best_action(scores: np.ndarray) -> np.ndarray:
    """The action after no-op with the highest score, or no-op if none is above 0."""
    return (scores.argmax(-1) + 1) * (scores.max(-1) > 0)


def idle_attacks(rules: Rules, observations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The attacker's moves as they are between attacks, and the rows in which one is due."""
    several = (rules.attack_budget,) * (rules.attack_budget > 1)
    return np.zeros((len(observations), *several), int), np.flatnonzero(observations[:, -2])


class Scripted:
    """A rule without memory. `choose` takes one observation or a batch."""

    role = DEFENDER

    def __init__(self, settings: PlatoonSettings) -> None:
        self.rules = settings.rules
        self._game = f"{settings.id} with {settings.num_vehicles} vehicles"
        self._shape = observation_spaces(self.rules)[self.role].shape

    def __call__(self, observation: Any) -> Any:
        move = self.choose(self.checked(observation))
        return move if np.ndim(move) else int(move)

    def choose(self, observation: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def in_batch(self, count: int) -> BatchPlayer:
        return _ForgetfulBatch(self)

    def checked(self, observation: Any) -> np.ndarray:
        observation = np.asarray(observation)
        if observation.shape != self._shape:
            raise UsageError(
                f"This policy plays the {self.role} of {self._game}, whose observation has the "
                f"shape {self._shape}, not {observation.shape}. Build one for this game and seat."
            )
        return observation


class Remembering(Scripted):
    """A rule with a record of type `memory_type` for each game, which starts as zeros."""

    def __init__(self, settings: PlatoonSettings) -> None:
        super().__init__(settings)
        self.reset()

    def reset(self) -> None:
        self._memory = np.zeros(1, self.memory_type())

    def __call__(self, observation: Any, reward: float = 0.0) -> int:
        return int(self.choose(self.checked(observation), reward))

    def choose(self, observation: np.ndarray, reward: float = 0.0) -> np.ndarray:
        return self.decide(observation[None], np.array([reward]), self._memory)[0]

    def in_batch(self, count: int) -> BatchPlayer:
        return _RememberingBatch(self, count)

    def memory_type(self) -> list[tuple[Any, ...]]:
        raise NotImplementedError

    def decide(
        self, observations: np.ndarray, rewards: np.ndarray, memory: np.ndarray
    ) -> np.ndarray:
        """A move for each row. It brings `memory` up to date."""
        raise NotImplementedError


class _ForgetfulBatch:
    def __init__(self, policy: Scripted) -> None:
        self._policy = policy

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None:
        pass

    def act(
        self, games: np.ndarray, observations: np.ndarray, masks: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        self._policy.checked(observations[0])
        if self._policy.role == DEFENDER:
            return self._policy.choose(observations)
        moves, rows = idle_attacks(self._policy.rules, observations)
        if rows.size:
            moves[rows] = self._policy.choose(observations[rows])
        return moves


class _RememberingBatch:
    def __init__(self, policy: Remembering, count: int) -> None:
        self._policy, self._memory = policy, np.zeros(count, policy.memory_type())

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None:
        self._memory[games] = 0

    def act(
        self, games: np.ndarray, observations: np.ndarray, masks: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        self._policy.checked(observations[0])
        memory = self._memory[games]
        moves = self._policy.decide(observations, rewards, memory)
        self._memory[games] = memory
        return moves
