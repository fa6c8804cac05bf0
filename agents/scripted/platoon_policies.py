"""How each scripted platoon player chooses. `platoon.py` gives them their names."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gymport.common.briefing import Briefing
from gymport.envs.platoon.layout import (
    ATTACK,
    CYCLING,
    DEFENSE,
    FATAL_RISK,
    VULNERABILITIES,
    Rules,
    attacker_blocks,
    defender_blocks,
)
from gymport.envs.platoon.settings import PlatoonSettings
from gymport.envs.platoon.views import ATTACKER

from ..batching import BatchPlayer, Draws, OneByOne, drawn_index
from .platoon_base import (
    Remembering,
    Scripted,
    alarm_belief,
    best_action,
    fatal_chance,
    idle_attacks,
    unsettled,
)

__all__ = [
    "AdmitAll",
    "AdmitMonitored",
    "AdmitMonitoredTimed",
    "AdmitSafe",
    "AdmitWorthwhile",
    "Greedy",
    "Noop",
    "Patrol",
    "PatrolInTurns",
    "RandomChoice",
    "SoftGreedy",
    "WaryPatrol",
    "best_action",
    "fatal_chance",
    "unsettled",
]

# A breach is taken to cost as much as this many steps of one member's pay.
_BREACH_COST = 8
_TUNED_VEHICLES = 10
_BLIND_TRUST = 1.1  # The highest expected cost that pays without a detector.
_SURE = 0.95  # An alarm that is less likely than this to be true is worth another look.


def harm_weight(rules: Rules) -> float:
    """What a unit of severity costs in PlatoonDefense. Even free harm brings a breach nearer."""
    return max(rules.severity_cost, _BREACH_COST / rules.breach_severity)


class _Watching(Remembering):
    """Counts the steps, and notes when it last saw each vehicle's true probabilities."""

    def memory_type(self) -> list[tuple[Any, ...]]:
        vehicles, slots = self.rules.vehicles, self.rules.slots
        return [
            ("time", int, (1,)),
            ("values", np.float32, (vehicles, slots)),
            ("seen_at", int, (vehicles,)),  # -1: not since it arrived
        ]

    def _begin_step(self, values: np.ndarray, memory: np.ndarray) -> np.ndarray:
        """Notice new vehicles, and return the number of this step, as a column."""
        time = memory["time"].copy()
        if self.rules.level != DEFENSE:
            # In v5 and v6 a new vehicle shows the probabilities of the one before it.
            memory["seen_at"][(time > 0) & (values != memory["values"]).any(-1)] = -1
        memory["values"], memory["time"] = values, time + 1
        return time

    def _note_looks(self, looks: np.ndarray, time: np.ndarray, memory: np.ndarray) -> None:
        rows = np.flatnonzero(looks)
        memory["seen_at"][rows, looks[rows] - 1] = time[rows, 0]


class Noop(Scripted):
    """Waits."""

    def choose(self, observation: np.ndarray) -> np.ndarray:
        return np.zeros(observation.shape[:-1], int)


class RandomChoice:
    """Any allowed action, each as likely."""

    _moves = 1  # Older pickles lack it.

    def __init__(self, settings: PlatoonSettings, attacks: bool) -> None:
        self._count = settings.num_vehicles if attacks else settings.action_count
        self._moves = settings.rules.attack_budget if attacks else 1
        self._stream = (0x706C, int(attacks))
        self._rng = np.random.default_rng()

    def reset(self, seed: int | None = None) -> None:
        if seed is not None:
            self._rng = self._generator(seed)

    def __call__(self, observation: Any, action_mask: Any = None) -> Any:
        masks = np.ones(self._moves * self._count) if action_mask is None else action_mask
        options = map(np.flatnonzero, np.reshape(masks, (self._moves, -1)))
        moves = [int(allowed[self._rng.integers(len(allowed))]) for allowed in options]
        return np.array(moves) if self._moves > 1 else moves[0]

    def in_batch(self, count: int, briefing: Briefing | None = None) -> BatchPlayer:
        if self._moves > 1 or (briefing is not None and not briefing.is_native):
            return OneByOne.copies(self, count)
        return _RandomBatch(self, count)

    def _generator(self, seed: int) -> np.random.Generator:
        # The env and the opponent may be given the same seed, and must not share these draws.
        return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=self._stream))


