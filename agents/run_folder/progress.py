"""A run's progress.csv and its learning curve."""

from pathlib import Path
from typing import Any

from gymport.common.charts import save_learning_curve
from gymport.common.errors import UsageError
from gymport.common.tables import plain_name, read_table

from ..text_files import Verbatim, as_csv, write_text

PROGRESS, CURVE = "progress.csv", "learning_curve.png"

Row = dict[str, Any]


def added_cells(folder: Path, rows: list[Row]) -> dict[float | None, Row]:
    """What the user has written in columns of their own, by the steps of its row."""
    if not (folder / PROGRESS).is_file():
        return {}
    table = read_table(folder / PROGRESS, ["steps"])
    ours = {"", *(plain_name(name) for row in rows for name in row)}
    added = {name: i for i, name in enumerate(table.columns) if plain_name(name) not in ours}
    if not added:
        return {}
    if (steps := table.place("steps")) is None:
        raise UsageError(f"{table.path} has no column steps. Put it back, or move the file away.")
    lines = zip(table.numbers(steps), *map(table.cells, added.values()), strict=True)
    names = list(map(Verbatim, added))
    return {at: dict(zip(names, map(Verbatim, cells), strict=True)) for at, *cells in lines}


def write_progress(
    folder: Path, rows: list[Row], added: dict[float | None, Row] | None = None
) -> None:
    columns = dict.fromkeys(name for row in rows for name in row)
    records = (columns | (added or {}).get(row["steps"], {}) | row for row in rows)
    write_text(folder / PROGRESS, as_csv(records, line_end="\n"))


def write_curve(folder: Path, rows: list[Row]) -> None:
    curves: dict[str, Any] = {
        name.removesuffix("_return").replace("_", " "): [row.get(name) for row in rows]
        for name in rows[-1]
        if name.endswith("_return") and not name.startswith("attacker")
    }
    steps = [row["steps"] for row in rows]
    save_learning_curve(folder / CURVE, steps, curves, xlabel="Steps", ylabel="Mean return")
