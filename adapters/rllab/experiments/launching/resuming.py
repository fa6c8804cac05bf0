"""Goes on with a run from its snapshot, without losing a row of its progress file."""

import itertools
import math
import shutil
from pathlib import Path
from typing import Any

from gymport.common.errors import UsageError
from gymport.common.files import replacing
from gymport.common.notices import notice

from ...api.progress_file import Row, clean_rows, open_table, write_table
from ..snapshots import open_snapshot
from ..snapshots.finding import LAST, numbered_snapshots


def _is_last_of(folder: Path, snapshot: Path) -> bool:
    """Whether this is the folder's params.pkl, which stands for the latest state of its run."""
    return (folder / LAST).is_file() and snapshot.samefile(folder / LAST)


def _algorithm_in(path: Path) -> Any:
    snapshot = open_snapshot(path)
    if not isinstance(snapshot, dict) or "algo" not in snapshot:
        raise UsageError(
            f"{path} holds no algorithm, so it cannot be resumed. Give its policy to a new one: "
            "TRPO(policy=load_policy(path), ...)."
        )
    algo = snapshot["algo"]
    # Using these raises the reason, if one of them could not be rebuilt.
    _ = algo.train, getattr(getattr(algo, "env", None), "reset", None)
    algo.current_itr = snapshot["itr"] + 1 if "itr" in snapshot else getattr(algo, "current_itr", 0)
    return algo


def resumed_algorithm(snapshot: Path, folder: Path) -> Any:
    """The algorithm in a snapshot, set to go on at the next iteration."""
    algo = _algorithm_in(snapshot)
    if not _is_last_of(folder, snapshot):
        return algo
    # When rllab resumed a run, it wrote itr_N.pkl from then on and left params.pkl behind.
    later = [
        file
        for itr, file in numbered_snapshots(folder).items()
        if itr >= algo.current_itr and file.stat().st_mtime > snapshot.stat().st_mtime
    ]
    if not later:
        return algo
    notice(f"{later[-1]} is later than {snapshot}, so the run goes on from there.")
    return _algorithm_in(later[-1])


def _iterations(rows: list[Row], progress: Path) -> list[float]:
    """A row without a number belongs with the one above it. If none has one, they are counted."""
    if not any(row.get("Iteration") for row in rows):
        return list(range(len(rows)))
    numbers: list[float] = []
    for row in rows:
        try:
            numbers.append(float(row["Iteration"] or (numbers[-1] if numbers else -math.inf)))
        except ValueError:
            raise UsageError(
                f"{progress} has the Iteration {row['Iteration']!r}, which is not a number. "
                "Delete that row."
            ) from None
    return numbers


def _rows_before(iteration: int, rows: list[Row], progress: Path) -> list[Row]:
    numbered = list(zip(_iterations(rows, progress), rows, strict=True))
    # A task that trains several times counts from 0 again, and then the order is all there is.
    if len(dict(numbered)) == len(numbered):
        numbered.sort(key=lambda pair: pair[0])
    while numbered and numbered[-1][0] >= iteration:
        numbered.pop()
    return [row for _, row in numbered]


def cut_back(progress: Path, iteration: int) -> list[Row]:
    """Leave the rows before `iteration` in a progress file, in order, and return them.

    If anything else was in it, the file as it was is kept under another name.
    """
    if not progress.is_file():
        return []
    table = open_table(progress)
    columns, rows = clean_rows(table)
    kept = _rows_before(iteration, rows, progress)
    if len(kept) < len(table.rows) or table.header_row > 1:
        names = (
            progress.with_name(f"{progress.name}.before-resume-{n}") for n in itertools.count(1)
        )
        copy = next(name for name in names if not name.exists())
        with replacing(copy) as draft:
            shutil.copyfile(progress, draft)
        notice(f"{progress} goes on at iteration {iteration}. What it held is kept in {copy.name}.")
    if kept and (last := _iterations(kept, progress)[-1]) < iteration - 1:
        notice(f"{progress} ends at iteration {last:g} and goes on at {iteration}, with a gap.")
    write_table(progress, columns, kept)
    return kept
