"""A run's curves, its settings and its seed."""

import functools
import hashlib
import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gymport.common.errors import UsageError
from gymport.common.tables import plain_name

from ..runs.record import find_record
from .columns import is_time, progress_columns
from .logs import SETTINGS_NAMES, Log

_SEED_IN_NAME = re.compile(r"[-_ ]?(seed|(?<![a-z])s)[-_ ]?\d+$", re.IGNORECASE)
_SEED_SETTING = re.compile(r"(^|[._])seed$", re.IGNORECASE)
_OPTION = re.compile(r"--?([A-Za-z][\w.-]*)(?:=(.*))?")


@dataclass(frozen=True)
class Run:
    """One run's table, in the order of its progress.

    `columns` maps each plain name to the name in the file. `values` has an array for each: of
    floats, or of objects where the column has text in it. `blanks` says where nothing was logged.
    """

    name: str
    columns: dict[str, str]
    values: dict[str, np.ndarray]
    x_name: str
    x: np.ndarray
    settings: dict[str, Any]
    blanks: dict[str, np.ndarray]
    #: The device and number of its file, which every path to that file shares.
    file: tuple[int, int]
    seed: str | None
    #: The settings that its command line gave, but for paths.
    chosen: Collection[str]

    def numbers(self, column: str) -> np.ndarray | None:
        values = self.values.get(plain_name(column))
        return values if values is not None and values.dtype == float else None

    @functools.cached_property
    def sample(self) -> str:
        """Equal for the repeats of one seed. Where no seed is known, their results show them."""
        if self.seed is not None:
            return self.seed
        results = (self.values[key] for key, name in self.columns.items() if not is_time(name))
        return hashlib.sha256(
            b"".join(x.tobytes() for x in results if x.dtype == float)
        ).hexdigest()

    def broken_rows(self, key: str) -> int:
        """How many hold NaN or infinity. A mean of episodes is NaN until the first has ended."""
        if self.values[key].dtype != float:
            return 0
        is_finite = np.isfinite(self.values[key])
        is_early = np.isnan(self.values[key]) & (np.arange(len(self.x)) < is_finite.argmax())
        return int((~(is_finite | self.blanks[key] | is_early)).sum())


def read_run(log: Log) -> Run:
    file, columns = log.files[0], {}
    for column in log.read():
        key = plain_name(column.name)
        columns[column.name + " " if key in columns else key] = column
    values = {key: column.values for key, column in columns.items()}
    if not any(map(len, values.values())):
        raise UsageError(f"{file} has no rows to compare.")
    if not any(one.dtype == float for one in values.values()):
        raise UsageError(f"{file} has no column of numbers. Give a run's progress.csv.")
    names = {key: column.name for key, column in columns.items()}
    x_name, x = _progress(names, values)
    order = np.argsort(x, kind="stable")
    chosen = _command_line(file)
    settings = chosen | _settings(log) | {x: chosen[x] for x in chosen.keys() & {"seed"}}
    seeds = [f"{x}" for name, x in settings.items() if _SEED_SETTING.search(name) and x != "null"]
    return Run(
        str(log.place),
        names,
        {key: column[order] for key, column in values.items()},
        x_name,
        x[order],
        settings,
        {key: column.is_blank[order] for key, column in columns.items()},
        (file.stat().st_dev, file.stat().st_ino),
        " ".join(seeds) or None,
        [name for name, x in chosen.items() if "/" not in str(x)],
    )


def _progress(columns: Mapping[str, str], values: dict[str, np.ndarray]) -> tuple[str, np.ndarray]:
    """A spreadsheet may have sorted the rows, so a column that counts up gives their order."""
    for name in progress_columns(columns.values()):
        x = values[plain_name(name)]
        if x.dtype == float and np.isfinite(x).all():
            may_repeat = name == "step" and x[0] < x[-1] and (np.diff(x) >= 0).all()
            if may_repeat or len(np.unique(x)) == len(x):
                return name, x
    if {"r", "l", "t"} <= values.keys() and values["l"].dtype == float:  # A monitor's episodes.
        return "steps", np.nancumsum(values["l"])
    return "row", np.arange(1.0, len(next(iter(values.values()))) + 1)


def _settings(log: Log) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for path in (log.place / name for name in SETTINGS_NAMES):
        if path.is_file():
            settings |= {name: x for name, x in _read_settings(path) if name not in settings}
    if not log.is_progress:
        place = log.place.absolute()
        settings["file"] = _SEED_IN_NAME.sub("", place.name if place.is_dir() else place.stem)
    return settings


def _command_line(file: Path) -> dict[str, Any]:
    """The overrides, the script's own options and the seed of a run that gymport has recorded."""
    record = find_record(file)
    if record is None:
        return {}
    options: dict[str, Any] = {}
    name = "arguments"
    for word in record.program[1:]:
        if option := _OPTION.fullmatch(word):
            name, word = option[1].replace("-", "_"), option[2] or ""
        options[name] = f"{options.get(name, '')} {word}".strip()
    return options | record.overrides | ({} if record.seed is None else {"seed": record.seed})


def _read_settings(path: Path) -> list[tuple[str, Any]]:
    try:
        return list(_flat(json.loads(path.read_bytes())))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not valid JSON ({error}). Mend it, or move it away.") from None


def _flat(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _flat(part, f"{name}.{key}" if name else key)
    else:
        yield name, value if isinstance(value, str | int | float) else json.dumps(value)
