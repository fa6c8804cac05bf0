"""Backward induction: one matrix game for each step and state."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gymport.common.arguments import one_of
from gymport.envs.platoon.settings import PlatoonSettings
from gymport.envs.platoon.views import AGENTS, ATTACKER, DEFENDER

from ..progress import progress_bar
from .instance import SOLVABLE_ID, Instance, draw_instance
from .matrix_games import guarantees, solve_matrix_games
from .policy import TablePolicy


@dataclass(frozen=True, eq=False)
class Solution:
    """`value` is the defender's expected return when both sides play their best."""

    instance: Instance
    value: float
    tables: dict[str, np.ndarray]

    @property
    def settings(self) -> PlatoonSettings:
        """Its `config`, given as `env_config`, makes the game that was solved."""
        return self.instance.settings

    @property
    def states(self) -> int:
        """The number of states, over all steps."""
        return self.instance.steps * self.instance.size

    @property
    def mixed_states(self) -> int:
        """The number of states in which a player has to randomise."""
        defender, attacker = (self.tables[role].max(-1) < 1 for role in AGENTS)
        return int(np.count_nonzero(defender | attacker))

    def policy(self, role: str) -> TablePolicy:
        """The equilibrium strategy of "defender" or "attacker"."""
        return TablePolicy(self.instance, one_of("role", role, AGENTS), self.tables[role])


def solve(
    id: str = SOLVABLE_ID,
    env_config: Mapping[str, Any] | None = None,
    seed: int = 0,
    *,
    progress: bool = False,
) -> Solution:
    """Solve the game whose `values` and `probs` are in `env_config`, or else drawn with `seed`."""
    instance = draw_instance(id, env_config, seed)
    tables = {
        role: np.empty((instance.steps, instance.size, count))
        for role, count in instance.action_counts.items()
    }
    values, strategies = np.zeros(instance.size), None
    for step in progress_bar(progress, "step", range(instance.steps)[::-1]):
        payoffs = instance.payoffs(values)
        strategies = solve_matrix_games(payoffs, guess=strategies)
        tables[DEFENDER][step], tables[ATTACKER][step] = strategies
        values = np.mean(guarantees(payoffs, strategies), axis=0)
    return Solution(instance, float(values[instance.start]), tables)
