"""The constants and arrays that the rules work on, in forms that Numba can take."""

from typing import NamedTuple

import numpy as np

# Each level up to VULNERABILITIES is the Platoon version of that number, and builds on the last.
JOIN, DANGER, VALUE, ATTACK, CYCLING, MONITORING, VULNERABILITIES, DEFENSE = range(8)

NO_TARGET = -1
FATAL_RISK = 5
MAX_SEVERITY = 5
MAX_ALARMS = 5


class Rules(NamedTuple):
    """One task. An interval of 0 means never."""

    level: int
    vehicles: int
    slots: int  # Values to a vehicle: one, or one for each vulnerability that it may have.
    kept_slots: int
    episode_length: int
    attack_interval: int
    cycle_interval: int
    cycle_num: int
    severity_cost: float
    breach_severity: int
    # Where each block of the defender's observation starts, or -1 if it has no such block.
    members_at: int
    values_at: int
    seen_at: int
    modes_at: int
    doubt_at: int
    clock_at: int
    observation_size: int
    # Older pickles lack the fields from here on.
    hides_harm: bool = False  # Whether the defender may know only a part of its reward.
    alarms_at: int = -1  # Only a detector that can err has this block.
    miss_rate: float = 0.0
    false_alarm_rate: float = 0.0
    look_cost: float = 0.0
    change_cost: float = 0.0
    breach_cost: float = 0.0
    attack_budget: int = 1


class State(NamedTuple):
    """A batch of platoons, one to a row. The single env is a batch of one."""

    known: np.ndarray  # What the defender knows, laid out as its observation.
    observations: np.ndarray  # `known` itself, except where the observation lags behind it.
    probs: np.ndarray
    steps: np.ndarray
    target: np.ndarray
    cycled: np.ndarray
    # Running totals over the members, so that a step need not visit every vehicle.
    size: np.ndarray
    burden: np.ndarray
    # Work space that the rows share.
    everyone: np.ndarray
    keys: np.ndarray
    # Older pickles lack these, and have no rule that uses them.
    observed: np.ndarray = np.zeros(0)  # The part of the last reward that the defender may know.
    on_arrival: np.ndarray = np.zeros((0, 0), np.float32)  # The probabilities before any attack.
    struck: np.ndarray = np.zeros((0, 0), np.int64)  # Every target, where a step has several.


def observation_blocks(level: int, vehicles: int, slots: int, errs: bool) -> dict[str, int]:
    """The blocks of the defender's observation in order, with their lengths."""
    members, values = {"members": vehicles}, {"values": vehicles * slots}
    common = members | values | {"seen": vehicles * slots}
    alarms = {"alarms": vehicles} if errs else {}
    return {
        JOIN: members,
        DANGER: members | values,
        VALUE: members | values,
        MONITORING: common | {"modes": vehicles},
        VULNERABILITIES: {"modes": vehicles} | common,
        DEFENSE: common | {"doubt": vehicles} | alarms | {"clock": 2},
    }.get(level, common)


def blocks_of(rules: Rules) -> dict[str, int]:
    return observation_blocks(rules.level, rules.vehicles, rules.slots, rules.alarms_at >= 0)


def new_state(rules: Rules, rows: int) -> State:
    known = np.zeros((rows, rules.observation_size), np.float32)
    errs = rules.alarms_at >= 0
    return State(
        known=known,
        observations=known.copy() if rules.level in (CYCLING, MONITORING) else known,
        probs=np.zeros((rows, rules.vehicles * rules.slots), np.float32),
        steps=np.zeros(rows, np.int64),
        target=np.full(rows, NO_TARGET, np.int64),
        cycled=np.zeros((rows, rules.cycle_num), np.int64),
        size=np.zeros(rows, np.int64),
        burden=np.zeros(rows),
        everyone=np.arange(rules.vehicles, dtype=np.int64),
        keys=np.zeros(rules.vehicles * rules.slots),
        observed=np.zeros(rows),
        on_arrival=np.zeros((rows, rules.vehicles * rules.slots * errs), np.float32),
        struck=np.full((rows, rules.attack_budget), NO_TARGET, np.int64),
    )


class Blocks(NamedTuple):
    """Views of one observation or a batch. `values` and `probs` end in (vehicles, slots)."""

    members: np.ndarray
    values: np.ndarray
    probs: np.ndarray


def _blocks(
    rules: Rules, rows: np.ndarray, members_at: int, values_at: int, probs_at: int
) -> Blocks:
    shape = (*rows.shape[:-1], rules.vehicles, rules.slots)

    def block(start: int) -> np.ndarray:
        if start < 0:
            return np.zeros(shape, np.float32)
        return rows[..., start : start + rules.vehicles * rules.slots].reshape(shape)

    members = rows[..., members_at : members_at + rules.vehicles]
    return Blocks(members, block(values_at), block(probs_at))


def defender_blocks(rules: Rules, observation: np.ndarray) -> Blocks:
    """A block that the level lacks reads as zeros."""
    return _blocks(rules, observation, rules.members_at, rules.values_at, rules.seen_at)


def attacker_blocks(rules: Rules, observation: np.ndarray) -> Blocks:
    return _blocks(rules, observation, 0, rules.vehicles, rules.vehicles * (1 + rules.slots))
