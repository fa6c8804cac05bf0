"""What happens by itself in a step: drift, ageing, security incidents and outages."""

from typing import Any

from .phases import CHAOS_PHASE, FOG_PHASE, INCIDENT_PHASE
from .scenarios import knock_out
from .state import (
    CHAOS_STEPS,
    STEPS_UNTIL_FOG,
    Arena,
    Resource,
    lean_rule,
    pick,
    shift_risk,
    uniform,
)

INCIDENT_PROBABILITY = 0.04
OUTAGE_PROBABILITY = 0.03


@lean_rule
def pass_time(arena: Arena, rng: Any) -> None:
    # v0's fog returns even at phase 0, where it hides nothing but still masks actions.
    fog_returns = arena.phase >= FOG_PHASE or not arena.corrected
    has_incidents = arena.phase >= INCIDENT_PHASE
    for slot in range(arena.slots_used):
        resource = arena.resources[slot]
        if resource.deleted:
            continue
        resource.steps_since_analysis += fog_returns
        resource.fogged |= resource.steps_since_analysis >= STEPS_UNTIL_FOG
        resource.credential_age = min(resource.credential_age + 0.01, 1.0)
        if resource.broken:
            resource.steps_broken += 1
            shift_risk(resource, 0.015)
        elif not resource.stopped:
            drifted = resource.usage + uniform(rng, -0.03, 0.03)
            resource.usage = min(max(drifted, 0.10), resource.allocated)
        if has_incidents and rng.random() < INCIDENT_PROBABILITY and not resource.broken:
            _suffer_incident(resource, pick(rng, 4))

    if arena.phase >= CHAOS_PHASE and rng.random() < OUTAGE_PROBABILITY:
        _suffer_outage(arena, rng)
    if arena.chaos:
        arena.chaos_steps += 1
        arena.chaos = arena.chaos_steps <= CHAOS_STEPS


@lean_rule
def _suffer_incident(resource: Resource, incident: int) -> None:
    if incident == 0:
        resource.vulnerable = True
        shift_risk(resource, 0.25)
    elif incident == 1:
        resource.exposure = min(resource.exposure + 0.35, 1.0)
        shift_risk(resource, 0.20)
    elif incident == 2:
        resource.over_permitted = True
        shift_risk(resource, 0.15)
    else:
        resource.unlogged = True
        shift_risk(resource, 0.05)


@lean_rule
def _suffer_outage(arena: Arena, rng: Any) -> None:
    """Break one working resource, but never the critical one in slot 0."""
    working = 0
    for slot in range(1, arena.slots_used):
        working += _is_working(arena.resources[slot])
    if working == 0:
        return
    arena.chaos = True
    to_skip = pick(rng, working)
    for slot in range(1, arena.slots_used):
        if _is_working(arena.resources[slot]):
            if to_skip == 0:
                knock_out(arena.resources[slot], 0.40)
            to_skip -= 1


@lean_rule
def _is_working(resource: Resource) -> bool:
    return not (resource.broken or resource.deleted)
