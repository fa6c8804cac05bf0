"""A PlatoonDefense defender that never monitors, and reads its rewards instead."""

from typing import Any

import numpy as np

from gymport.envs.platoon.layout import defender_blocks
from gymport.envs.platoon.settings import PlatoonSettings

from .platoon_base import Remembering, best_action, severity_chances
from .platoon_policies import harm_weight

__all__ = ["Listener"]


class Listener(Remembering):
    """Admits vehicles on trust. When its reward shows harm, it expels the likeliest culprit, and
    learns from the next reward whether it was right. From v1 on they tell it nothing."""

    def __init__(self, settings: PlatoonSettings, trust: float = 3.5) -> None:
        super().__init__(settings)
        self.trust = trust  # The highest expected cost at which a vehicle is admitted.

    def memory_type(self) -> list[tuple[Any, ...]]:
        vehicles = (self.rules.vehicles,)
        return [
            ("observation", np.float32, self._shape),
            ("action", int),
            ("unexplained", int),  # Harm in the platoon that is not yet traced to a vehicle.
            ("traced", int, vehicles),
            ("suspect", bool, vehicles),
        ]

    def decide(
        self, observations: np.ndarray, rewards: np.ndarray, memory: np.ndarray
    ) -> np.ndarray:
        members, severities, probs = defender_blocks(self.rules, observations)
        self._hear(observations, rewards, memory)
        inside, weight = members == 1, harm_weight(self.rules)
        expected, traced = (severities * probs).sum(-1), memory["traced"]

        suspects = inside & memory["suspect"] & (weight * memory["unexplained"][:, None] > 1)
        expel = np.where(weight * traced > 1, 2 + traced, 0.0)
        if (rows := np.flatnonzero(suspects.any(-1))).size:
            harm = memory["unexplained"][rows]
            chances = severity_chances(severities[rows], probs[rows], harm.max() + 1)
            # Attackers prefer costly vehicles. Two culprits match no single vehicle's total.
            guilt = (chances[np.arange(len(rows)), :, harm] + 1e-3) * expected[rows]
            expel[rows] += suspects[rows] * (1 + guilt / (1 + guilt))
        trusted = np.where(traced > 0, weight * traced < 1, weight * expected <= self.trust)
        actions = best_action(np.where(inside, expel, trusted / (1 + expected)))
        memory["observation"], memory["action"] = observations, actions
        return actions

    def _hear(self, observations: np.ndarray, rewards: np.ndarray, memory: np.ndarray) -> None:
        """Work out from the last reward what the last move and the last attack have done."""
        rules, traced, suspect = self.rules, memory["traced"], memory["suspect"]
        before, now = (defender_blocks(rules, one) for one in (memory["observation"], observations))
        toggled = memory["action"][:, None] == np.arange(1, rules.vehicles + 1)
        inside = (before.members == 1) ^ toggled
        lost = (inside.sum(-1) - rewards * rules.vehicles) * (not rules.hides_harm)
        harm = np.rint(lost / (rules.severity_cost or np.inf)).astype(int)
        unexplained = np.maximum(harm - (traced * inside).sum(-1), 0)
        rise = (unexplained - memory["unexplained"])[:, None]
        attacked = memory["observation"][:, rules.clock_at, None] == 1

        # Harm that came with an admission, or left with an expulsion, is that vehicle's.
        brought = toggled & inside & ~attacked & (rise > 0)
        taken = toggled & ~inside & (rise < 0) & (traced == 0)
        traced += (brought | taken) * np.abs(rise)
        memory["unexplained"] = unexplained - (brought * rise).sum(-1)
        suspect |= attacked & (rise > 0) & (traced == 0)
        suspect &= (now.members == 1) & (memory["unexplained"][:, None] > 0)
        # If no suspect is left, the harm came from outside as an attack was made.
        suspect |= ~suspect.any(-1, keepdims=True) & (memory["unexplained"][:, None] > 0)
        traced[((before.values != now.values) | (before.probs != now.probs)).any(-1)] = 0
