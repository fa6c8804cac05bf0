"""rllab's logger: text lines, a table of figures for each iteration, and snapshots."""

import enum
import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from gymport.common.errors import UsageError, unknown_name
from gymport.common.files import replacing, writing_to

from ...runs import own_logs
from .console import colorize
from .progress_file import ProgressFile
from .snapshot_format import save_snapshot

FileName = str | os.PathLike[str]

SNAPSHOT_MODES = ("all", "last", "gap", "none")


@dataclass
class _State:
    prefixes: list[str] = field(default_factory=list)
    tabular_prefixes: list[str] = field(default_factory=list)
    tabular: dict[str, str] = field(default_factory=dict)
    history: list[dict[str, str]] = field(default_factory=list)
    text_outputs: set[Path] = field(default_factory=set)
    tabular_outputs: dict[Path, ProgressFile] = field(default_factory=dict)
    snapshot_dir: Any = None
    snapshot_mode: str = "all"
    snapshot_gap: int = 1
    keeps_last_snapshot: bool = False
    log_tabular_only: bool = False
    has_own_folder: bool = False  # Whether a launcher has seen to earlier results.


_state = _State()


def _setting(name: str) -> property:
    return property(lambda _: getattr(_state, name), lambda _, value: setattr(_state, name, value))


class _Logger(ModuleType):
    """This module's class. Old code reads and assigns some of rllab's private variables."""

    _prefixes = _setting("prefixes")
    _snapshot_dir = _setting("snapshot_dir")
    _snapshot_gap = _setting("snapshot_gap")
    _snapshot_mode = _setting("snapshot_mode")
    _tabular = property(lambda _: list(_state.tabular.items()))


sys.modules[__name__].__class__ = _Logger


@contextmanager
def session() -> Iterator[None]:
    """Log one experiment from a clean state, and go back to the earlier state afterwards."""
    global _state
    earlier, _state = _state, _State(has_own_folder=True)
    try:
        yield
    finally:
        _state = earlier


def add_text_output(file_name: FileName) -> None:
    path = Path(file_name).resolve()
    with writing_to(file_name):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    _state.text_outputs.add(path)


def remove_text_output(file_name: FileName) -> None:
    _state.text_outputs.discard(Path(file_name).resolve())


def add_tabular_output(file_name: FileName, keep_rows: int = 0) -> None:
    """Write the table to this CSV file, of which only the first `keep_rows` rows stay."""
    path = Path(file_name).resolve()
    if path not in _state.tabular_outputs:
        if not (keep_rows or _state.has_own_folder):
            own_logs.before_writing(path)
        _state.tabular_outputs[path] = ProgressFile(path, keep_rows)


def remove_tabular_output(file_name: FileName) -> None:
    _state.tabular_outputs.pop(Path(file_name).resolve(), None)


def get_snapshot_dir() -> Any:
    return _state.snapshot_dir


def set_snapshot_dir(dir_name: FileName | None) -> None:
    _state.snapshot_dir = dir_name


def get_snapshot_mode() -> str:
    return _state.snapshot_mode


def set_snapshot_mode(mode: str) -> None:
    if mode not in SNAPSHOT_MODES:
        raise unknown_name("snapshot mode", mode, SNAPSHOT_MODES)
    _state.snapshot_mode = mode


def keep_last_snapshot() -> None:
    """Refresh params.pkl in the modes "all" and "gap" too, as a run resumed from it needs."""
    _state.keeps_last_snapshot = True


def get_snapshot_gap() -> int:
    return _state.snapshot_gap


def set_snapshot_gap(gap: int) -> None:
    _state.snapshot_gap = gap


def get_log_tabular_only() -> bool:
    return _state.log_tabular_only


def set_log_tabular_only(log_tabular_only: bool) -> None:
    _state.log_tabular_only = log_tabular_only


def push_prefix(prefix: str) -> None:
    _state.prefixes.append(prefix)


def pop_prefix() -> None:
    _state.prefixes.pop()


def push_tabular_prefix(key: str) -> None:
    _state.tabular_prefixes.append(key)


def pop_tabular_prefix() -> None:
    _state.tabular_prefixes.pop()


@contextmanager
def _pushed(stack: list[str], key: str) -> Iterator[None]:
    stack.append(key)
    try:
        yield
    finally:
        stack.pop()


def prefix(key: str) -> Any:
    """A block whose text lines start with `key`."""
    return _pushed(_state.prefixes, key)


def tabular_prefix(key: str) -> Any:
    """A block whose column names start with `key`."""
    return _pushed(_state.tabular_prefixes, key)


