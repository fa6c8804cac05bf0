"""How each scripted platoon player chooses. `platoon.py` gives them their names."""

from typing import Any

import numpy as np

from gymport.envs.errors import UsageError
from gymport.envs.platoon.layout import (
    ATTACK,
    CYCLING,
    DEFENSE,
    FATAL_RISK,
    VULNERABILITIES,
    attacker_blocks,
    defender_blocks,
)
from gymport.envs.platoon.settings import PlatoonSettings
from gymport.envs.platoon.views import ATTACKER, DEFENDER, observation_spaces


def fatal_chance(severities: np.ndarray, probs: np.ndarray) -> np.ndarray:
    """For each vehicle, the chance that an attack leaves a severity of FATAL_RISK or more."""
    totals = np.arange(FATAL_RISK)
    # The distribution of the total over its survivable values, one vulnerability at a time.
    chances = np.zeros((*probs.shape[:-1], FATAL_RISK))
    chances[..., 0] = 1
    for slot in range(probs.shape[-1]):
        before = totals - severities[..., slot, None].astype(int)
        shifted = np.take_along_axis(chances, np.maximum(before, 0), -1) * (before >= 0)
        chances += probs[..., slot, None] * (shifted - chances)
    return 1 - chances.sum(-1)


def unsettled(probs: np.ndarray) -> np.ndarray:
    """Which vehicles an attack can still change."""
    return np.asarray(((probs > 0) & (probs < 1)).any(-1))


def best_action(scores: np.ndarray) -> np.ndarray:
    """The action after no-op with the highest score, or no-op if none is above 0."""
    return (scores.argmax(-1) + 1) * (scores.max(-1) > 0)


class _Scripted:
    """`choose` takes one observation. A policy without memory also takes a batch."""

    role = DEFENDER

    def __init__(self, settings: PlatoonSettings) -> None:
        self.rules = settings.rules
        self._game = f"{settings.id} with {settings.num_vehicles} vehicles"
        self._shape = observation_spaces(self.rules)[self.role].shape

    def __call__(self, observation: Any) -> int:
        observation = np.asarray(observation)
        if observation.shape != self._shape:
            raise UsageError(
                f"This policy plays the {self.role} of {self._game}, whose observation has the "
                f"shape {self._shape}, not {observation.shape}. Build one for this game and seat."
            )
        return int(self.choose(observation))

    def choose(self, observation: np.ndarray) -> np.ndarray:
        raise NotImplementedError


class _Remembering(_Scripted):
    """Counts the steps, and notes when it last saw each vehicle's true probabilities."""

    def __init__(self, settings: PlatoonSettings) -> None:
        super().__init__(settings)
        self.reset()

    def reset(self) -> None:
        self._time = 0
        self._values: np.ndarray | None = None
        self._seen_at = np.zeros(self.rules.vehicles, int)  # -1: not since it arrived

    def _begin_step(self, values: np.ndarray) -> int:
        """Notice new vehicles, and return the number of this step."""
        if self.rules.level != DEFENSE and self._values is not None:
            # In v5 and v6 a new vehicle shows the probabilities of the one before it.
            self._seen_at[(values != self._values).any(-1)] = -1
        self._values = values.copy()
        self._time += 1
        return self._time - 1


class Noop(_Scripted):
    def choose(self, observation: np.ndarray) -> np.ndarray:
        return np.zeros(observation.shape[:-1], int)


class RandomChoice:
    """Any allowed action, each as likely."""

    def __init__(self, settings: PlatoonSettings, attacks: bool) -> None:
        self._count = settings.num_vehicles if attacks else settings.action_count
        self._stream = (0x706C, int(attacks))
        self._rng = np.random.default_rng()

    def reset(self, seed: int | None = None) -> None:
        # The env and the opponent may be given the same seed, and must not share these draws.
        if seed is not None:
            self._rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=self._stream))

    def __call__(self, observation: Any, action_mask: Any = None) -> int:
        allowed = range(self._count) if action_mask is None else np.flatnonzero(action_mask)
        return int(allowed[self._rng.integers(len(allowed))])


class AdmitAll(_Scripted):
    def choose(self, observation: np.ndarray) -> np.ndarray:
        return best_action(defender_blocks(self.rules, observation).members == 0)


class AdmitSafe(_Scripted):
    """Admits the vehicles whose severities add up to less than FATAL_RISK."""

    def choose(self, observation: np.ndarray) -> np.ndarray:
        members, severities, _ = defender_blocks(self.rules, observation)
        return best_action((members == 0) & (severities.sum(-1) < FATAL_RISK))


class AdmitWorthwhile(_Scripted):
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