class _RandomBatch:
    def __init__(self, policy: RandomChoice, count: int) -> None:
        choices = policy._count
        self._draws = Draws(count, policy._generator, lambda rng, n: rng.integers(choices, size=n))

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None:
        self._draws.reset(games, seeds)

    def act(
        self, games: np.ndarray, observations: np.ndarray, masks: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        # A platoon's mask allows either every move or only the first.
        moves, rows = np.zeros(len(games), int), np.flatnonzero(masks[:, -1])
        moves[rows] = self._draws.take(games[rows])
        return moves


class AdmitAll(Scripted):
    """Admits every vehicle."""

    def choose(self, observation: np.ndarray) -> np.ndarray:
        return best_action(defender_blocks(self.rules, observation).members == 0)


class AdmitSafe(Scripted):
    """Admits the vehicles whose severities add up to less than FATAL_RISK."""

    def choose(self, observation: np.ndarray) -> np.ndarray:
        members, severities, _ = defender_blocks(self.rules, observation)
        return best_action((members == 0) & (severities.sum(-1) < FATAL_RISK))


class AdmitWorthwhile(Scripted):
    """Keeps the vehicles that are expected to bring more than they cost, the best first."""

    def choose(self, observation: np.ndarray) -> np.ndarray:
        members, values, probs = defender_blocks(self.rules, observation)
        if self.rules.level < ATTACK:
            gain = 1 + values.sum(-1)
        elif self.rules.level <= CYCLING:
            # Attacks show at once, so a vehicle is worth having until one succeeds.
            gain = np.where(probs == 1, 1 + values, 1 - probs / 2).sum(-1)
        else:
            weight = -self.rules.severity_cost if self.rules.level == DEFENSE else 1
            gain = 1 + weight * (values * probs).sum(-1)
        return best_action(np.where(members == 1, -gain, gain))


class AdmitMonitored(_Watching):
    """As AdmitSafe, but also monitors the other vehicles in turn, and admits one whose chance of a
    fatal attack is at most `tolerance`."""

    def __init__(self, settings: PlatoonSettings, tolerance: float) -> None:
        super().__init__(settings)
        self.tolerance = tolerance

    def decide(
        self, observations: np.ndarray, rewards: np.ndarray, memory: np.ndarray
    ) -> np.ndarray:
        members, severities, probs = defender_blocks(self.rules, observations)
        time, seen_at = self._begin_step(severities, memory), memory["seen_at"]
        outside, safe = members == 0, severities.sum(-1) < FATAL_RISK
        current = (seen_at >= 0) & (alarm_belief(self.rules, observations) >= _SURE)
        takes_turns = self.rules.level == VULNERABILITIES
        looking = takes_turns & (time[:, 0] % 2 == 1)
        admissions = looks = np.zeros(len(observations), int)
        if not looking.all():
            tolerable = current & self._tolerable(severities, probs, time)
            admissions = best_action(outside * np.where(safe, 2, tolerable)) * ~looking
        if not takes_turns:
            looking = admissions == 0
        if looking.any():
            worth_a_look = outside & ~safe & (~current | unsettled(probs))
            urgency = self._urgency(severities, probs, time, seen_at)
            looks = best_action(worth_a_look * urgency) * looking
            self._note_looks(looks, time, memory)
        return admissions + looks + (0 if takes_turns else self.rules.vehicles * (looks > 0))

    def _tolerable(self, severities: np.ndarray, probs: np.ndarray, time: np.ndarray) -> np.ndarray:
        return fatal_chance(severities, probs) <= self.tolerance + 1e-9

    def _urgency(
        self, severities: np.ndarray, probs: np.ndarray, time: np.ndarray, seen_at: np.ndarray
    ) -> np.ndarray:
        return time + 1 - seen_at


class AdmitMonitoredTimed(AdmitMonitored):
    """Tolerates more as the episode runs out, when there is less left to lose, and looks first
    where it is likeliest to find a vehicle to admit."""

    def _urgency(
        self, severities: np.ndarray, probs: np.ndarray, time: np.ndarray, seen_at: np.ndarray
    ) -> np.ndarray:
        rules, unknown = self.rules, seen_at < 0
        survival = 1 - fatal_chance(severities, np.where(unknown[..., None], 0.5, probs))
        attacks = (time - seen_at) / rules.attack_interval
        attacked = 1 - (1 - 1 / rules.vehicles) ** attacks
        return survival * np.where(unknown, 0.5, attacked)

    def _tolerable(self, severities: np.ndarray, probs: np.ndarray, time: np.ndarray) -> np.ndarray:
        steps_left = np.maximum(self.rules.episode_length - time, 1)
        admissible = (severities * probs).sum(-1) < FATAL_RISK
        return admissible & (fatal_chance(severities, probs) * steps_left <= self.tolerance)


class Patrol(Scripted):
    """Admits vehicles on trust, monitors those that would cost most if they have been attacked,
    and expels those that turn out to cost more than they bring."""

    def __init__(self, settings: PlatoonSettings, trust: float = 3.0, watch: float = 1.0) -> None:
        super().__init__(settings)
        self.trust = trust  # The highest expected cost at which a vehicle is admitted.
        self.watch = watch  # How much a look at a member counts against an admission.

    def choose(self, observation: np.ndarray) -> np.ndarray:
        rules = self.rules
        members, severities, probs = defender_blocks(rules, observation)
        doubt = observation[..., rules.doubt_at : rules.doubt_at + rules.vehicles]
        inside, open_to_attack = members == 1, unsettled(probs)
        cost = harm_weight(rules) * (severities * probs).sum(-1)
        worst_cost = harm_weight(rules) * (severities * (probs > 0)).sum(-1)

        # In a large platoon doubt grows more slowly, and the attacker has more to choose from.
        crowding = max(1, rules.vehicles / _TUNED_VEHICLES)
        trusted = cost <= self.trust / crowding**0.5
        expel = ~open_to_attack * (cost - 1) * 10
        admit = np.where(open_to_attack, trusted * (1 - doubt * cost), 1.01 - cost)
        stake = np.where(inside, self.watch * cost * (worst_cost > 1), 0.1 / (1 + cost))
        monitor = open_to_attack * doubt * stake * crowding
        return best_action(np.concatenate((np.where(inside, expel, admit), monitor), -1))


class WaryPatrol(Scripted):
    """Patrol for a detector that errs. It weighs each alarm by the chance that it is true, looks
    again where it is unsure, and trusts less as the detector gets worse."""

    def __init__(self, settings: PlatoonSettings, trust: float = 2.9, watch: float = 1.0) -> None:
        super().__init__(settings)
        rules = self.rules
        # What a look tells: 1 if it never errs, and 0 if alarms are as likely for a sound vehicle.
        self._insight = max(1 - rules.miss_rate - rules.false_alarm_rate, 0)
        self._crowding = max(1, rules.vehicles / _TUNED_VEHICLES)
        self.trust = (_BLIND_TRUST + (trust - _BLIND_TRUST) * self._insight) / self._crowding**0.5
        self.watch = watch

    def choose(self, observation: np.ndarray) -> np.ndarray:
        rules, weight = self.rules, harm_weight(self.rules)
        members, severities, probs = defender_blocks(rules, observation)
        doubt = observation[..., rules.doubt_at : rules.alarms_at]
        inside, open_to_attack = members == 1, unsettled(probs)
        belief = alarm_belief(rules, observation)
        unsure = belief < _SURE
        cost = weight * (severities * probs).sum(-1)
        worst_cost = weight * (severities * (probs > 0)).sum(-1)

        trusted = cost <= self.trust
        expel = ~open_to_attack * (belief * cost - 1) * 10
        admit = np.where(open_to_attack, trusted * (1 - doubt * cost), ~unsure * (1.01 - cost))
        stake = np.where(inside, self.watch * cost * (worst_cost > 1), 0.1 / (1 + cost))
        again = np.where(inside, belief * cost, 0.3 * (1 - belief))
        worth = np.where(unsure, again, open_to_attack * doubt * stake * self._crowding)
        monitor = worth * self._insight - 0.1 * rules.look_cost
        return best_action(np.concatenate((np.where(inside, expel, admit), monitor), -1))


class PatrolInTurns(_Watching):
    """Patrol for v5, where every other step monitors and the policy has to remember its doubts."""

    def __init__(self, settings: PlatoonSettings, trust: float = 3.0) -> None:
        super().__init__(settings)
        self.trust = trust

    def decide(
        self, observations: np.ndarray, rewards: np.ndarray, memory: np.ndarray
    ) -> np.ndarray:
        members, values, probs = defender_blocks(self.rules, observations)
        time, seen_at = self._begin_step(values, memory), memory["seen_at"]
        current, cost, looking = seen_at >= 0, -(values * probs).sum(-1), time[:, 0] % 2 == 1

        # A settled vehicle may have been replaced by one of the same value.
        stake = np.where(unsettled(probs), 1 + members * cost, 0.3 * (members == 0))
        looks = best_action(np.where(current, stake * (time - seen_at), time + 20)) * looking
        self._note_looks(looks, time, memory)
        expel = ~unsettled(probs) * (cost - 1) * 10
        toggles = best_action(np.where(members == 1, expel, current * (self.trust - cost)))
        return np.where(looking, looks, toggles)


class Greedy(Scripted):
    """Attacks the members whose attack is expected to do most harm."""

    role = ATTACKER

    def choose(self, observation: np.ndarray) -> np.ndarray:
        members, values, probs = attacker_blocks(self.rules, observation)
        if self.rules.level == VULNERABILITIES:
            # Only the end of the episode hurts, and attacking an outsider may prove it safe.
            return (members * (1 + fatal_chance(values, probs))).argmax(-1)
        harm = unsettled(probs) * (np.abs(values) * probs).sum(-1)
        scores, budget = np.where(members == 1, harm, harm * 1e-3), self.rules.attack_budget
        return (
            scores.argmax(-1) if budget == 1 else np.argsort(-scores, kind="stable")[..., :budget]
        )


class SoftGreedy(Scripted):
    """Attacks at random, with chances that go by the square of each vehicle's expected harm. An
    outsider's harm counts for a twentieth, or in v6 for nothing."""

    role = ATTACKER

    def __init__(self, settings: PlatoonSettings) -> None:
        super().__init__(settings)
        self._rng = np.random.default_rng()

    def reset(self, seed: int | None = None) -> None:
        if seed is not None:
            self._rng = self._generator(seed)

    def probabilities(self, observation: Any) -> np.ndarray:
        """The chance of each target, for one observation or a batch."""
        members, values, probs = attacker_blocks(self.rules, np.asarray(observation))
        if self.rules.level == VULNERABILITIES:
            # Attacking an outsider may prove it safe, so even a harmless member comes first.
            harm = members * (unsettled(probs) * fatal_chance(values, probs) + 0.01)
        else:
            harm = unsettled(probs) * (np.abs(values) * probs).sum(-1, dtype=float)
        weights = (harm * np.where(members == 1, 1, 0.05)) ** 2 + 1e-9
        return weights / weights.sum(-1, keepdims=True)

    def choose(self, observation: np.ndarray) -> np.ndarray:
        draws = self._rng.random((*observation.shape[:-1], self.rules.attack_budget))
        return (self._targets(observation, draws).T * (observation[..., -2] == 1).T).T

    def _targets(self, observation: np.ndarray, draws: np.ndarray) -> np.ndarray:
        """A different vehicle for each draw along the last axis."""
        chances, targets = self.probabilities(observation), []
        for draw in np.moveaxis(draws, -1, 0):
            targets.append(drawn_index(chances, draw))
            chances = chances * (np.arange(self.rules.vehicles) != targets[-1][..., None])
        return np.stack(targets, -1) if len(targets) > 1 else targets[0]

    def in_batch(self, count: int) -> BatchPlayer:
        return _SoftGreedyBatch(self, count)

    def _generator(self, seed: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(0x706C, 2)))


class _SoftGreedyBatch:
    def __init__(self, policy: SoftGreedy, count: int) -> None:
        self._policy, self._draws = policy, Draws(count, policy._generator)

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None:
        self._draws.reset(games, seeds)

    def act(
        self, games: np.ndarray, observations: np.ndarray, masks: np.ndarray, rewards: np.ndarray
    ) -> np.ndarray:
        self._policy.checked(observations[0])
        rules = self._policy.rules
        moves, rows = idle_attacks(rules, observations)
        draws = np.column_stack([self._draws.take(games) for _ in range(rules.attack_budget)])
        if rows.size:
            moves[rows] = self._policy._targets(observations[rows], draws[rows])
        return moves
