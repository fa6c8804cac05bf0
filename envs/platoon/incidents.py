"""What happens in an episode, counted as a security study counts it."""

import numpy as np
from numpy.random import Generator

from .layout import MONITORING, NO_TARGET, Rules, State
from .rules import compromised_value, finish_step, is_due, make_moves, rule

__all__ = ["EPISODE"]

EPISODE = np.dtype(
    [
        ("defender_return", float),
        ("length", float),
        ("breached", float),
        ("harm", float),  # The members' compromised severities, added up over the steps.
        ("member_steps", float),
        ("false_expulsions", float),
        ("compromises", float),  # Attacks that compromised a member.
        ("detections", float),
        ("detection_steps", float),  # From compromise to detection, added up over detections.
    ]
)
"""The totals of one episode."""

RETURN, LENGTH, BREACHED, HARM, MEMBER_STEPS = range(5)
FALSE_EXPULSIONS, COMPROMISES, DETECTIONS, DETECTION_STEPS = range(5, 9)
NEVER = -1


@rule
def counted_step(
    rules: Rules,
    state: State,
    row: int,
    rng: Generator,
    action: int,
    target: int,
    totals: np.ndarray,
    hidden_since: np.ndarray,
) -> tuple[float, bool]:
    """Play a step, add it to `totals`, and return its reward and whether the episode is over.

    `hidden_since` has, for each vehicle, the step of a compromise that the defender has not seen.
    """
    time, chosen = int(state.steps[row]), (action - 1) % rules.vehicles
    monitors = action > rules.vehicles or (rules.modes_at >= 0 and time % 2 == 1)
    if action and monitors:
        _detect(totals, hidden_since, chosen, time)
    elif action and _is_member(rules, state, row, chosen):
        totals[FALSE_EXPULSIONS] += compromised_value(rules, state, row, chosen) == 0

    was_sound = compromised_value(rules, state, row, target) == 0
    make_moves(rules, state, row, rng, action, target)
    attacked_member = state.target[row] != NO_TARGET and _is_member(rules, state, row, target)
    if attacked_member and was_sound and compromised_value(rules, state, row, target) != 0:
        totals[COMPROMISES] += 1
        hidden_since[target] = time
        if rules.level < MONITORING:
            _detect(totals, hidden_since, target, time)
    totals[MEMBER_STEPS] += state.size[row]
    for vehicle in range(rules.vehicles):
        if _is_member(rules, state, row, vehicle):
            totals[HARM] += abs(compromised_value(rules, state, row, vehicle))

    reward, terminated, truncated = finish_step(rules, state, row, rng)
    if is_due(rules.cycle_interval, time):
        for index in range(rules.cycle_num):
            hidden_since[state.cycled[row, index]] = NEVER
    totals[RETURN] += reward
    totals[LENGTH] += 1
    totals[BREACHED] = terminated
    return reward, terminated or truncated


@rule
def _is_member(rules: Rules, state: State, row: int, vehicle: int) -> bool:
    return state.known[row, rules.members_at + vehicle] != 0


@rule
def _detect(totals: np.ndarray, hidden_since: np.ndarray, vehicle: int, time: int) -> None:
    if hidden_since[vehicle] != NEVER:
        totals[DETECTIONS] += 1
        totals[DETECTION_STEPS] += time - hidden_since[vehicle]
        hidden_since[vehicle] = NEVER
