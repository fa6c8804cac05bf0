"""Finds the runs that a path names, and reads their curves and settings."""

import glob
import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gymport.envs.errors import UsageError
from gymport.envs.tables import Table, plain_name, read_table

from .columns import progress_columns

MAX_RUNS = 5000

_LOG_NAMES = ("progress.csv", "progress.txt")
_SETTINGS_NAMES = ("variant.json", "config.json")
_SEED_IN_NAME = re.compile(r"[-_ ]?(seed|(?<![a-z])s)[-_ ]?\d+$", re.IGNORECASE)


@dataclass(frozen=True)
class Run:
    """One run's table, in the order of its progress.

    `columns` maps each plain name to the name in the file. `values` has an array for each: of
    floats, or of objects where the column has text in it.
    """

    name: str
    columns: dict[str, str]
    values: dict[str, np.ndarray]
    x_name: str
    x: np.ndarray
    settings: dict[str, Any]

    def numbers(self, column: str) -> np.ndarray | None:
        values = self.values.get(plain_name(column))
        return values if values is not None and values.dtype == float else None


def find_logs(name: str | os.PathLike[str]) -> list[Path]:
    """The log in a file or run folder, or all those in a folder of runs or under a pattern."""
    path = Path(name)
    places = [path] if path.exists() else sorted(map(Path, glob.glob(os.fspath(name))))
    if not places:
        raise UsageError(f"There is no file or folder {name}.")
    logs = [log for place in places for log in _logs_in(place)]
    if not logs:
        raise UsageError(f"{name} holds no progress.csv, progress.txt or other CSV file.")
    if len(logs) > MAX_RUNS:
        raise UsageError(f"{name} holds more than {MAX_RUNS:,} runs. Name a folder within it.")
    return logs


def _logs_in(place: Path) -> list[Path]:
    if not place.is_dir():
        return [place]
    logs: list[Path] = []
    other_tables: list[Path] = []
    visited = set()
    for folder, subfolders, files in os.walk(place, followlinks=True):
        is_new = os.path.realpath(folder) not in visited
        visited.add(os.path.realpath(folder))
        own = sorted(file for file in files if file.lower() in _LOG_NAMES)[:1] * is_new
        subfolders[:] = [x for x in sorted(subfolders) if is_new and not own and x[0] != "."]
        logs += [Path(folder, file) for file in own]
        other_tables += [Path(folder, x) for x in sorted(files) if re.match(r"(?i)[^.].*\.csv$", x)]
        if len(logs) > MAX_RUNS:
            break
    return logs or other_tables


def read_run(log: Path) -> Run:
    table = read_table(log)
    if not table.rows:
        raise UsageError(f"{log} has no rows to compare.")
    columns, values = {}, {}
    for place, column in enumerate(table.columns):
        if column and not column.startswith("Unnamed: "):  # Both are the index of pandas.
            key = plain_name(column)
            if key in columns:  # Two names may differ in letter case alone, but not be equal.
                table.place(column)
                key = column + " "
            columns[key], values[key] = column, _values(table, place)
    if not any(one.dtype == float for one in values.values()):
        raise UsageError(f"{log} has no column of numbers. Give a run's progress.csv.")
    x_name, x = _progress(columns, values)
    order = np.argsort(x, kind="stable")
    is_in_folder = log.name.lower() in _LOG_NAMES
    return Run(
        str(log.parent if is_in_folder else log),
        columns,
        {key: column[order] for key, column in values.items()},
        x_name,
        x[order],
        _settings(log.parent) if is_in_folder else {"file": _SEED_IN_NAME.sub("", log.stem)},
    )


def _values(table: Table, place: int) -> np.ndarray:
    numbers = table.numbers(place)
    if None not in numbers:
        return np.array(numbers, float)
    pairs = zip(numbers, table.cells(place), strict=True)
    return np.array([cell.strip() if number is None else number for number, cell in pairs], object)


def _progress(columns: Mapping[str, str], values: dict[str, np.ndarray]) -> tuple[str, np.ndarray]:
    """A spreadsheet may have sorted the rows, so a column that counts up gives their order."""
    for name in progress_columns(columns.values()):
        x = values[plain_name(name)]
        if x.dtype == float and np.isfinite(x).all() and len(np.unique(x)) == len(x):
            return name, x
    if {"r", "l", "t"} <= values.keys() and values["l"].dtype == float:  # A monitor's episodes.
        return "steps", np.nancumsum(values["l"])
    return "row", np.arange(1.0, len(next(iter(values.values()))) + 1)


def _settings(folder: Path) -> dict[str, Any]:
    path = next((folder / name for name in _SETTINGS_NAMES if (folder / name).is_file()), None)
    if path is None:
        return {}
    try:
        return dict(_flat(json.loads(path.read_bytes())))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not valid JSON ({error}). Mend it, or move it away.") from None


def _flat(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _flat(part, f"{name}.{key}" if name else key)
    else:
        yield name, value if isinstance(value, str | int | float) else json.dumps(value)
