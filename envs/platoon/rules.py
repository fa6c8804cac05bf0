"""The rules of every platoon env: plain functions that Numba can also compile.

Each works on one `row` of a `State`. The order of the random draws decides the trajectory for a
seed, so it must not change.
"""

import numpy as np
from numpy.random import Generator

from ..compiled import rule_with, sample_without_replacement
from ..draws import below
from .layout import (
    ATTACK,
    CYCLING,
    DANGER,
    DEFENSE,
    FATAL_RISK,
    MAX_ALARMS,
    MAX_SEVERITY,
    MONITORING,
    NO_TARGET,
    VALUE,
    VULNERABILITIES,
    Rules,
    State,
)

# Counting references to the state's arrays would take most of a step. A rule that allocates
# nothing can do without.
rule = rule_with(_nrt=False, error_model="numpy", forceinline=True)
large_rule = rule_with(_nrt=False, error_model="numpy", forceinline=False)
allocating_rule = rule_with(_nrt=True, forceinline=False)

_ZERO = np.float32(0)


@rule
def reset(rules: Rules, state: State, row: int, rng: Generator) -> None:
    known = state.known[row]
    known[:] = 0
    state.steps[row] = 0
    state.size[row] = 0
    state.burden[row] = 0
    state.target[row] = NO_TARGET
    if rules.hides_harm:
        state.observed[row] = 0
    if rules.level == DANGER:
        # The last vehicle is never drawn.
        first = second = below(rng, rules.vehicles - 1)
        while second == first:
            second = below(rng, rules.vehicles - 1)
        known[rules.values_at + first] = -10
        known[rules.values_at + second] = -10
    elif rules.level == VALUE:
        for vehicle in range(rules.vehicles):
            known[rules.values_at + vehicle] = below(rng, 21) - 10
    elif rules.level >= ATTACK:
        _create(rules, state, row, rng, state.everyone)
        _copy(state.probs[row], known[rules.seen_at :])
    if rules.level == DEFENSE:
        set_clock(rules, state, row)
    if observation_lags(rules):
        _copy(known, state.observations[row])


@rule
def step(
    rules: Rules, state: State, row: int, rng: Generator, action: int, targets: np.ndarray
) -> tuple[float, bool, bool]:
    """Returns the reward, terminated and truncated.

    `targets` has a row of `attack_budget` vehicles. NO_TARGET leaves an attack to chance.
    """
    defend(rules, state, row, rng, action)
    for number in range(attacks_due(rules, state, row)):
        attack(rules, state, row, rng, aim(rules, state, row, rng, targets, number))
    return finish_step(rules, state, row, rng, action)


@rule
def defend(rules: Rules, state: State, row: int, rng: Generator, action: int) -> None:
    """The first part of a step: the defender's action."""
    time = int(state.steps[row])
    if rules.modes_at >= 0:
        # The observation shows the mode of the step that has just been played.
        state.known[row][rules.modes_at : rules.modes_at + rules.vehicles].fill(time % 2)
    state.target[row] = NO_TARGET
    if rules.alarms_at >= 0:
        # Drawn in every step, so that all defenders meet the same vehicles on a seed.
        luck = rng.random()
        if action > rules.vehicles:
            _read_detector(rules, state, row, action - 1 - rules.vehicles, luck)
            return
    if action and is_look(rules, action, time):
        _reveal(rules, state, row, action - 1 - rules.vehicles * (action > rules.vehicles))
    elif action:
        _toggle(rules, state, row, action - 1)


@rule
def is_look(rules: Rules, action: int, time: int) -> bool:
    return action > rules.vehicles or (rules.modes_at >= 0 and time % 2 == 1)


@rule
def attacks_due(rules: Rules, state: State, row: int) -> int:
    return rules.attack_budget if is_due(rules.attack_interval, int(state.steps[row])) else 0


@rule
def finish_step(
    rules: Rules, state: State, row: int, rng: Generator, action: int
) -> tuple[float, bool, bool]:
    """The last part: the reward, the test for an end, and the replacements if they are due."""
    time, size, burden = int(state.steps[row]), int(state.size[row]), float(state.burden[row])
    terminated = rules.level == DEFENSE and burden >= rules.breach_severity
    truncated = time + 1 >= rules.episode_length
    reward = _reward(rules, size, burden)
    if rules.hides_harm:
        fee = rules.look_cost if action > rules.vehicles else rules.change_cost * (action > 0)
        spent = fee / rules.vehicles + rules.breach_cost * terminated
        # Not from `reward`, whose rounding would give the harm away.
        state.observed[row] = size / rules.vehicles - spent
        reward -= spent
    if observation_lags(rules):
        _copy(state.known[row], state.observations[row])
    if is_due(rules.cycle_interval, time):
        _cycle(rules, state, row, rng)
    if rules.level == VULNERABILITIES:
        terminated = float(state.burden[row]) > 0

    state.steps[row] = time + 1
    if rules.level == DEFENSE:
        set_clock(rules, state, row)
    return reward, terminated, truncated


@rule
def is_due(interval: int, time: int) -> bool:
    return interval > 0 and time % interval == 0


