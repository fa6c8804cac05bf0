"""v0's observation: eight slots, security, cost, the episode, and the last eight steps."""

from collections import deque

import numpy as np

from .actions import KINDS, spare_share
from .observation import staleness
from .phases import FOG_PHASE, LAST_PHASE
from .scoring import downtime, meets_goals, saved_share
from .state import CRITICAL, EPISODE_STEPS, SLOTS, Arena, Resource

SHOWN_SLOTS = 8
RESOURCE_FEATURES = (
    "working",
    "risk",
    "criticality",
    "allocated",
    "running",
    "exposure",
    "sensitivity",
    "staleness",
    "alert",
    "downtime",
)
COST_RATIO_INDEX = 88
PHASE_INDEX = 96
OBSERVATION_SIZE = 125
HISTORY_STEPS = 8
HIDDEN_ALLOCATION = 0.5


class History:
    """The latest action kinds, rewards and savings, oldest first."""

    def __init__(self) -> None:
        self.kinds, self.rewards, self.savings = (
            deque([0.0] * HISTORY_STEPS, HISTORY_STEPS) for _ in range(3)
        )

    def add(self, arena: Arena, reward: float) -> None:
        self.kinds.append(arena.last_action // SLOTS / KINDS)
        self.rewards.append(min(max(reward / 5.0, -1.0), 1.0))
        self.savings.append(max(saved_share(arena), 0.0))


def observe(arena: Arena, history: History) -> np.ndarray:
    resources = arena.resources[: arena.slots_used]
    values: list[float] = []
    for resource in resources[:SHOWN_SLOTS]:
        values += _row(resource, hidden=resource.fogged and arena.phase >= FOG_PHASE)
    values += [0.0] * (SHOWN_SLOTS * len(RESOURCE_FEATURES) - len(values))

    present = [resource for resource in resources if not resource.deleted]
    *security, idle, oversized, broken = (
        sum(column) / len(present) for column in zip(*map(_averaged, present), strict=True)
    )
    values += arena.risk, *security, arena.chaos
    values += (
        arena.cost / arena.initial_cost,
        idle,
        oversized,
        sum(resource.stopped for resource in resources) / arena.slots_used,
        (arena.slots_used - len(present)) / arena.slots_used,
        saved_share(arena),
        meets_goals(arena),
    )
    values += (
        arena.steps / EPISODE_STEPS,
        arena.phase / LAST_PHASE,
        arena.chaos,
        broken,
        arena.vetoes / max(arena.steps, 1),
        0.0,  # Cascades: only slot 0 has a dependant, and it cannot be deleted.
    )
    values += *history.kinds, *history.rewards, *history.savings
    return np.array(values, np.float32)


def _row(resource: Resource, hidden: bool) -> tuple[float, ...]:
    return (
        not (resource.broken or resource.deleted),
        0.0 if hidden else resource.risk,
        resource.criticality,
        HIDDEN_ALLOCATION if hidden else resource.allocated,
        not resource.stopped,
        0.0 if hidden else resource.exposure,
        resource.sensitivity,
        staleness(resource),
        resource.criticality == CRITICAL and resource.steps_broken > 0,
        downtime(resource),
    )


def _averaged(resource: Resource) -> tuple[float, ...]:
    """What the observation averages over the resources, fog or no fog."""
    return (
        resource.vulnerable,
        resource.exposure > 0.3,
        resource.unencrypted,
        resource.unlogged,
        resource.over_permitted,
        resource.credential_age,
        resource.stopped,
        spare_share(resource) > 0.2,
        resource.broken,
    )
