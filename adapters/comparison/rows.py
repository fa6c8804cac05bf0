"""Compares two runs cell by cell."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .coverage import coverage_of, missing_columns, typical_size
from .runs import Run
from .verdicts import AGREE, CANNOT_TELL, DIFFER, Verdict

# Small numbers, such as the change of a loss, are often differences of larger ones.
_LEEWAY = 20


def gaps(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Each difference over 1 + the first value's size. For small numbers, the 1 shrinks with them.

    Two cells that hold no number have no gap.
    """
    if object in (first.dtype, second.dtype):
        (first, texts), (second, other_texts) = (
            _numbers_and_texts(first),
            _numbers_and_texts(second),
        )
        return np.where(texts == other_texts, gaps(first, second), np.inf)
    with np.errstate(all="ignore"):
        gap = np.abs(first - second) / (np.abs(first) + min(1, _LEEWAY * typical_size(first)))
    is_equal = (first == second) | (np.isnan(first) & np.isnan(second))
    return np.where(is_equal, 0, np.where(np.isnan(gap), np.inf, gap))


def _numbers_and_texts(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    numbers = [np.nan if isinstance(cell, str) else cell for cell in cells]
    texts = [cell.casefold() if isinstance(cell, str) else "" for cell in cells]
    return np.array(numbers, float), np.array(texts)


def compare_rows(
    reference: Run, other: Run, keys: Sequence[str], main: str, tolerance: float
) -> Verdict:
    names, count = (reference.name, other.name), min(len(reference.x), len(other.x))
    shared = [key for key in keys if key in reference.columns and key in other.columns]
    coverage = coverage_of([reference, other], shared, main)
    table = np.zeros((count, len(coverage.keys)))
    for place, key in enumerate(coverage.keys):
        table[:, place] = gaps(reference.values[key][:count], other.values[key][:count])
    remarks, column, difference = [], None, None
    if (table > tolerance).any():
        row, place = np.argwhere(table > tolerance)[0]
        difference = _difference(reference, other, int(row), coverage.keys[place])
        column = difference["column"]
        remarks.append(
            "They first differ in row {row} ({at}), in {column}: {reference} against "
            "{other}.".format(**difference)
        )
    if len(reference.x) != len(other.x):
        remarks.append(f"{names[0]} has {len(reference.x)} rows, and {names[1]} {len(other.x)}.")
    remarks += filter(None, [missing_columns([reference, other], keys)])
    if remarks:
        return Verdict(*names, DIFFER, " ".join(remarks + coverage.doubts), column, difference)
    if coverage.doubts:
        return Verdict(*names, CANNOT_TELL, " ".join(coverage.doubts))
    reason = (
        f"All {count} rows agree in {len(coverage.keys)} columns. The largest difference is "
        f"{table.max():.1e}, within the tolerance of {tolerance:g}."
    )
    return Verdict(*names, AGREE, " ".join([reason, *coverage.remarks]))


def _difference(reference: Run, other: Run, row: int, key: str) -> dict[str, Any]:
    first, second = (run.values[key][row : row + 1].tolist()[0] for run in (reference, other))
    return {
        "row": row + 1,
        "at": f"{reference.x_name} {reference.x[row]:.12g}",
        "column": reference.columns[key],
        "reference": first,
        "other": second,
    }
