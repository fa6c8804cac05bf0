"""Finds the logs that a path names, and reads each as columns of numbers."""

import collections
import glob
import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gymport.common.errors import UsageError, require
from gymport.common.tables import MAX_BYTES, Table, plain_name, read_table

MAX_RUNS = 5000
SETTINGS_NAMES = ("variant.json", "config.json", "params.json")

_PROGRESS = re.compile(r"progress\.(csv|txt)", re.IGNORECASE)
_TABLE = re.compile(r"[^.].*\.csv", re.IGNORECASE)
_EVENTS = re.compile(r"[^.].*tfevents.*")
_MONITOR = re.compile(r"[^.].*\.stats\.json")
# The bytes of the length and the two checksums around each record of an event file.
_FRAME_BYTES = 16


@dataclass(frozen=True)
class Column:
    name: str
    #: Floats, or objects where the column has text in it.
    values: np.ndarray
    #: Where nothing was logged. That is NaN among the values, but no fault.
    is_blank: np.ndarray


@dataclass(frozen=True)
class Log:
    """The files of one run. TensorBoard and gym's Monitor begin another when a run is resumed."""

    files: list[Path]

    @property
    def is_progress(self) -> bool:
        return bool(_PROGRESS.fullmatch(self.files[0].name))

    @property
    def place(self) -> Path:
        """Its folder, unless other runs may lie there too."""
        first = self.files[0]
        owns_folder = any(x.fullmatch(first.name) for x in (_PROGRESS, _EVENTS, _MONITOR))
        return first.parent if owns_folder else first

    def read(self) -> list[Column]:
        name = self.files[0].name
        if not (_EVENTS.fullmatch(name) or _MONITOR.fullmatch(name)):
            return _read_table(self.files[0])
        if sum(file.stat().st_size for file in self.files) > MAX_BYTES:
            raise UsageError(f"{self.place} is larger than the limit of {MAX_BYTES:,} bytes.")
        return (_read_events if _EVENTS.fullmatch(name) else _read_monitor)(self.files)


@dataclass
class Found:
    logs: list[Log] = field(default_factory=list)
    #: Folders that have the settings of a run, and no log.
    without_log: list[Path] = field(default_factory=list)


def find_logs(name: str | os.PathLike[str]) -> Found:
    """The log in a file or run folder, or all those in a folder of runs or under a pattern."""
    path = Path(name)
    places = [path] if path.exists() else sorted(map(Path, glob.glob(os.fspath(name))))
    if not places:
        raise UsageError(f"There is no file or folder {name}.")
    found = Found()
    for place in places:
        inside = _found_in(place) if place.is_dir() else Found([Log([place])])
        found.logs += inside.logs
        found.without_log += inside.without_log
    if not found.logs:
        raise UsageError(
            f"{name} holds no progress.csv, progress.txt or other CSV file, and no file of "
            "TensorBoard's or of gym's Monitor."
        )
    if len(found.logs) > MAX_RUNS:
        raise UsageError(f"{name} holds more than {MAX_RUNS:,} runs. Name a folder within it.")
    return found


def _found_in(place: Path) -> Found:
    """The runs of the first kind that the folder has, since one run may log in several ways."""
    kinds: dict[re.Pattern[str], list[Log]] = {
        x: [] for x in (_PROGRESS, _TABLE, _EVENTS, _MONITOR)
    }
    visited, with_settings = set(), []
    for folder, subfolders, names in os.walk(place, followlinks=True):
        is_new = os.path.realpath(folder) not in visited
        visited.add(os.path.realpath(folder))
        names = sorted(names) * is_new
        for kind, logs in kinds.items():
            files = [Path(folder, name) for name in names if kind.fullmatch(name)]
            if kind is _TABLE:
                logs += (Log([file]) for file in files)
            elif files:
                logs.append(Log(files[:1] if kind is _PROGRESS else files))
        goes_on = is_new and not any(map(_PROGRESS.fullmatch, names))
        subfolders[:] = [x for x in sorted(subfolders) if goes_on and x[0] != "."]
        with_settings += [Path(folder)] * any(x in names for x in (*SETTINGS_NAMES, "gymport.json"))
        if len(kinds[_PROGRESS]) > MAX_RUNS:
            break
    logs = next(filter(None, kinds.values()), [])
    with_log = {folder for log in logs for folder in log.files[0].parents}
    return Found(logs, [folder for folder in with_settings if folder not in with_log])


