"""A comparison as a picture."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..common.charts import chart
from .groups import Group
from .verdicts import Verdict, overall

_MOST_LABELS = 12
_LINE_STYLES = ("-", "--", "-.", ":")


def save_figure(
    path: str | os.PathLike[str], groups: Sequence[Group], verdicts: Sequence[Verdict], column: str
) -> None:
    """A line for each group's mean, and a band for its 95% interval."""
    with chart(path) as axes:
        lines = {}
        for number, group in enumerate(groups):
            if line := _draw(axes, group, column, _LINE_STYLES[number % len(_LINE_STYLES)]):
                seeds = f" ({len(group.runs)} runs)" if len(group.runs) > 1 else ""
                lines[line] = _shortened(group.name) + seeds
        first = verdicts[0].difference
        if first is not None and len(verdicts) == 1:
            mark = axes.axvline(groups[0].runs[0].x[first["row"] - 1], color="0.4", linewidth=0.8)
            lines[mark] = f"first difference, in {first['column']}"
        if len(lines) <= _MOST_LABELS:
            axes.legend(list(lines), list(lines.values()))
        title = f"Verdict: {overall(verdicts)}"
        axes.set(xlabel=groups[0].runs[0].x_name, ylabel=column, title=title)
        axes.locator_params(axis="x", integer=True)
        axes.grid(alpha=0.3)


def _shortened(name: str) -> str:
    return name if len(name) <= 48 else f"…{name[-47:]}"


def _draw(axes: Any, group: Group, column: str, style: str) -> Any:
    from scipy.special import stdtrit

    curves = []
    for run in group.runs:
        values = run.numbers(column)
        if values is not None and (measured := np.isfinite(values)).any():
            curves.append((run.x[measured], values[measured]))
    if not curves:
        return None
    x = min((x for x, _ in curves), key=lambda x: x[-1])
    table = np.array([np.interp(x, *curve) for curve in curves])
    mean = table.mean(axis=0)
    (line,) = axes.plot(x, mean, linestyle=style, marker="o" if len(x) == 1 else "")
    if len(table) > 1:
        width = stdtrit(len(table) - 1, 0.975) * table.std(axis=0, ddof=1) / np.sqrt(len(table))
        band = {"color": line.get_color(), "alpha": 0.2, "linewidth": 0}
        axes.fill_between(x, mean - width, mean + width, **band)
    return line
