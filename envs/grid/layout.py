"""The board and its variants, as constant tables that compiled code can read.

A cell is `row * SIDE + column`, counted from the top left. A table's first index is the variant.
"""

import numpy as np

SIDE = 5
CELLS = SIDE * SIDE
DEPOT = 2 * SIDE
COLLECT_STEPS = 200
REACH_STEPS = 50

ACTION_MEANINGS = ("NOOP", "UP", "RIGHT", "DOWN", "LEFT")
DIRECTIONS = ((0, 0), (-1, 0), (0, 1), (1, 0), (0, -1))
ACTIONS = len(DIRECTIONS)

VARIANTS = 3
WALLED = 2
CAPACITY = (1, 3, 1)
LIFETIME = (10, 10, 15)
ITEM_VALUE = (15, 15, 25)

_WALLED_MAP = (
    ".#...",
    ".#.#.",
    ".#.#.",
    "...#.",
    "...#.",
)
WALLS = np.zeros((VARIANTS, CELLS), bool)
WALLS[WALLED] = [mark == "#" for mark in "".join(_WALLED_MAP)]
WALLED_FLOOR = np.flatnonzero(~WALLS[WALLED])

ROW, COLUMN = np.divmod(np.arange(CELLS), SIDE)
MANHATTAN = abs(ROW[:, None] - ROW) + abs(COLUMN[:, None] - COLUMN)


def _destinations(walls: np.ndarray) -> np.ndarray:
    """Where each action leads from each cell. A wall or the edge leaves the agent where it is."""
    down, right = np.transpose(DIRECTIONS)
    rows = np.clip(ROW[:, None] + down, 0, SIDE - 1)
    columns = np.clip(COLUMN[:, None] + right, 0, SIDE - 1)
    aimed = rows * SIDE + columns
    return np.where(walls[aimed], np.arange(CELLS)[:, None], aimed)


def _path_lengths(destinations: np.ndarray) -> np.ndarray:
    """The fewest moves from each cell to each other one. Entries for walls mean nothing."""
    lengths = np.where(np.eye(CELLS, dtype=bool), 0, CELLS)
    for _ in range(CELLS):
        lengths = np.minimum(lengths, 1 + lengths[destinations].min(axis=1))
    return lengths


DESTINATION = np.array([_destinations(walls) for walls in WALLS])
PATH = np.array([_path_lengths(destinations) for destinations in DESTINATION])
LONGEST_PATH = tuple(int(PATH[v][~walls][:, ~walls].max()) for v, walls in enumerate(WALLS))

# The chance in each step that an item appears in a cell.
ITEM_RATE = np.where(WALLS | (np.arange(CELLS) == DEPOT), 0.0, (COLUMN + 1) / 300)
