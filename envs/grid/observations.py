"""What the agent sees. Each observer fills a flat array; docs/grid.md lists the entries."""

import numpy as np
from gymnasium import spaces

from ..compiled import rule
from .layout import (
    ACTIONS,
    CAPACITY,
    CELLS,
    COLLECT_STEPS,
    COLUMN,
    DEPOT,
    DESTINATION,
    ITEM_VALUE,
    LIFETIME,
    LONGEST_PATH,
    MANHATTAN,
    PATH,
    ROW,
    SIDE,
    WALLS,
)

OBSERVATIONS = ("original", "scaled", "planes")
ORIGINAL, SCALED, PLANES = range(3)

# Where each part of the original features starts.
AGENT, ITEM, ITEM_TIME, DEPOT_MARK, FREE_CAPACITY = 0, 25, 50, 75, 100
ITEM_DISTANCE, DEPOT_DISTANCE, NEAREST, EDGES, ITEM_COUNT = 101, 126, 151, 154, 158
NO_ITEM = 1000

# The scaled features share AGENT and ITEM_TIME. The rest are their own.
ITEM_PROFIT, ITEM_PATH, LOAD, FULL, DEPOT_PATH, TIME_LEFT, CLOSING = 25, 75, 100, 101, 102, 103, 104
OUTLOOK = 105
MOVES, HOMEWARD, PICKS_UP, NEARNESS, BEST_PROFIT, BEST_RATE, TOTAL_PROFIT = range(7)
OUTLOOK_SIZE = 7
CLOSING_STEPS = 20

# The planes share AGENT and ITEM_TIME too.
WALL_PLANE, DEPOT_PLANE, LOAD_PLANE, TIME_PLANE = 25, 75, 100, 125


def collect_space(kind: int, variant: int) -> spaces.Box:
    if kind == PLANES:
        return spaces.Box(0, 1, (6, SIDE, SIDE), np.float32)
    if kind == SCALED:
        return spaces.Box(0, 1, (OUTLOOK + ACTIONS * OUTLOOK_SIZE,), np.float32)
    high = np.ones(ITEM_COUNT + 1, np.float32)
    high[FREE_CAPACITY] = CAPACITY[variant]
    high[ITEM_DISTANCE:NEAREST] = MANHATTAN.max()
    high[NEAREST:EDGES] = NO_ITEM
    high[EDGES:ITEM_COUNT] = SIDE - 1
    high[ITEM_COUNT] = CELLS
    return spaces.Box(np.zeros_like(high), high, dtype=np.float32)


@rule
def observe_collect(kind: int, state: np.void, out: np.ndarray) -> None:
    out[:] = 0
    out[AGENT + state["agent"]] = 1
    lifetime = LIFETIME[state["variant"]]
    for item in range(state["item_count"]):
        out[ITEM_TIME + state["item_cell"][item]] = state["item_time_left"][item] / lifetime
    if kind == ORIGINAL:
        _add_original(state, out)
    elif kind == SCALED:
        _add_scaled(state, out)
    else:
        _add_planes(state, out)


@rule
def _add_original(state: np.void, out: np.ndarray) -> None:
    agent = state["agent"]
    out[DEPOT_MARK + DEPOT] = 1
    out[FREE_CAPACITY] = CAPACITY[state["variant"]] - state["load"]
    out[DEPOT_DISTANCE + DEPOT] = MANHATTAN[agent, DEPOT]
    out[NEAREST] = out[NEAREST + 1] = out[NEAREST + 2] = NO_ITEM
    for item in range(state["item_count"]):
        cell = state["item_cell"][item]
        distance = MANHATTAN[agent, cell]
        out[ITEM + cell] = 1
        out[ITEM_DISTANCE + cell] = distance
        if distance < out[NEAREST]:
            out[NEAREST] = distance
            out[NEAREST + 1] = out[ITEM_TIME + cell]
            out[NEAREST + 2] = MANHATTAN[cell, DEPOT]
    out[EDGES] = ROW[agent]
    out[EDGES + 1] = SIDE - 1 - ROW[agent]
    out[EDGES + 2] = COLUMN[agent]
    out[EDGES + 3] = SIDE - 1 - COLUMN[agent]
    out[ITEM_COUNT] = state["item_count"]


