"""The rules of GridCollect and GridReach, over one state record. Vector envs compile them."""

import math

import numpy as np

from ..compiled import rule
from .layout import (
    CAPACITY,
    CELLS,
    COLLECT_STEPS,
    DEPOT,
    DESTINATION,
    ITEM_RATE,
    ITEM_VALUE,
    LIFETIME,
    WALLED,
    WALLED_FLOOR,
)

# An arrival is the number `step * CELLS + cell`. NEVER follows an episode's last one.
NEVER = (COLLECT_STEPS + 1) * CELLS
GENERATED = -1

_TOP_RATE = float(ITEM_RATE.max())
_LOG_MISS = math.log(1 - _TOP_RATE)

COLLECT_STATE = np.dtype(
    [
        ("variant", np.int64),
        ("step", np.int64),
        ("agent", np.int64),
        ("load", np.int64),
        ("delivered", np.int64),
        ("next_arrival", np.int64),
        ("cursor", np.int64),  # Where the recorded arrivals go on, or GENERATED.
        ("item_count", np.int64),
        # In order of arrival, which decides between two items that are equally near.
        ("item_cell", np.int32, CELLS),
        ("item_time_left", np.int32, CELLS),
    ]
)
REACH_STATE = np.dtype([("agent", np.int64), ("goal", np.int64)])


def items_of(state: np.void) -> dict[int, int]:
    """The steps left to each item, by cell, oldest first."""
    count = state["item_count"]
    cells, times_left = state["item_cell"][:count], state["item_time_left"][:count]
    return dict(zip(cells.tolist(), times_left.tolist(), strict=True))


@rule
def start_collect(
    state: np.void, cursor: int, recorded: np.ndarray, rng: np.random.Generator
) -> None:
    state["step"] = state["load"] = state["delivered"] = state["item_count"] = 0
    state["agent"] = DEPOT
    state["cursor"] = cursor
    state["next_arrival"] = CELLS - 1  # The last slot before step 1.
    _queue_arrival(state, recorded, rng)


@rule
def act(state: np.void, action: int) -> float:
    """Move, pick up, deliver and age the items; return the reward. `admit_items` ends the step."""
    variant = state["variant"]
    agent = DESTINATION[variant, state["agent"], action]
    reward = 0.0 if agent == state["agent"] else -1.0
    state["agent"] = agent
    state["step"] += 1

    cells, times_left = state["item_cell"], state["item_time_left"]
    kept = 0
    for item in range(state["item_count"]):
        if cells[item] == agent and state["load"] < CAPACITY[variant]:
            state["load"] += 1
            reward += ITEM_VALUE[variant] / 2
        elif times_left[item] > 1:
            cells[kept] = cells[item]
            times_left[kept] = times_left[item] - 1
            kept += 1
    state["item_count"] = kept

    if agent == DEPOT:
        reward += state["load"] * ITEM_VALUE[variant] / 2
        state["delivered"] += state["load"]
        state["load"] = 0
    return reward


@rule
def item_is_due(state: np.void) -> bool:
    return state["next_arrival"] < min((state["step"] + 1) * CELLS, NEVER)


@rule
def admit_items(state: np.void, recorded: np.ndarray, rng: np.random.Generator) -> None:
    """Place this step's arrivals. One whose cell already holds an item is lost."""
    while item_is_due(state):
        cell, count = state["next_arrival"] % CELLS, state["item_count"]
        is_free = True
        for item in range(count):
            if state["item_cell"][item] == cell:
                is_free = False
        if is_free:
            state["item_cell"][count] = cell
            state["item_time_left"][count] = LIFETIME[state["variant"]]
            state["item_count"] = count + 1
        _queue_arrival(state, recorded, rng)


@rule
def _queue_arrival(state: np.void, recorded: np.ndarray, rng: np.random.Generator) -> None:
    if state["cursor"] == GENERATED:
        state["next_arrival"] = draw_arrival(state["variant"], state["next_arrival"], rng)
    else:
        state["next_arrival"] = recorded[state["cursor"]]
        state["cursor"] += 1


@rule
def draw_arrival(variant: int, previous: int, rng: np.random.Generator) -> int:
    """The next arrival, as if every cell tossed its own coin in every step.

    It skips ahead at the highest rate and thins to the cell's own, for a thirtieth of the draws.
    """
    arrival = previous
    while True:
        arrival += 1 + int(math.log(1.0 - rng.random()) / _LOG_MISS)
        if arrival >= NEVER:
            return NEVER
        if rng.random() * _TOP_RATE < ITEM_RATE[variant, arrival % CELLS]:
            return arrival


@rule
def start_reach(state: np.void, rng: np.random.Generator) -> None:
    """Put the agent and the goal on two different cells, each pair as likely as any other."""
    count = len(WALLED_FLOOR)
    start = rng.integers(0, count)
    state["agent"] = WALLED_FLOOR[start]
    state["goal"] = WALLED_FLOOR[(start + rng.integers(1, count)) % count]


@rule
def walk(state: np.void, action: int) -> bool:
    """Move, and say whether the agent is on the goal."""
    state["agent"] = DESTINATION[WALLED, state["agent"], action]
    return state["agent"] == state["goal"]
