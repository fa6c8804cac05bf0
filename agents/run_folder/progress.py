"""A run's progress.csv and its learning curve."""

import csv
from pathlib import Path
from typing import Any

from gymport.adapters.common.charts import save_learning_curve
from gymport.adapters.common.files import replacing
from gymport.envs.errors import UsageError
from gymport.envs.tables import plain_name, read_table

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
    return {at: dict(zip(added, cells, strict=True)) for at, *cells in lines}


def write_progress(
    folder: Path, rows: list[Row], added: dict[float | None, Row] | None = None
) -> None:
    extras = [(added or {}).get(row["steps"], {}) for row in rows]
    columns = list(dict.fromkeys(name for row in rows + extras for name in row))
    with (
        replacing(folder / PROGRESS) as draft,
        draft.open("w", newline="", encoding="utf-8") as file,
    ):
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(extra | row for row, extra in zip(rows, extras, strict=True))


def write_curve(folder: Path, rows: list[Row]) -> None:
    curves: dict[str, Any] = {
        name.removesuffix("_return").replace("_", " "): [row.get(name) for row in rows]
        for name in rows[-1]
        if name.endswith("_return") and not name.startswith("attacker")
    }
    steps = [row["steps"] for row in rows]
    save_learning_curve(folder / CURVE, steps, curves, xlabel="Steps", ylabel="Mean return")
