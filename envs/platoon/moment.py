"""A copy of one platoon after a step, for pictures and `info`."""

from functools import cached_property
from typing import Any

import numpy as np

from .layout import VULNERABILITIES, Blocks, Rules, State, defender_blocks
from .rules import is_due


class Moment:
    """`action` is -1 after a reset. `total` is the return so far."""

    _struck: tuple[int, ...] = ()  # Older pickles lack it.

    def __init__(
        self,
        rules: Rules,
        state: State,
        row: int,
        action: int = -1,
        reward: float = 0.0,
        total: float = 0.0,
    ) -> None:
        self.rules, self.action, self.reward, self.total = rules, action, reward, total
        self.steps, self.target = state.steps.item(row), state.target.item(row)
        several = rules.attack_budget > 1 and self.target >= 0
        self._struck = tuple(state.struck[row].tolist()) if several else ()
        cycled = self.steps > 0 and is_due(rules.cycle_interval, self.steps - 1)
        self.cycled = tuple(state.cycled[row].tolist()) if cycled else ()
        self._known, self._probs = state.known[row].copy(), state.probs[row].copy()

    @cached_property
    def known(self) -> Blocks:
        return defender_blocks(self.rules, self._known)

    @property
    def probs(self) -> np.ndarray:
        return self._probs.reshape(self.rules.vehicles, -1)

    @property
    def targets(self) -> tuple[int, ...]:
        """Every vehicle that the step attacked, or (-1,)."""
        return tuple(dict.fromkeys(self._struck)) or (self.target,)

    def acted_on(self) -> tuple[int, bool]:
        """The vehicle of the defender's action (-1 for none), and whether it was monitored."""
        if self.action <= 0:
            return -1, False
        vehicles = self.rules.vehicles
        monitoring_turn = self.rules.modes_at >= 0 and self.steps % 2 == 0
        return (self.action - 1) % vehicles, monitoring_turn or self.action > vehicles

    def info(self) -> dict[str, Any]:
        """The `info` of v5 and v6. Its arrays are views of this moment."""
        rules, known = self.rules, self._known
        several = rules.level == VULNERABILITIES
        shape, slots = (rules.vehicles, -1) if several else (-1,), len(self._probs)
        values = known[rules.values_at : rules.values_at + slots]
        modes = np.empty(rules.vehicles, np.float32)
        modes.fill(self.steps % 2)
        return {
            "action": self.action,
            "attacker_action": self.target,
            "reward": self.reward,
            "members" if several else "state": known[rules.members_at : rules.values_at],
            "severities" if several else "values": values.reshape(shape),
            "probs": self._probs.reshape(shape),
            "obs_probs": known[rules.seen_at : rules.seen_at + slots].reshape(shape),
            "modes": modes,
            "cycled": self.cycled,
        }