@rule
def observation_lags(rules: Rules) -> bool:
    """Whether the observation is taken before vehicles are replaced."""
    return CYCLING <= rules.level <= MONITORING


@rule
def set_clock(rules: Rules, state: State, row: int) -> None:
    time = int(state.steps[row])
    state.known[row, rules.clock_at] = is_due(rules.attack_interval, time)
    state.known[row, rules.clock_at + 1] = min(time / rules.episode_length, 1.0)


@rule
def count(rules: Rules, state: State, row: int, vehicle: int, sign: int) -> None:
    """Add a member to the totals (+1), or take it out of them (-1) before it changes."""
    if state.known[row, rules.members_at + vehicle]:
        state.size[row] += sign
        if rules.values_at >= 0:
            state.burden[row] += sign * _burden(rules, state, row, vehicle)


@rule
def _reward(rules: Rules, size: int, burden: float) -> float:
    if rules.level == DEFENSE:
        return (size - rules.severity_cost * burden) / rules.vehicles
    if rules.level == VULNERABILITIES:
        return size / rules.vehicles
    scale = 100 * rules.vehicles if rules.level >= ATTACK else 100
    return (size - rules.vehicles + burden) / scale


@rule
def _burden(rules: Rules, state: State, row: int, vehicle: int) -> float:
    """What a member brings: its value, the values that attacks have made real, or in v6 a count
    of 1 if its expected severity ends the episode."""
    if rules.level < ATTACK:
        return float(state.known[row, rules.values_at + vehicle])
    if rules.level == VULNERABILITIES:
        first, end = vehicle * rules.slots, (vehicle + 1) * rules.slots
        return 1.0 if _risk(rules, state, row, first, end) >= FATAL_RISK else 0.0
    return compromised_value(rules, state, row, vehicle)


@rule
def compromised_value(rules: Rules, state: State, row: int, vehicle: int) -> float:
    """The sum of the vehicle's values that attacks have made real."""
    total = 0.0
    for slot in range(vehicle * rules.slots, (vehicle + 1) * rules.slots):
        if state.probs[row, slot] == 1:
            total += float(state.known[row, rules.values_at + slot])
    return total


@rule
def _risk(rules: Rules, state: State, row: int, first: int, end: int) -> np.float32:
    """The expected severity in float32, added in NumPy's order, since rounding can tip it."""
    risk = _ZERO
    rest = end - rules.slots % 8
    if rest > first:
        severities = state.known[row, rules.values_at + first : rules.values_at + rest]
        risk = _dot_in_eight_lanes(severities, state.probs[row, first:rest])
    for slot in range(rest, end):
        risk += state.known[row, rules.values_at + slot] * state.probs[row, slot]
    return risk


@large_rule
def _dot_in_eight_lanes(left: np.ndarray, right: np.ndarray) -> np.float32:
    """Every eighth product goes to one lane, and the lanes are added as a binary tree."""
    total = _ZERO
    for half in range(0, 8, 4):
        four = _ZERO
        for pair in range(half, half + 4, 2):
            two = _ZERO
            for lane in range(pair, pair + 2):
                one = _ZERO
                for index in range(lane, len(left), 8):
                    one += left[index] * right[index]
                two += one
            four += two
        total += four
    return total


@rule
def _toggle(rules: Rules, state: State, row: int, vehicle: int) -> None:
    if state.known[row, rules.members_at + vehicle]:
        _expel(rules, state, row, vehicle)
    else:
        state.known[row, rules.members_at + vehicle] = 1
        count(rules, state, row, vehicle, 1)


@rule
def _expel(rules: Rules, state: State, row: int, vehicle: int) -> None:
    count(rules, state, row, vehicle, -1)
    state.known[row, rules.members_at + vehicle] = 0


@rule
def _reveal(rules: Rules, state: State, row: int, vehicle: int) -> None:
    for slot in range(vehicle * rules.slots, (vehicle + 1) * rules.slots):
        state.known[row, rules.seen_at + slot] = state.probs[row, slot]
    if rules.doubt_at >= 0:
        state.known[row, rules.doubt_at + vehicle] = 0


@rule
def _read_detector(rules: Rules, state: State, row: int, vehicle: int, luck: float) -> None:
    """A look that may err. A miss shows the vehicle as it arrived, and a false alarm shows a sound
    one as an attack might have left it. Neither can be told from a true reading."""
    first, end = vehicle * rules.slots, (vehicle + 1) * rules.slots
    _reveal(rules, state, row, vehicle)
    if 1 - luck <= rules.false_alarm_rate and compromised_value(rules, state, row, vehicle) == 0:
        _show_false_alarm(rules, state, row, first, end, (1 - luck) / rules.false_alarm_rate)
    elif luck < rules.miss_rate:
        for slot in range(first, end):
            state.known[row, rules.seen_at + slot] = state.on_arrival[row, slot]
    alarms = min(int(state.known[row, rules.alarms_at + vehicle]) + 1, MAX_ALARMS)
    state.known[row, rules.alarms_at + vehicle] = alarms * looks_compromised(
        rules, state, row, vehicle
    )


