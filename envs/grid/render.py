"""Pictures and text of the grid."""

import numpy as np

from ..drawing import BACKGROUND, BLUE, GREEN, INK, MUTED, PANEL, PURPLE, RED, YELLOW, Frame, blend
from .layout import CAPACITY, CELLS, COLLECT_STEPS, DEPOT, LIFETIME, SIDE, WALLED, WALLS
from .rules import items_of

TILE, LEFT, TOP = 72, 12, 44
WIDTH, HEIGHT = 384, 448
_BOARD = SIDE * TILE


def collect_frame(state: np.void) -> np.ndarray:
    variant = state["variant"]
    frame = _board(variant, _collect_status(state))
    share_left = max(1 - state["step"] / COLLECT_STEPS, 0)
    frame.draw.rectangle((LEFT, TOP - 12, LEFT + _BOARD, TOP - 6), PANEL)
    frame.draw.rectangle((LEFT, TOP - 12, LEFT + _BOARD * share_left, TOP - 6), INK)
    frame.draw.rectangle(_box(DEPOT, 1), BLUE)
    for cell, time_left in items_of(state).items():
        frame.draw.rectangle(_box(cell, 7), blend(RED, YELLOW, time_left / LIFETIME[variant]))
        left, top, _, _ = _box(cell, 10)
        frame.text(left, top, str(time_left), 14, BACKGROUND, "lt")
    _draw_agent(frame, state["agent"], state["load"])
    entries = {"agent": INK, "load": PURPLE, "depot": BLUE, "wall": MUTED}
    frame.legend(LEFT, TOP + _BOARD + 14, entries)
    items = {"new item (steps left)": YELLOW, "about to expire": RED}
    frame.legend(LEFT, TOP + _BOARD + 33, items)
    return frame.pixels()


def reach_frame(state: np.void) -> np.ndarray:
    frame = _board(WALLED, _reach_status(state))
    frame.draw.rectangle(_box(state["goal"], 7), GREEN)
    _draw_agent(frame, state["agent"])
    frame.legend(LEFT, TOP + _BOARD + 22, {"agent": INK, "goal": GREEN, "wall": MUTED})
    return frame.pixels()


def collect_text(state: np.void) -> str:
    marks = {DEPOT: "D"}
    for cell, time_left in items_of(state).items():
        marks[cell] = marks.get(cell, "") + str(time_left)
    board = _board_text(state["variant"], state["agent"], marks)
    return f"{_collect_status(state)}\n{board}\n@ agent  D depot  # wall  7 item, with steps left\n"


def reach_text(state: np.void) -> str:
    board = _board_text(WALLED, state["agent"], {int(state["goal"]): "G"})
    return f"{_reach_status(state)}\n{board}\n@ agent  G goal  # wall\n"


def _collect_status(state: np.void) -> str:
    load = f"{state['load']}/{CAPACITY[state['variant']]}"
    return f"step {state['step']}/{COLLECT_STEPS}   load {load}   delivered {state['delivered']}"


def _reach_status(state: np.void) -> str:
    agent, goal = (divmod(int(state[name]), SIDE) for name in ("agent", "goal"))
    return f"agent {agent}   goal {goal}"


def _box(cell: int, margin: int) -> tuple[int, int, int, int]:
    row, column = divmod(int(cell), SIDE)
    left, top = LEFT + column * TILE, TOP + row * TILE
    return left + margin, top + margin, left + TILE - 1 - margin, top + TILE - 1 - margin


def _board(variant: int, status: str) -> Frame:
    frame = Frame(WIDTH, HEIGHT)
    frame.text(LEFT, 17, status, 16)
    for cell in range(CELLS):
        frame.draw.rectangle(_box(cell, 1), PANEL)
        if WALLS[variant, cell]:
            frame.draw.rectangle(_box(cell, 0), MUTED)
    return frame


def _draw_agent(frame: Frame, cell: int, load: int = 0) -> None:
    frame.draw.ellipse(_box(cell, 15), INK, BACKGROUND, 2)
    if load:
        # The disc grows with the load, which shows it where the digit is too small to read.
        left, top, right, bottom = _box(cell, 30 - 3 * int(load))
        frame.draw.ellipse((left, top, right, bottom), PURPLE)
        frame.text((left + right + 1) / 2, (top + bottom + 1) / 2, str(load), 11, INK, "mm")


def _board_text(variant: int, agent: int, marks: dict[int, str]) -> str:
    cells = ["#" if wall else marks.get(cell, ".") for cell, wall in enumerate(WALLS[variant])]
    cells[agent] = "@" + marks.get(agent, "")
    rows = (cells[start : start + SIDE] for start in range(0, CELLS, SIDE))
    return "\n".join("".join(f"{mark:>4}" for mark in row) for row in rows)
