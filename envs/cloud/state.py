"""The state of one arena, and the draws that change it.

Rules read the state by attribute. A single env gives them these dataclasses, which are quick in
plain Python; the vector env gives them NumPy records with the same fields, which Numba compiles.
"""

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from ..compiled import rule_with
from ..draws import below

SLOTS = 10
EPISODE_STEPS = 150
LOW, MEDIUM, CRITICAL = 0.3, 0.6, 1.0
STEPS_UNTIL_FOG = 15
CHAOS_STEPS = 20

# The keys of v1's `info` that the single and the vector env share, and the fields behind them.
STATUS_FIELDS = {"is_success": "won", "phase": "phase", "scenario": "scenario", "vetoed": "vetoed"}

# For a rule that neither allocates nor divides by zero: Numba omits reference counts and checks.
lean_rule = rule_with(_nrt=False, error_model="numpy", forceinline=True)


@dataclass(slots=True)
class Resource:
    criticality: float = 0.0
    allocated: float = 0.0
    usage: float = 0.0
    risk: float = 0.0
    seen_risk: float = 0.0
    exposure: float = 0.0
    credential_age: float = 0.0
    sensitivity: float = 0.0
    steps_since_analysis: int = 0
    steps_broken: int = 0
    storage: bool = False
    broken: bool = False
    stopped: bool = False
    archived: bool = False
    deleted: bool = False
    fogged: bool = False
    dependencies_known: bool = False
    vulnerable: bool = False
    unencrypted: bool = False
    over_permitted: bool = False
    unlogged: bool = False


@dataclass(slots=True)
class Arena:
    initial_cost: float = 1.0
    cost: float = 1.0
    risk: float = 0.0
    phase: int = 0
    scenario: int = 0
    slots_used: int = 0
    steps: int = 0
    chaos_steps: int = 0
    vetoes: int = 0
    last_action: int = 0
    corrected: bool = True  # v1's rules, as against v0's.
    chaos: bool = False
    vetoed: bool = False
    won: bool = False
    resources: list[Resource] = field(default_factory=lambda: [Resource() for _ in range(SLOTS)])


def _record_type(cls: type) -> np.dtype:
    columns: dict[Any, Any] = {float: np.float64, int: np.int64, bool: np.bool_}
    layout = [
        (each.name, columns.get(each.type) or (_record_type(Resource), (SLOTS,)))
        for each in fields(cls)
    ]
    return np.dtype(layout, align=True)


def arena_records(count: int) -> np.ndarray:
    """A batch of v1 arenas."""
    arenas = np.zeros(count, _record_type(Arena))
    arenas["corrected"] = True
    return arenas


@lean_rule
def uniform(rng: Any, low: float, high: float) -> float:
    """The draw of `rng.uniform`, which takes NumPy several times as long."""
    return low + (high - low) * rng.random()


@lean_rule
def pick(rng: Any, count: int) -> int:
    return below(rng, count)


@lean_rule
def shift_risk(resource: Resource, change: float) -> None:
    resource.risk = min(max(resource.risk + change, 0.0), 1.0)
