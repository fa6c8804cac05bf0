"""A comparison as a picture."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from gymport.common.charts import COLUMN_INCHES, chart, line_style

from .groups import Group
from .verdicts import Verdict

_MOST_LABELS = 12


def save_figure(
    path: str | os.PathLike[str], groups: Sequence[Group], verdicts: Sequence[Verdict], column: str
) -> None:
    """A line for each group's mean, and a band for its 95% interval.

    If it is another column that differs, that gets a second panel.
    """
    drawable = (
        x.column for x in verdicts if x.column and groups[0].runs[0].numbers(x.column) is not None
    )
    columns = list(dict.fromkeys([column, *drawable]))[:2]
    sizes = (4.5 * len(columns) + 1.5, 3.8), (COLUMN_INCHES * len(columns), 2.6)
    with chart(path, *sizes, ncols=len(columns), squeeze=False) as (panels,):
        for axes, name in zip(panels, columns, strict=True):
            lines = _draw_panel(axes, groups, verdicts, name)
        if len(lines) <= _MOST_LABELS:
            layout = {"loc": "outside lower center", "frameon": False}
            ncols = len(lines) if sum(map(len, lines.values())) < 45 * len(columns) else 1
            axes.figure.legend(list(lines), list(lines.values()), ncols=max(ncols, 1), **layout)


def _draw_panel(
    axes: Any, groups: Sequence[Group], verdicts: Sequence[Verdict], column: str
) -> dict[Any, str]:
    """Returns the label of each line."""
    lines, outcomes = {}, {verdict.other: f": {verdict.outcome}" for verdict in verdicts}
    for number, group in enumerate(groups):
        if line := _draw(axes, group, column, line_style(number)):
            seeds = f" ({len(group.runs)} runs)" if len(group.runs) > 1 else ""
            outcome = outcomes.get(group.name) or outcomes.get(group.runs[0].name, "")
            lines[line] = _shortened(group.name) + seeds + outcome
    first = verdicts[0].difference
    if first is not None and len(verdicts) == 1:
        mark = axes.axvline(groups[0].runs[0].x[first["row"] - 1], color="0.4", linewidth=0.8)
        lines[mark] = "first difference"
    axes.set(xlabel=groups[0].runs[0].x_name, ylabel=column)
    axes.locator_params(axis="x", integer=True)
    axes.grid(alpha=0.3)
    return lines


def _shortened(name: str) -> str:
    return name if len(name) <= 48 else f"…{name[-47:]}"


def _draw(axes: Any, group: Group, column: str, style: dict[str, Any]) -> Any:
    from scipy.special import stdtrit

    seeds: dict[str, list[tuple[np.ndarray, np.ndarray]]] = {}
    for run in group.runs:
        values = run.numbers(column)
        if values is not None and (measured := np.isfinite(values)).any():
            seeds.setdefault(run.sample, []).append((run.x[measured], values[measured]))
    if not seeds:
        return None
    x = min((x for curves in seeds.values() for x, _ in curves), key=lambda x: x[-1])
    table = np.array([np.mean([np.interp(x, *one) for one in own], 0) for own in seeds.values()])
    mean = table.mean(axis=0)
    (line,) = axes.plot(x, mean, **style, markersize=4, markevery=max(len(x) // 10, 1))
    if len(table) > 1:
        width = stdtrit(len(table) - 1, 0.975) * table.std(axis=0, ddof=1) / np.sqrt(len(table))
        band = {"color": line.get_color(), "alpha": 0.15, "linewidth": 0}
        axes.fill_between(x, mean - width, mean + width, **band)
    return line