def _read_table(path: Path) -> list[Column]:
    table, columns, seen = read_table(path), [], set()
    for place, name in enumerate(table.columns):
        if name and not name.startswith("Unnamed: "):  # Both are the index of pandas.
            if plain_name(name) in seen:  # Two names may differ in letter case, but not be equal.
                table.place(name)
            seen.add(plain_name(name))
            columns.append(_column(table, place))
    return columns


def _column(table: Table, place: int) -> Column:
    numbers, name = table.numbers(place), table.columns[place]
    if None not in numbers:
        values = np.array(numbers, float)
        is_blank = np.isnan(values)
        if is_blank.any():
            is_blank = np.array([not cell.strip() for cell in table.cells(place)])
        return Column(name, values, is_blank)
    pairs = zip(numbers, table.cells(place), strict=True)
    cells = [cell.strip() if number is None else number for number, cell in pairs]
    return Column(name, np.array(cells, object), np.zeros(len(cells), bool))


def _read_monitor(files: list[Path]) -> list[Column]:
    """As the columns of a monitor.csv."""
    parts = []
    for file in files:
        try:
            stats = json.loads(file.read_bytes())
            lists = (stats[name] for name in ("episode_rewards", "episode_lengths", "timestamps"))
            rewards, lengths, times = (np.array(x, float).reshape(len(x)) for x in lists)
            parts.append(np.stack([rewards, lengths, times]))
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise UsageError(
                f"{file} is not the statistics of gym's Monitor ({error!r}). Move it away."
            ) from None
    table = np.concatenate(sorted(parts, key=lambda part: part[2, :1].tolist()), axis=1)
    return [Column(x, row, np.zeros(len(row), bool)) for x, row in zip("rlt", table, strict=True)]


def _read_events(files: list[Path]) -> list[Column]:
    """A row for each step, and a further one where a scalar has several values at a step."""
    scalars: dict[str, dict[tuple[int, int], float]] = collections.defaultdict(dict)
    counts: collections.Counter[tuple[str, int]] = collections.Counter()
    for tag, step, value in (one for file in files for one in _scalars_in(file)):
        scalars[tag][step, counts[tag, step]] = value
        counts[tag, step] += 1
    rows = sorted({row for values in scalars.values() for row in values})
    named = {tag + " (tag)" * (tag == "step"): values for tag, values in scalars.items()}
    scalars = {"step": {row: float(row[0]) for row in rows}, **named}
    return [
        Column(
            tag,
            np.array([values.get(row, np.nan) for row in rows], float),
            np.array([row not in values for row in rows], bool),
        )
        for tag, values in scalars.items()
    ]


def _scalars_in(file: Path) -> list[tuple[str, int, float]]:
    loader = require("tensorboard.backend.event_processing.event_file_loader", "tensorboard")
    from tensorboard.compat.proto.event_pb2 import Event
    from tensorboard.util.tensor_util import make_ndarray

    found, size = [], 0
    for record in loader.RawEventFileLoader(str(file)).Load():
        size += len(record) + _FRAME_BYTES
        event = Event.FromString(record)
        for value in event.summary.value:
            if value.HasField("simple_value"):
                found.append((value.tag, event.step, value.simple_value))
            elif value.HasField("tensor") and not value.tensor.tensor_shape.dim:
                number = make_ndarray(value.tensor)
                found += [(value.tag, event.step, float(x)) for x in [number] if x.dtype != object]
    if size != file.stat().st_size:  # The library stops there without a word.
        raise UsageError(
            f"{file} is cut off or damaged after {size:,} bytes. Wait for its run to end, or move "
            "it away."
        )
    return found
