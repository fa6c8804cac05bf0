"""Cost, risk, the win and the reward."""

from .actions import FEE, WAIT
from .phases import COST_GOAL, SECURITY_GOAL, SECURITY_PHASE
from .state import EPISODE_STEPS, Arena, Resource, lean_rule

STOPPED_COST_SHARE = 0.05
ARCHIVED_COST_SHARE = 0.30


@lean_rule
def resource_cost(resource: Resource) -> float:
    idle_share = ARCHIVED_COST_SHARE if resource.archived else STOPPED_COST_SHARE
    return resource.allocated * (idle_share if resource.stopped else 1.0)


@lean_rule
def update_totals(arena: Arena) -> None:
    """Sum the cost, and average the risk by criticality."""
    cost = weighted_risk = weight = 0.0
    for slot in range(arena.slots_used):
        resource = arena.resources[slot]
        if not resource.deleted:
            cost += resource_cost(resource)
            weighted_risk += resource.risk * resource.criticality
            weight += resource.criticality
    arena.cost = cost
    arena.risk = weighted_risk / weight


@lean_rule
def saved_share(arena: Arena) -> float:
    return (arena.initial_cost - arena.cost) / arena.initial_cost


@lean_rule
def meets_goals(arena: Arena) -> bool:
    return (
        arena.cost / arena.initial_cost < COST_GOAL[arena.phase]
        and 1.0 - arena.risk >= SECURITY_GOAL[arena.phase]
        and not arena.resources[0].broken
    )


@lean_rule
def step_reward(arena: Arena, kind: int, cost_before: float, risk_before: float) -> float:
    broken = 0
    neglect = 0.0
    for slot in range(arena.slots_used):
        resource = arena.resources[slot]
        present = not resource.deleted
        broken += present & resource.broken
        if present & (resource.risk > 0.60) & (not resource.fogged):
            neglect += 0.02 * (1.0 + downtime(resource)) * resource.criticality

    progress = 3.0 * (cost_before - arena.cost) / arena.initial_cost
    progress += 4.0 * (risk_before - arena.risk)
    reward = min(max(progress, -1.0), 2.0) - FEE[kind]
    reward -= 0.25 * (arena.cost / arena.initial_cost + broken / arena.slots_used)
    if arena.phase >= SECURITY_PHASE:
        reward -= 0.35 * arena.risk + min(neglect, 0.20)
    if arena.vetoed:
        reward -= 0.10
    elif kind == WAIT:
        reward += _waiting_reward(arena)

    if arena.won or arena.steps >= EPISODE_STEPS:
        return min(max(reward + _closing_reward(arena), -30.0), 60.0)
    return min(max(reward, -2.0), 5.0)


@lean_rule
def downtime(resource: Resource) -> float:
    return min(resource.steps_broken / EPISODE_STEPS, 1.0)


@lean_rule
def _waiting_reward(arena: Arena) -> float:
    if arena.chaos:
        return 0.10
    if arena.risk < 0.10 and arena.cost < arena.initial_cost * 0.60:
        return 0.05
    if arena.risk < 0.25:
        return 0.01
    return -0.05 if arena.risk < 0.50 else -0.15


@lean_rule
def _closing_reward(arena: Arena) -> float:
    if arena.won:
        outcome = 15.0 + 10.0 * (1.0 - arena.steps / EPISODE_STEPS)
    else:
        outcome = 3.0 * max(saved_share(arena), 0.0) - 5.0
    return outcome - 10.0 * arena.risk