@rule
def _add_scaled(state: np.void, out: np.ndarray) -> None:
    variant, agent = state["variant"], state["agent"]
    longest, home = LONGEST_PATH[variant], PATH[variant, agent, DEPOT]
    time_left = max(COLLECT_STEPS - state["step"], 0)
    out[LOAD] = state["load"] / CAPACITY[variant]
    out[FULL] = state["load"] == CAPACITY[variant]
    out[DEPOT_PATH] = home / longest
    out[TIME_LEFT] = time_left / COLLECT_STEPS
    out[CLOSING] = max(CLOSING_STEPS - time_left, 0) / CLOSING_STEPS
    for item in range(state["item_count"]):
        cell = state["item_cell"][item]
        out[ITEM_PATH + cell] = PATH[variant, agent, cell] / longest
    for action in range(ACTIONS):
        there = DESTINATION[variant, agent, action]
        outlook = OUTLOOK + action * OUTLOOK_SIZE
        out[outlook + MOVES] = there != agent
        out[outlook + HOMEWARD] = state["load"] > 0 and PATH[variant, there, DEPOT] < home
        nearness = best_profit = best_rate = total_profit = 0.0
        for item in range(state["item_count"]):
            steps, profit = _trip(state, there, item)
            if steps == 1:
                out[outlook + PICKS_UP] = 1
            if profit > 0:
                cell = state["item_cell"][item]
                out[ITEM_PROFIT + cell] = max(float(out[ITEM_PROFIT + cell]), profit)
                nearness = max(nearness, 1 - (steps - 1) / LIFETIME[variant])
                best_profit = max(best_profit, profit)
                best_rate = max(best_rate, profit / (steps + PATH[variant, cell, DEPOT]))
                total_profit += profit
        out[outlook + NEARNESS] = nearness
        out[outlook + BEST_PROFIT] = best_profit
        # The root spreads out the small rates of long trips.
        out[outlook + BEST_RATE] = np.sqrt(best_rate)
        out[outlook + TOTAL_PROFIT] = min(total_profit / 3, 1.0)


@rule
def _trip(state: np.void, there: int, item: int) -> tuple[int, float]:
    """Fetching an item when the next step leads `there`: the steps to the pick-up, and the profit.

    The profit is a share of the item's value. Both are 0 if the item would be gone.
    """
    variant, agent, cell = state["variant"], state["agent"], state["item_cell"][item]
    onward = PATH[variant, there, cell]
    if state["load"] == CAPACITY[variant]:
        onward = PATH[variant, there, DEPOT] + max(PATH[variant, DEPOT, cell], 1)
    steps, time_left = 1 + onward, COLLECT_STEPS - state["step"]
    if steps > min(state["item_time_left"][item], time_left):
        return 0, 0.0
    moves = onward + int(there != agent)
    if state["load"] > 0:
        moves -= PATH[variant, agent, DEPOT]  # The way home is due anyway.
    back = PATH[variant, cell, DEPOT]
    if steps + back > time_left:
        return steps, 0.5 - max(moves, 0) / ITEM_VALUE[variant]
    return steps, 1 - (moves + back) / ITEM_VALUE[variant]


@rule
def _add_planes(state: np.void, out: np.ndarray) -> None:
    variant = state["variant"]
    load = state["load"] / CAPACITY[variant]
    time_left = max(COLLECT_STEPS - state["step"], 0) / COLLECT_STEPS
    out[DEPOT_PLANE + DEPOT] = 1
    for cell in range(CELLS):
        out[WALL_PLANE + cell] = WALLS[variant, cell]
        out[LOAD_PLANE + cell] = load
        out[TIME_PLANE + cell] = time_left


def read_collect(kind: int, variant: int, observation: np.ndarray) -> tuple[int, int, np.ndarray]:
    """From any kind of observation: the agent's cell, its load, and each cell's steps left."""
    flat = np.ravel(observation)
    if kind == ORIGINAL:
        load = CAPACITY[variant] - flat[FREE_CAPACITY]
    else:
        load = CAPACITY[variant] * flat[LOAD if kind == SCALED else LOAD_PLANE]
    times_left = np.rint(flat[ITEM_TIME : ITEM_TIME + CELLS] * LIFETIME[variant])
    return int(flat[AGENT : AGENT + CELLS].argmax()), round(float(load)), times_left


def reach_space() -> spaces.Dict:
    goals = {
        key: spaces.Box(0, SIDE - 1, (2,), np.float32) for key in ("achieved_goal", "desired_goal")
    }
    return spaces.Dict({**goals, "observation": spaces.Box(0, 1, (CELLS,), np.float32)})


@rule
def observe_reach(
    state: np.void, achieved_goal: np.ndarray, desired_goal: np.ndarray, observation: np.ndarray
) -> None:
    agent, goal = state["agent"], state["goal"]
    achieved_goal[0], achieved_goal[1] = ROW[agent], COLUMN[agent]
    desired_goal[0], desired_goal[1] = ROW[goal], COLUMN[goal]
    observation[:] = 0
    observation[agent] = 1
