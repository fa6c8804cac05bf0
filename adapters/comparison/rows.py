"""Compares two runs cell by cell."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .runs import Run
from .verdicts import AGREE, DIFFER, Verdict


def gaps(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Each difference over 1 + the first value's size. Two NaNs or empty cells are equal."""
    if object in (first.dtype, second.dtype):
        return np.array([_cell_gap(*pair) for pair in zip(first, second, strict=True)])
    with np.errstate(invalid="ignore", over="ignore"):
        gap = np.abs(first - second) / (1 + np.abs(first))
    is_equal = (first == second) | (np.isnan(first) & np.isnan(second))
    return np.where(is_equal, 0, np.where(np.isnan(gap), np.inf, gap))


def _cell_gap(first: Any, second: Any) -> float:
    if isinstance(first, str) or isinstance(second, str):
        return 0 if str(first).casefold() == str(second).casefold() else np.inf
    return float(gaps(np.array(first, float), np.array(second, float)))


def missing_columns(runs: Sequence[Run], keys: Sequence[str]) -> str | None:
    """A sentence about the first run that lacks one of these columns."""
    names = {key: name for run in runs for key, name in run.columns.items()}
    for run in runs:
        if lacking := [names[key] for key in keys if key not in run.columns]:
            return f"{run.name} has no column {', '.join(lacking)}."
    return None


def compare_rows(reference: Run, other: Run, keys: Sequence[str], tolerance: float) -> Verdict:
    names, count = (reference.name, other.name), min(len(reference.x), len(other.x))
    shared = [key for key in keys if key in reference.columns and key in other.columns]
    table = np.zeros((count, len(shared)))
    for place, key in enumerate(shared):
        table[:, place] = gaps(reference.values[key][:count], other.values[key][:count])
    remarks, column, difference = [], None, None
    if (table > tolerance).any():
        row, place = np.argwhere(table > tolerance)[0]
        difference = _difference(reference, other, int(row), shared[place])
        column = difference["column"]
        remarks.append(
            "They first differ in row {row} ({at}), in {column}: {reference} against "
            "{other}.".format(**difference)
        )
    if len(reference.x) != len(other.x):
        remarks.append(f"{names[0]} has {len(reference.x)} rows, and {names[1]} {len(other.x)}.")
    remarks += filter(None, [missing_columns([reference, other], keys)])
    if remarks:
        return Verdict(*names, DIFFER, " ".join(remarks), column, difference)
    reason = (
        f"All {count} rows agree in {len(shared)} columns. The largest difference is "
        f"{table.max():.1e}, within the tolerance of {tolerance:g}."
    )
    return Verdict(*names, AGREE, reason)


def _difference(reference: Run, other: Run, row: int, key: str) -> dict[str, Any]:
    first, second = (run.values[key][row : row + 1].tolist()[0] for run in (reference, other))
    return {
        "row": row + 1,
        "at": f"{reference.x_name} {reference.x[row]:.12g}",
        "column": reference.columns[key],
        "reference": first,
        "other": second,
    }
