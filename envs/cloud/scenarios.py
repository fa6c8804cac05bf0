"""How an episode begins. The order of the draws is part of v0's trajectories."""

from typing import Any

from .phases import (
    CHAOS_PHASE,
    FOG_PHASE,
    OPENING_CHAOS_PROBABILITY,
    RESOURCE_COUNT,
    SECURITY_PHASE,
)
from .state import CRITICAL, LOW, MEDIUM, Arena, Resource, lean_rule, shift_risk, uniform

SCENARIO_NAMES = (
    "ordinary",
    "cost crisis",
    "security breach",
    "infrastructure failure",
    "traffic surge",
    "final boss",
)
ORDINARY, COST_CRISIS, BREACH, FAILURE, SURGE, FINAL_BOSS = range(len(SCENARIO_NAMES))
STORAGE_SLOTS = (2, 5, 9)
UNSEEN_RISK = 0.5


@lean_rule
def populate(arena: Arena, rng: Any) -> None:
    """Draw the resources of the arena's phase and scenario."""
    arena.slots_used = RESOURCE_COUNT[arena.phase]
    for slot in range(arena.slots_used):
        resource = arena.resources[slot]
        lesser = MEDIUM if slot < arena.slots_used // 2 else LOW
        resource.criticality = CRITICAL if slot == 0 else lesser
        resource.storage = slot in STORAGE_SLOTS
        _provision(resource, arena.phase, rng)

    arena.chaos = arena.scenario in (FAILURE, FINAL_BOSS)
    if arena.phase >= CHAOS_PHASE and rng.random() < OPENING_CHAOS_PROBABILITY[arena.phase]:
        arena.chaos = True
        knock_out(arena.resources[1], 0.40)
        knock_out(arena.resources[2], 0.40)

    for slot in range(arena.slots_used):
        _apply_boss(arena.resources[slot], slot, arena.scenario, rng)


@lean_rule
def knock_out(resource: Resource, added_risk: float) -> None:
    resource.broken = True
    shift_risk(resource, added_risk)


@lean_rule
def _provision(resource: Resource, phase: int, rng: Any) -> None:
    resource.broken = resource.stopped = resource.archived = resource.deleted = False
    resource.steps_since_analysis = resource.steps_broken = 0
    resource.fogged = phase >= FOG_PHASE
    resource.dependencies_known = phase < FOG_PHASE
    resource.seen_risk = UNSEEN_RISK

    resource.allocated = uniform(rng, 0.70, 1.00)
    resource.usage = uniform(rng, 0.15, 0.50)
    rng.random()  # v0 draws a risk and an exposure that it never uses.
    resource.credential_age = uniform(rng, 0.0, 0.3)
    rng.random()
    resource.sensitivity = uniform(rng, 0.3, 0.8)

    flawed = phase >= SECURITY_PHASE
    resource.vulnerable = flawed and rng.random() < 0.40
    resource.unencrypted = flawed and rng.random() <= 0.30
    resource.over_permitted = flawed and rng.random() < 0.30
    resource.unlogged = flawed and rng.random() <= 0.20
    if flawed:
        resource.exposure = uniform(rng, 0.10, 0.40)
        resource.risk = uniform(rng, 0.30, 0.60)
    else:
        resource.risk = uniform(rng, 0.02, 0.08)
        resource.exposure = uniform(rng, 0.0, 0.05)


@lean_rule
def _apply_boss(resource: Resource, slot: int, scenario: int, rng: Any) -> None:
    if scenario == COST_CRISIS:
        resource.allocated = min(resource.allocated + uniform(rng, 0.10, 0.25), 1.0)
        resource.usage = max(resource.usage - 0.10, 0.10)
    elif scenario == BREACH:
        resource.vulnerable = rng.random() < 0.60
        resource.unencrypted = rng.random() >= 0.30
        resource.over_permitted = rng.random() < 0.50
        resource.unlogged = rng.random() >= 0.40
        resource.exposure = uniform(rng, 0.30, 0.80)
        resource.risk = uniform(rng, 0.40, 0.90)
    elif scenario == FAILURE and slot < 3:
        knock_out(resource, 0.50)
    elif scenario == SURGE:
        resource.usage = min(resource.allocated - 0.05, uniform(rng, 0.75, 0.95))
        resource.risk = min(resource.risk + 0.10, 0.50)
    elif scenario == FINAL_BOSS:
        resource.allocated = min(resource.allocated + 0.15, 1.0)
        resource.vulnerable = rng.random() < 0.50
        resource.unencrypted = rng.random() >= 0.40
        resource.exposure = uniform(rng, 0.20, 0.70)
        resource.risk = uniform(rng, 0.30, 0.80)
        resource.broken = resource.broken or slot < 2
