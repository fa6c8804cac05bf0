"""Where GridCollect's episodes come from: recorded files, in a split's order, or the generator."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gymport.common.arguments import one_of, whole_number
from gymport.common.errors import UsageError, unknown_name

from .layout import CELLS, COLLECT_STEPS, SIDE, WALLS
from .rules import GENERATED, NEVER
from .tables import read_columns, row_error

SPLITS = ("training", "validation", "test")
MAX_EPISODE_NUMBER = 999_999_999

DataDir = str | os.PathLike[str] | None


def read_episode(path: Path, variant: int) -> list[int]:
    """The file's arrivals by step. Those of one step keep the file's order."""
    rows: dict[int, int] = {}
    for row, (step, down, across) in read_columns(path, ("step", "vertical_idx", "horizontal_idx")):
        cell = down * SIDE + across
        arrival = step * CELLS + cell
        if not 1 <= step <= COLLECT_STEPS:
            problem = f"has step {step}, but steps run from 1 to {COLLECT_STEPS}"
        elif not (0 <= down < SIDE and 0 <= across < SIDE):
            problem = f"is outside the grid, whose indices run from 0 to {SIDE - 1}"
        elif WALLS[variant, cell]:
            problem = f"is in a wall of variant {variant}"
        elif arrival in rows:
            problem = f"repeats row {rows[arrival]}, but a cell holds only one"
        else:
            rows[arrival] = row
            continue
        raise row_error(path, row, f"the item at ({down}, {across}) {problem}.")
    return sorted(rows, key=lambda arrival: arrival // CELLS)


def read_split(path: Path) -> tuple[int, ...]:
    numbers = []
    for row, (number,) in read_columns(path, (path.stem,)):
        if number < 0:
            raise row_error(path, row, f"episode numbers start at 0, not {number}.")
        numbers.append(number)
    return tuple(numbers)


def wanted_episode(options: Mapping[str, Any] | None) -> Any:
    """The one option of `reset`."""
    for name in options or {}:
        if name != "episode":
            raise unknown_name("reset option", name, ["episode"])
    return (options or {}).get("episode")


class Episodes:
    """Deals episodes to a number of envs, each at its own place in the split.

    A file is read when it is first played. Its arrivals then stay in `recorded`, ended by NEVER.
    """

    def __init__(self, variant: int, data_dir: DataDir, split: str, env_count: int) -> None:
        self.variant = variant
        self.split = one_of("split", split, SPLITS)
        self.numbers: tuple[int, ...] = ()
        self.recorded = np.zeros(0, np.int16)
        self.playing = np.full(env_count, GENERATED)
        self._folder: Path | None = None
        self._filled = 0
        self._cursors = {GENERATED: GENERATED}
        self._dealt = [0] * env_count
        self._shuffles: dict[int, np.ndarray] = {}
        if data_dir is not None:
            self._folder = _variant_folder(data_dir, variant)
            self.numbers = read_split(self._folder / f"{split}_episodes.csv")
        elif split != "training":
            raise UsageError(f"split={split!r} needs data_dir: generated episodes have no splits.")

    @property
    def are_generated(self) -> bool:
        return self._folder is None

    def deal(self, env: int, rng: np.random.Generator, seeded: bool, wanted: Any = None) -> int:
        """Choose an env's next episode, and return its cursor into `recorded`."""
        if seeded:
            self._dealt[env] = 0
        if wanted is not None:
            number = whole_number("episode", wanted, 0, MAX_EPISODE_NUMBER)
        else:
            number = GENERATED if self.are_generated else self._next_number(env, rng)
        if number not in self._cursors:
            self._load(number)
        self._dealt[env] += wanted is None
        self.playing[env] = number
        return self._cursors[number]

    def _next_number(self, env: int, rng: np.random.Generator) -> int:
        count = len(self.numbers)
        if count == 0:
            raise UsageError(f"{self.split}_episodes.csv in {self._folder} lists no episodes.")
        place = self._dealt[env] % count
        if self.split != "training":
            return self.numbers[place]
        if place == 0:
            self._shuffles[env] = rng.permutation(count).astype(np.min_scalar_type(count))
        return self.numbers[self._shuffles[env][place]]

    def _load(self, number: int) -> None:
        if self._folder is None:
            raise UsageError("The episode option needs data_dir. Choose a generated one by seed.")
        path = self._folder / "episode_data" / f"episode_{number:03d}.csv"
        arrivals = [*read_episode(path, self.variant), NEVER]
        end = self._filled + len(arrivals)
        if end > len(self.recorded):
            self.recorded = np.pad(self.recorded, (0, end))
        self.recorded[self._filled : end] = arrivals
        self._cursors[number], self._filled = self._filled, end


def _variant_folder(data_dir: DataDir, variant: int) -> Path:
    if not isinstance(data_dir, str | os.PathLike):
        raise UsageError(f"data_dir must be a path, not {data_dir!r}.")
    folder = Path(data_dir).expanduser().absolute() / f"variant_{variant}"
    if not folder.is_dir():
        raise UsageError(f"There is no {folder}. data_dir is the folder that holds {folder.name}.")
    return folder