def _log_lines(
    lines: list[str], with_prefix: bool = True, with_timestamp: bool = True, color: Any = None
) -> None:
    start = "".join(_state.prefixes) if with_prefix else ""
    if with_timestamp:
        start = f"{datetime.now().astimezone():%Y-%m-%d %H:%M:%S.%f %Z} | {start}"
    text = "\n".join(start + line for line in lines)
    print(colorize(text, color) if color else text, flush=True)
    for path in _state.text_outputs:
        with writing_to(path), path.open("a", encoding="utf-8") as file:
            print(text, file=file)


def log(s: Any, with_prefix: bool = True, with_timestamp: bool = True, color: Any = None) -> None:
    """Print a line, and add it to each text output."""
    if not _state.log_tabular_only:
        _log_lines([str(s)], with_prefix, with_timestamp, color)


def record_tabular(key: Any, val: Any) -> None:
    _state.tabular["".join(_state.tabular_prefixes) + str(key)] = str(val)


def record_tabular_misc_stat(key: str, values: Any, placement: str = "back") -> None:
    """Record five statistics of `values`, named before `key` ("front") or after it."""
    statistics: dict[str, Any] = {
        "Average": np.mean,
        "Std": np.std,
        "Median": np.median,
        "Min": np.min,
        "Max": np.max,
    }
    for name, statistic in statistics.items():
        column = name + key if placement == "front" else key + name
        record_tabular(column, statistic(values) if len(values) else np.nan)


def _shortened(value: str) -> str:
    try:
        return value if value.lstrip("-").isdigit() else f"{float(value):g}"
    except ValueError:
        return value


def _table_lines(row: Mapping[str, str]) -> list[str]:
    shown = {key: _shortened(value) for key, value in row.items()}
    left, right = max(map(len, shown)), max(map(len, shown.values()))
    rule = f"{'-' * left}  {'-' * right}"
    return [rule, *(f"{key:<{left}}  {value:>{right}}" for key, value in shown.items()), rule]


def dump_tabular(*args: Any, write_header: bool | None = None, **kwargs: Any) -> None:
    """Show the recorded figures, with the options of `log`, and write them as one CSV row.

    A file has exactly one header, whatever `write_header` says.
    """
    row, _state.tabular = _state.tabular, {}
    if not row:
        return
    for output in _state.tabular_outputs.values():
        output.add(row)
    _state.history.append(row)
    if _state.log_tabular_only:
        print(*_table_lines(row), sep="\n", flush=True)
    else:
        _log_lines(_table_lines(row), *args, **kwargs)


def tabular_history() -> list[dict[str, str]]:
    """Every row that has been dumped."""
    return list(_state.history)


def save_itr_params(itr: int, params: Any) -> None:
    """Write this iteration's snapshot, if there is a snapshot folder and the mode asks for it."""
    mode, gap = _state.snapshot_mode, _state.snapshot_gap
    if not _state.snapshot_dir or mode == "none":
        return
    if mode == "gap" and gap < 1:
        raise UsageError(f"snapshot_gap must be at least 1, not {gap}.")
    if not _state.has_own_folder:
        own_logs.before_snapshot(_state.snapshot_dir)
    if mode == "all" or (mode == "gap" and itr % gap == 0):
        save_snapshot(Path(_state.snapshot_dir, f"itr_{itr}.pkl"), params)
    if mode == "last" or _state.keeps_last_snapshot:
        save_snapshot(Path(_state.snapshot_dir, "params.pkl"), params)


def _for_json(value: Any) -> Any:
    if isinstance(value, enum.Enum):
        return {"$enum": f"{type(value).__module__}.{type(value).__name__}.{value.name}"}
    if isinstance(value, type):
        return {"$class": f"{value.__module__}.{value.__name__}"}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if callable(value) and isinstance(getattr(value, "__name__", None), str):
        return f"{getattr(value, '__module__', 'numpy')}.{value.__name__}"
    return repr(value)


def log_variant(log_file: FileName, variant_data: Any) -> None:
    """Write settings as JSON. Classes, enums and functions appear by name."""
    settings = variant_data.dump() if hasattr(variant_data, "dump") else variant_data
    if not _state.has_own_folder:
        own_logs.before_writing(log_file)
    with replacing(log_file) as draft:
        draft.write_text(json.dumps(settings, indent=2, sort_keys=True, default=_for_json))


def log_parameters_lite(log_file: FileName, args: Any) -> None:
    """Write parsed command-line arguments as JSON."""
    log_variant(log_file, vars(args))
