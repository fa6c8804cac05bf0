"""What `plot=True` does: it saves the learning curve as a picture, and needs no display."""

import math
import time
from pathlib import Path
from typing import Any

from gymport.common.charts import save_learning_curve
from gymport.common.notices import notice

from ...api import logger
from ...api.progress_file import Row

PICTURE = "learning_curve.png"
_CURVES = ("AverageReturn", "MaxReturn", "MinReturn")
_SECONDS_BETWEEN_PICTURES = 10

# What a resumed run logged before it stopped.
earlier_rows: list[Row] = []
_drawn_at = -math.inf


def init_worker() -> None:
    """rllab started a process for its window here. A picture needs none."""


def init_plot(env: Any = None, policy: Any = None) -> None:
    global _drawn_at
    _drawn_at = -math.inf


def update_plot(policy: Any = None, max_length: float = math.inf) -> None:
    """Draw the curve, unless that was done a moment ago."""
    if time.monotonic() - _drawn_at > _SECONDS_BETWEEN_PICTURES:
        save_plot()


def _number(cell: str | None) -> float:
    """A resumed run's earlier rows may hold a person's notes."""
    try:
        return float(cell or "nan")
    except ValueError:
        return math.nan


def save_plot() -> None:
    """Draw the returns logged so far, in the snapshot folder or else the current one."""
    global _drawn_at
    rows = [row for row in (*earlier_rows, *logger.tabular_history()) if row.get("AverageReturn")]
    if not rows:
        notice("There is no learning curve to draw, since no AverageReturn has been logged.")
        return
    path = Path(logger.get_snapshot_dir() or ".", PICTURE)
    iterations = [float(row.get("Iteration") or index) for index, row in enumerate(rows)]
    curves = {
        name: [_number(row.get(name)) for row in rows] for name in _CURVES if name in rows[-1]
    }
    save_learning_curve(path, iterations, curves, xlabel="Iteration", ylabel="Return of a path")
    notice(f"plot=True draws the learning curve in {path}")
    _drawn_at = time.monotonic()
