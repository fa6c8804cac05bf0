"""What in some runs' columns cannot be compared. None of it goes unnamed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from .runs import Run

# The most that rounding leaves of a zero, in float64 and in float32.
_FINE_ROUNDING, _COARSE_ROUNDING = 1e-14, 1e-6


def typical_size(values: np.ndarray) -> float:
    """The median size of the numbers that are not zero, which no single row can set."""
    sizes = np.sort(np.abs(values[np.isfinite(values) & (values != 0)]))
    return float(sizes[(len(sizes) - 1) // 2]) if len(sizes) else 0.0


def _is_rounding(columns: Sequence[np.ndarray]) -> bool:
    """Whether a column is zero in theory, as the loss before a step of TRPO is.

    A small result, such as a learning rate, keeps its sign, and is not zero in another run.
    """
    largest = max(np.abs(values[np.isfinite(values)]).max(initial=0) for values in columns)
    is_erratic = any(((x < 0).any() and (x > 0).any()) or not x.any() for x in columns)
    return bool(0 < largest <= (_COARSE_ROUNDING if is_erratic else _FINE_ROUNDING))


def missing_columns(runs: Sequence[Run], keys: Sequence[str]) -> str | None:
    """A sentence about the first run that lacks one of these columns."""
    names = {key: name for run in runs for key, name in run.columns.items()}
    for run in runs:
        if lacking := [names[key] for key in keys if key not in run.columns]:
            return f"{run.name} has no column {', '.join(lacking)}."
    return None


@dataclass
class Coverage:
    #: The columns to compare.
    keys: list[str] = field(default_factory=list)
    #: Sentences on what rules agreement out, and on what merely does not count towards it.
    doubts: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def coverage_of(runs: Sequence[Run], keys: Sequence[str], main: str) -> Coverage:
    """Every run has each of these columns."""
    found = Coverage()
    aside: dict[str, list[str]] = {"Empty": [], "Zero but for rounding": [], "With gaps": []}
    for key in keys:
        name, columns = runs[0].columns[key], [run.values[key] for run in runs]
        is_numeric = all(values.dtype == float for values in columns)
        worst = max(runs, key=lambda run: run.broken_rows(key))
        if count := worst.broken_rows(key):
            advice = " --ignore leaves a column out." * (not found.doubts and key != main)
            found.doubts.append(f"{name} is no number in {count} rows of {worst.name}.{advice}")
        if all(run.blanks[key].all() for run in runs):
            aside["Empty"].append(name)
            found.doubts += [f"{name} holds no number."] * (key == main)
        elif is_numeric and key != main and _is_rounding(columns):
            aside["Zero but for rounding"].append(name)
        else:
            found.keys.append(key)
            if is_numeric and not count and any(np.isnan(values).any() for values in columns):
                aside["With gaps"].append(name)
    found.remarks = [f"{title}: {', '.join(names)}." for title, names in aside.items() if names]
    return found
