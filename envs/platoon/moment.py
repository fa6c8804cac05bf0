"""A copy of one platoon after a step, for pictures and `info`."""

from typing import NamedTuple

import numpy as np

from .layout import DEFENSE, Rules, State, defender_blocks
from .rules import is_due


class Moment(NamedTuple):
    steps: int
    action: int  # -1 after a reset
    target: int
    cycled: tuple[int, ...]
    reward: float
    total: float | None
    members: np.ndarray
    values: np.ndarray
    probs: np.ndarray
    seen: np.ndarray

    def acted_on(self, rules: Rules) -> tuple[int, bool]:
        """The vehicle of the defender's action (-1 for none), and whether it was monitored."""
        if self.action <= 0:
            return -1, False
        monitoring_turn = rules.modes_at >= 0 and self.steps % 2 == 0
        return (self.action - 1) % rules.vehicles, monitoring_turn or self.action > rules.vehicles


def capture(
    rules: Rules,
    state: State,
    row: int,
    action: int = -1,
    reward: float = 0.0,
    total: float | None = None,
) -> Moment:
    steps = int(state.steps[row])
    cycled = steps > 0 and is_due(rules.cycle_interval, steps - 1)
    members, values, seen = defender_blocks(rules, state.known[row].copy())
    probs = state.probs[row].reshape(seen.shape).copy()
    replaced = tuple(state.cycled[row].tolist()) if cycled else ()
    target = int(state.target[row])
    return Moment(steps, action, target, replaced, reward, total, members, values, probs, seen)


def action_meanings(rules: Rules) -> list[str]:
    verbs = ["SELECT"] if rules.modes_at >= 0 else ["TOGGLE"]
    verbs += ["MONITOR"] * (rules.level == DEFENSE)
    return ["NOOP", *(f"{verb}_{vehicle}" for verb in verbs for vehicle in range(rules.vehicles))]