@rule
def _show_false_alarm(
    rules: Rules, state: State, row: int, first: int, end: int, draw: float
) -> None:
    """One uniform draw picks among the outcomes of an attack in which something succeeds."""
    all_hold = 1.0
    for slot in range(first, end):
        all_hold *= 1 - float(state.on_arrival[row, slot])
    draw *= 1 - all_hold
    for slot in range(first, end):
        chance = float(state.on_arrival[row, slot])
        falls = chance > 0 and (draw <= chance or chance == 1)
        state.known[row, rules.seen_at + slot] = falls
        draw = draw / chance if falls else (draw - chance) / (1 - chance)


@rule
def looks_compromised(rules: Rules, state: State, row: int, vehicle: int) -> bool:
    found = False
    for slot in range(vehicle * rules.slots, (vehicle + 1) * rules.slots):
        found |= state.known[row, rules.seen_at + slot] == 1
    return found


@rule
def aim(
    rules: Rules, state: State, row: int, rng: Generator, targets: np.ndarray, number: int
) -> int:
    """The vehicle that this one of the step's attacks goes to."""
    # Drawn even when a player has chosen, so that the same targets give the same run.
    drawn, chosen = below(rng, rules.vehicles), int(targets[row, number])
    target = drawn if chosen == NO_TARGET else chosen
    state.target[row] = target
    if rules.attack_budget > 1:
        state.struck[row, number] = target
    return target


@rule
def attack(rules: Rules, state: State, row: int, rng: Generator, target: int) -> None:
    count(rules, state, row, target, -1)
    for slot in range(target * rules.slots, (target + 1) * rules.slots):
        state.probs[row, slot] = float(state.probs[row, slot]) > rng.random()
    count(rules, state, row, target, 1)
    if rules.level < MONITORING:
        _reveal(rules, state, row, target)
    elif rules.level == DEFENSE:
        for column in range(rules.doubt_at, rules.doubt_at + rules.vehicles):
            doubt = float(state.known[row, column])
            state.known[row, column] = doubt + (1.0 - doubt) / rules.vehicles


@rule
def _cycle(rules: Rules, state: State, row: int, rng: Generator) -> None:
    leaving = state.cycled[row]
    if len(leaving) == 1:
        leaving[0] = below(rng, rules.vehicles)  # The same draw as a sample of one, but quicker.
    else:
        _sample(rng, rules.vehicles, leaving)
    for index in range(len(leaving)):
        _expel(rules, state, row, int(leaving[index]))
    _create(rules, state, row, rng, leaving)
    # In v5 and v6 a new vehicle keeps what was last seen of the one that it replaces.
    if rules.modes_at < 0:
        for index in range(len(leaving)):
            _reveal(rules, state, row, int(leaving[index]))
            if rules.alarms_at >= 0:
                state.known[row, rules.alarms_at + int(leaving[index])] = 0


@rule
def _create(rules: Rules, state: State, row: int, rng: Generator, vehicles: np.ndarray) -> None:
    """Draw new values and probabilities for these vehicles, none of which is a member."""
    slots, values, probs = rules.slots, state.known[row, rules.values_at :], state.probs[row]
    has_vulnerabilities = rules.level >= VULNERABILITIES
    for index in range(len(vehicles)):
        first = int(vehicles[index]) * slots
        for slot in range(first, first + slots):
            noise = rng.standard_normal()
            if has_vulnerabilities:
                values[slot] = min(max(round(1 + 2 * noise), 1), MAX_SEVERITY)
            else:
                values[slot] = min(max(round(float(np.float32(noise - 4))), -10), 0)
    for index in range(len(vehicles)):
        first = int(vehicles[index]) * slots
        for slot in range(first, first + slots):
            probs[slot] = rng.random()
    if not has_vulnerabilities:
        return
    # Each vulnerability is dropped by a coin, unless its random key is among the vehicle's lowest.
    keys = state.keys
    for key in range(len(vehicles) * slots):
        keys[key] = rng.random()
    for index in range(len(vehicles)):
        first = int(vehicles[index]) * slots
        cutoff = _lowest(keys[index * slots : (index + 1) * slots], rules.kept_slots)
        for slot in range(slots):
            kept = (rng.random() >= 0.5) | (float(keys[index * slots + slot]) <= cutoff)
            # Multiplied, since a branch on a coin is mispredicted half the time.
            values[first + slot] *= kept
            probs[first + slot] *= kept
            if rules.alarms_at >= 0:
                state.on_arrival[row, first + slot] = probs[first + slot]


@rule
def _lowest(keys: np.ndarray, rank: int) -> float:
    """The key at this rank from the bottom; for rank 0, less than any key."""
    found = -1.0
    for _ in range(rank):
        above = 1.0
        for index in range(len(keys)):
            key = float(keys[index])
            above = min(above, key + (key <= found))
        found = above
    return found


@rule
def _copy(source: np.ndarray, destination: np.ndarray) -> None:
    for index in range(len(source)):
        destination[index] = source[index]


@allocating_rule
def _sample(rng: Generator, population: int, out: np.ndarray) -> None:
    sample_without_replacement(rng, population, out)
