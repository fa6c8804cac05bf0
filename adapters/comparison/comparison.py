"""Decides what is compared with what, and in which way."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from gymport.common.arguments import real_number
from gymport.common.errors import UsageError, unknown_name
from gymport.common.tables import plain_name

from .columns import is_time, return_column
from .figure import save_figure
from .groups import Group, check_settings, split, telling_settings
from .logs import find_logs
from .page import save_page
from .rows import compare_rows
from .runs import Run, read_run
from .seeds import compare_seeds
from .verdicts import AGREE, CANNOT_TELL, Verdict, overall

TOLERANCE = 5e-5
MARGIN = 0.25
FORMATS = (".png", ".svg", ".pdf", ".html")


@dataclass(frozen=True)
class Comparison:
    """The verdicts, the groups that they are about, and the time columns that were left out."""

    verdicts: list[Verdict]
    groups: list[Group]
    main_column: str
    left_out: list[str]

    @property
    def outcome(self) -> str:
        """One of "agree", "differ" and "cannot tell", for all the runs together."""
        return overall(self.verdicts)

    def to_dict(self) -> dict[str, Any]:
        """What `gymport compare --json` prints."""
        return {
            "format_version": 1,
            "verdict": self.outcome,
            "comparisons": list(map(asdict, self.verdicts)),
            "groups": {group.name: [run.name for run in group.runs] for group in self.groups},
            "left_out": self.left_out,
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a figure as PNG, SVG or PDF, or an HTML page that needs no other file."""
        check_format(path)
        save = save_page if Path(path).suffix.lower() == ".html" else save_figure
        save(path, self.groups, self.verdicts, self.main_column)


def check_format(path: str | os.PathLike[str]) -> None:
    if Path(path).suffix.lower() not in FORMATS:
        raise UsageError(f"Cannot write {path}: its name has to end in {', '.join(FORMATS)}.")


def compare(
    *runs: str | os.PathLike[str],
    tolerance: float = TOLERANCE,
    margin: float = MARGIN,
    columns: Sequence[str] = (),
    ignore: Sequence[str] = (),
    group_by: Sequence[str] = (),
) -> Comparison:
    """Compare runs with the first. Each is a log file, a run folder, or a folder of runs.

    Two runs agree if no cell differs by more than `tolerance` times 1 + its size, where the 1
    shrinks for a column of small numbers. Groups of seeds agree if no column differs by more than
    chance, and their mean returns are shown to lie within `margin` times the usual range of the
    reference's returns. With `columns`, only those are compared, and the first stands for the
    return. `group_by` names the settings that make a group.
    """
    tolerance, margin = real_number("tolerance", tolerance, 0), real_number("margin", margin, 0)
    if not runs:
        raise UsageError("Name the runs to compare.")
    found = list(map(find_logs, runs))
    sides = [
        Group(os.fspath(name), list(map(read_run, one.logs)))
        for name, one in zip(runs, found, strict=True)
    ]
    every_run = [run for side in sides for run in side.runs]
    check_settings(every_run, group_by)
    names, left_out = _chosen_columns(every_run, columns, ignore)
    numeric = [x for x in names.values() if any(run.numbers(x) is not None for run in every_run)]
    main = next(iter(numeric), None) if columns else return_column(numeric)
    if main is None:
        clocks = f" These count as clocks: {', '.join(left_out)}." * bool(left_out)
        raise UsageError(
            f"No column of results is left to compare.{clocks} Name one with --column."
        )
    main_key = plain_name(main)
    needed = set(map(plain_name, [main, *columns]))

    def judge(reference: Group, other: Group) -> Verdict:
        both = [*reference.runs, *other.runs]
        if not reference.runs or not other.runs:
            reason = f"There is no run of {other.name if reference.runs else reference.name}."
            return Verdict(reference.name, other.name, CANNOT_TELL, reason)
        own = {run.file for run in reference.runs}
        if twice := next((run for run in other.runs if run.file in own), None):
            reason = f"{twice.name} is on both sides. Name the other run."
            return Verdict(reference.name, other.name, CANNOT_TELL, reason)
        keys = [key for key in names if key in needed or any(key in run.columns for run in both)]
        if len(both) == 2:
            return compare_rows(both[0], both[1], keys, main_key, tolerance)
        return compare_seeds(reference, other, keys, main_key, tolerance, margin)

    pairs = list(_pairs(sides, group_by))
    groups = list({id(group): group for pair in pairs for group in pair if group.runs}.values())
    verdicts = [judge(*pair) for pair in pairs]
    if not pairs:
        groups, reason = sides, "There is nothing to compare it with. Name a second run or folder."
        verdicts = [Verdict(sides[0].name, "", CANNOT_TELL, reason)]
    if without_log := [str(folder) for one in found for folder in one.without_log]:
        doubt = f"These runs have no log: {', '.join(without_log)}."
        outcome = CANNOT_TELL if verdicts[0].outcome == AGREE else verdicts[0].outcome
        verdicts[0] = replace(verdicts[0], outcome=outcome, reason=f"{doubt} {verdicts[0].reason}")
    return Comparison(verdicts, groups, main, left_out)


def _chosen_columns(
    runs: Iterable[Run], wanted: Sequence[str], ignored: Sequence[str]
) -> tuple[dict[str, str], list[str]]:
    """The names to compare, by their keys, and those that are left out for measuring time."""
    names: dict[str, str] = {}
    for run in runs:
        names |= {key: name for key, name in run.columns.items() if key not in names}
    for name in (*wanted, *ignored):
        if plain_name(name) not in names:
            raise unknown_name("column", name, names.values())
    times = [] if wanted else [name for name in names.values() if is_time(name)]
    dropped = set(map(plain_name, (*times, *ignored)))
    keys = list(map(plain_name, wanted)) or list(names)
    return {key: names[key] for key in keys if key not in dropped}, times


def _pairs(sides: list[Group], group_by: Sequence[str]) -> Iterator[tuple[Group, Group]]:
    runs = [run for side in sides for run in side.runs]
    if len(sides) == 1 or len(sides) == len(runs):
        # One heap of runs, as a shell's * gives. Their own settings say which belong together.
        groups = split(runs, group_by or telling_settings(runs))
        has_seeds = 1 < len(groups) < len(runs)
        if not has_seeds and (len(sides) > 1 or len(runs) == 2 or len(groups) > 1):
            groups = [Group(run.name, [run]) for run in runs]
        yield from ((groups[0], other) for other in groups[1:])
        return
    # Each side may hold a whole sweep, whose experiments are then matched with the reference's.
    settings = group_by or telling_settings(*(side.runs for side in sides))
    labels = [group.name for group in split(runs, settings)]
    parts = [{group.name: group.runs for group in split(side.runs, settings)} for side in sides]
    for label in labels:
        reference, *others = (
            Group(f"{side.name} ({label})" if label else side.name, part.get(label, []))
            for side, part in zip(sides, parts, strict=True)
        )
        yield from ((reference, other) for other in others)
