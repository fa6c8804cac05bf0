"""A reset and a step, for both versions. `arena.corrected` marks where v1 departs from v0."""

from typing import Any

from .actions import is_masked, is_vetoed_by_v0, perform
from .hazards import pass_time
from .phases import BOSS_PHASE
from .scenarios import FINAL_BOSS, ORDINARY, populate
from .scoring import meets_goals, step_reward, update_totals
from .state import SLOTS, Arena, lean_rule, pick


@lean_rule
def reset(arena: Arena, rng: Any, phase: int, scenario: int, boss_probability: float) -> None:
    if scenario == ORDINARY and boss_probability > 0 and rng.random() < boss_probability:
        scenario = 1 + pick(rng, FINAL_BOSS)
    arena.scenario = scenario
    arena.phase = phase if scenario == ORDINARY else max(phase, BOSS_PHASE)
    arena.steps = arena.chaos_steps = arena.vetoes = arena.last_action = 0
    arena.vetoed = arena.won = False
    populate(arena, rng)
    update_totals(arena)
    arena.initial_cost = arena.cost
    _remember_risks(arena)


@lean_rule
def step(arena: Arena, rng: Any, action: int) -> float:
    """Play the action and return the reward."""
    kind, slot = divmod(action, SLOTS)
    arena.steps += 1
    arena.last_action = action
    # v1 judges the action by the mask that the agent saw. v0 judges it after time has passed.
    masked = is_masked(arena, kind, slot)
    pass_time(arena, rng)
    arena.vetoed = masked if arena.corrected else is_vetoed_by_v0(arena, kind, slot)

    update_totals(arena)
    cost_before, risk_before = arena.cost, arena.risk
    if arena.vetoed:
        arena.vetoes += 1
    else:
        perform(arena.resources[slot], kind)
        update_totals(arena)
    _remember_risks(arena)
    arena.won = meets_goals(arena)
    return step_reward(arena, kind, cost_before, risk_before)


@lean_rule
def _remember_risks(arena: Arena) -> None:
    for slot in range(arena.slots_used):
        resource = arena.resources[slot]
        resource.seen_risk = resource.seen_risk if resource.fogged else resource.risk