class AdmitMonitored(_Remembering):
    """As AdmitSafe, but also monitors the other vehicles in turn, and admits one whose chance of a
    fatal attack is at most `tolerance`."""

    def __init__(self, settings: PlatoonSettings, tolerance: float) -> None:
        super().__init__(settings)
        self.tolerance = tolerance

    def choose(self, observation: np.ndarray) -> np.ndarray:
        members, severities, probs = defender_blocks(self.rules, observation)
        takes_turns = self.rules.level == VULNERABILITIES
        time = self._begin_step(severities)

        outside, safe = members == 0, severities.sum(-1) < FATAL_RISK
        current = self._seen_at >= 0
        if not (takes_turns and time % 2):
            tolerable = current & self._tolerable(severities, probs, time)
            action = best_action(outside * np.where(safe, 2, tolerable))
            if action or takes_turns:
                return action
        worth_a_look = outside & ~safe & (~current | unsettled(probs))
        action = best_action(worth_a_look * self._urgency(severities, probs, time))
        if not action:
            return action
        self._seen_at[action - 1] = time
        return action if takes_turns else action + self.rules.vehicles

    def _tolerable(self, severities: np.ndarray, probs: np.ndarray, time: int) -> np.ndarray:
        return fatal_chance(severities, probs) <= self.tolerance + 1e-9

    def _urgency(self, severities: np.ndarray, probs: np.ndarray, time: int) -> np.ndarray:
        return time + 1 - self._seen_at


class AdmitMonitoredTimed(AdmitMonitored):
    """Tolerates more as the episode runs out, when there is less left to lose, and looks first
    where it is likeliest to find a vehicle to admit."""

    def _urgency(self, severities: np.ndarray, probs: np.ndarray, time: int) -> np.ndarray:
        rules, unknown = self.rules, self._seen_at < 0
        survival = 1 - fatal_chance(severities, np.where(unknown[:, None], 0.5, probs))
        attacks = (time - self._seen_at) / rules.attack_interval
        attacked = 1 - (1 - 1 / rules.vehicles) ** attacks
        return survival * np.where(unknown, 0.5, attacked)

    def _tolerable(self, severities: np.ndarray, probs: np.ndarray, time: int) -> np.ndarray:
        steps_left = max(self.rules.episode_length - time, 1)
        admissible = (severities * probs).sum(-1) < FATAL_RISK
        return admissible & (fatal_chance(severities, probs) * steps_left <= self.tolerance)


class Patrol(_Scripted):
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
        cost = rules.severity_cost * (severities * probs).sum(-1)
        worst_cost = rules.severity_cost * (severities * (probs > 0)).sum(-1)

        expel = ~open_to_attack * (cost - 1) * 10
        admit = np.where(open_to_attack, (cost <= self.trust) * (1 - doubt * cost), 1.01 - cost)
        stake = np.where(inside, self.watch * cost * (worst_cost > 1), 0.1 / (1 + cost))
        monitor = open_to_attack * doubt * stake
        return best_action(np.concatenate((np.where(inside, expel, admit), monitor), -1))


class PatrolInTurns(_Remembering):
    """Patrol for v5, where every other step monitors and the policy has to remember its doubts."""

    def __init__(self, settings: PlatoonSettings, trust: float = 3.0) -> None:
        super().__init__(settings)
        self.trust = trust

    def choose(self, observation: np.ndarray) -> np.ndarray:
        members, values, probs = defender_blocks(self.rules, observation)
        time = self._begin_step(values)

        current, cost = self._seen_at >= 0, -(values * probs).sum(-1)
        if time % 2:
            # A settled vehicle may have been replaced by one of the same value.
            stake = np.where(unsettled(probs), 1 + members * cost, 0.3 * (members == 0))
            action = best_action(np.where(current, stake * (time - self._seen_at), time + 20))
            if action:
                self._seen_at[action - 1] = time
            return action
        expel = ~unsettled(probs) * (cost - 1) * 10
        return best_action(np.where(members == 1, expel, current * (self.trust - cost)))


class Greedy(_Scripted):
    """Attacks the member whose attack is expected to do most harm."""

    role = ATTACKER

    def choose(self, observation: np.ndarray) -> np.ndarray:
        members, values, probs = attacker_blocks(self.rules, observation)
        if self.rules.level == VULNERABILITIES:
            # Only the end of the episode hurts, and attacking an outsider may prove it safe.
            return (members * (1 + fatal_chance(values, probs))).argmax(-1)
        harm = unsettled(probs) * (np.abs(values) * probs).sum(-1)
        return np.where(members == 1, harm, harm * 1e-3).argmax(-1)
