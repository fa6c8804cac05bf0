"""What happens in an episode, counted as a security study counts it."""

import numpy as np
from numpy.random import Generator

from .layout import MONITORING, Rules, State
from .rules import (
    aim,
    attack,
    attacks_due,
    compromised_value,
    defend,
    finish_step,
    is_due,
    is_look,
    looks_compromised,
    rule,
)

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


def new_counts(rules: Rules, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The `totals` and `hidden_since` with which episodes begin, a row for each."""
    return np.zeros((rows, len(EPISODE.descr))), np.full((rows, rules.vehicles), NEVER, np.int64)


@rule
def counted_step(
    rules: Rules,
    state: State,
    row: int,
    rng: Generator,
    action: int,
    targets: np.ndarray,
    totals: np.ndarray,
    hidden_since: np.ndarray,
) -> tuple[float, bool, bool]:
    """As `rules.step`, and it adds the step to `totals`.

    `hidden_since` has, for each vehicle, the step of a compromise that the defender has not seen.
    """
    time, chosen = int(state.steps[row]), (action - 1) % rules.vehicles
    looks = is_look(rules, action, time)
    if action and not looks and _is_member(rules, state, row, chosen):
        totals[FALSE_EXPULSIONS] += compromised_value(rules, state, row, chosen) == 0
    defend(rules, state, row, rng, action)
    if action and looks and looks_compromised(rules, state, row, chosen):
        _detect(totals, hidden_since, chosen, time)

    for number in range(attacks_due(rules, state, row)):
        target = aim(rules, state, row, rng, targets, number)
        was_sound = compromised_value(rules, state, row, target) == 0
        attack(rules, state, row, rng, target)
        has_fallen = was_sound and compromised_value(rules, state, row, target) != 0
        if has_fallen and _is_member(rules, state, row, target):
            totals[COMPROMISES] += 1
            hidden_since[target] = time
            if rules.level < MONITORING:
                _detect(totals, hidden_since, target, time)
    totals[MEMBER_STEPS] += state.size[row]
    for vehicle in range(rules.vehicles):
        if _is_member(rules, state, row, vehicle):
            totals[HARM] += abs(compromised_value(rules, state, row, vehicle))

    reward, terminated, truncated = finish_step(rules, state, row, rng, action)
    if is_due(rules.cycle_interval, time):
        for index in range(rules.cycle_num):
            hidden_since[state.cycled[row, index]] = NEVER
    totals[RETURN] += reward
    totals[LENGTH] += 1
    totals[BREACHED] = terminated
    return reward, terminated, truncated


@rule
def _is_member(rules: Rules, state: State, row: int, vehicle: int) -> bool:
    return state.known[row, rules.members_at + vehicle] != 0


@rule
def _detect(totals: np.ndarray, hidden_since: np.ndarray, vehicle: int, time: int) -> None:
    if hidden_since[vehicle] != NEVER:
        totals[DETECTIONS] += 1
        totals[DETECTION_STEPS] += time - hidden_since[vehicle]
        hidden_since[vehicle] = NEVER
