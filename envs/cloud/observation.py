"""v1's observation: a row for each of the ten slots, then the account as a whole.

Nothing in it depends on what the fog hides, except through the total bill.
"""

from typing import Any

import numpy as np
from gymnasium import spaces

from .phases import COST_GOAL, LAST_PHASE, SECURITY_GOAL
from .scoring import downtime, resource_cost
from .state import CHAOS_STEPS, EPISODE_STEPS, SLOTS, STEPS_UNTIL_FOG, Arena, Resource, lean_rule

RESOURCE_FEATURES = (
    "present",
    "criticality",
    "broken",
    "downtime",
    "stopped",
    "fogged",
    "staleness",
    "dependencies_known",
    "seen_risk",
    # These read 0 under fog.
    "cost",
    "usage",
    "exposure",
    "credential_age",
    "vulnerable",
    "unencrypted",
    "unlogged",
)
ACCOUNT_FEATURES = (
    "cost_ratio",
    "cost_goal",
    "cost_excess",
    "seen_risk",
    "risk_goal",
    "risk_excess",
    "fogged_share",
    "broken_share",
    "chaos",
    "chaos_elapsed",
    "time_elapsed",
    "phase",
)
ROW_SIZE = len(RESOURCE_FEATURES)
ACCOUNT_START = SLOTS * ROW_SIZE
OBSERVATION_SIZE = ACCOUNT_START + len(ACCOUNT_FEATURES)


def observation_space() -> spaces.Box:
    high = np.ones(OBSERVATION_SIZE, np.float32)
    high[ACCOUNT_START] = 1.5  # Resizing up can take an allocation from 0.7 to 1.
    return spaces.Box(np.zeros_like(high), high)


@lean_rule
def write_observation(arena: Arena, out: Any) -> None:
    weight = seen_risk = 0.0
    present = fogged = broken = 0
    for slot in range(SLOTS):
        resource = arena.resources[slot]
        if slot >= arena.slots_used or resource.deleted:
            for column in range(ROW_SIZE):
                out[slot * ROW_SIZE + column] = 0.0
            continue
        _write_row(resource, out, slot * ROW_SIZE)
        weight += resource.criticality
        seen_risk += resource.seen_risk * resource.criticality
        present += 1
        fogged += resource.fogged
        broken += resource.broken

    cost_ratio, cost_goal = arena.cost / arena.initial_cost, COST_GOAL[arena.phase]
    seen_risk, risk_goal = seen_risk / weight, 1.0 - SECURITY_GOAL[arena.phase]
    out[ACCOUNT_START] = cost_ratio
    out[ACCOUNT_START + 1] = cost_goal
    out[ACCOUNT_START + 2] = max(cost_ratio - cost_goal, 0.0)
    out[ACCOUNT_START + 3] = seen_risk
    out[ACCOUNT_START + 4] = risk_goal
    out[ACCOUNT_START + 5] = max(seen_risk - risk_goal, 0.0)
    out[ACCOUNT_START + 6] = fogged / present
    out[ACCOUNT_START + 7] = broken / present
    out[ACCOUNT_START + 8] = arena.chaos
    out[ACCOUNT_START + 9] = min(arena.chaos_steps / CHAOS_STEPS, 1.0)
    out[ACCOUNT_START + 10] = min(arena.steps / EPISODE_STEPS, 1.0)
    out[ACCOUNT_START + 11] = arena.phase / LAST_PHASE


@lean_rule
def staleness(resource: Resource) -> float:
    return min(resource.steps_since_analysis / STEPS_UNTIL_FOG, 1.0)


@lean_rule
def _write_row(resource: Resource, out: Any, start: int) -> None:
    out[start] = 1.0
    out[start + 1] = resource.criticality
    out[start + 2] = resource.broken
    out[start + 3] = downtime(resource)
    out[start + 4] = resource.stopped
    out[start + 5] = resource.fogged
    out[start + 6] = staleness(resource)
    out[start + 7] = resource.dependencies_known
    out[start + 8] = resource.seen_risk
    if resource.fogged:
        for column in range(9, ROW_SIZE):
            out[start + column] = 0.0
        return
    out[start + 9] = resource_cost(resource)
    out[start + 10] = resource.usage
    out[start + 11] = resource.exposure
    out[start + 12] = resource.credential_age
    out[start + 13] = resource.vulnerable
    out[start + 14] = resource.unencrypted
    out[start + 15] = resource.unlogged
