"""Sorts runs into groups of seeds, by the settings in which they differ."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from gymport.common.errors import unknown_name

from .runs import Run

# Settings that differ between the seeds of one experiment.
_INCIDENTAL = re.compile(
    r"(^|[._])(seed|exp_name|(log|output)_dir|(args|variant)_data|written_in|timestamp)$|^logger\.",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Group:
    name: str
    runs: Sequence[Run]

    @property
    def samples(self) -> list[list[Run]]:
        """Its runs, with the repeats of one seed together."""
        repeats: dict[str, list[Run]] = {}
        for run in self.runs:
            repeats.setdefault(run.sample, []).append(run)
        return list(repeats.values())


def varying_settings(runs: Sequence[Run]) -> list[str]:
    names = dict.fromkeys(name for run in runs for name in run.settings)
    return [name for name in names if len({run.settings.get(name) for run in runs}) > 1]


def telling_settings(*sides: Sequence[Run]) -> list[str]:
    """The fewest that tell apart the experiments within each side."""
    chosen: list[str] = []
    for runs in sides:
        others = [run for side in sides if side is not runs for run in side]
        for name in varying_settings(runs):
            is_telling = not (_INCIDENTAL.search(name) or _is_label(name, runs, others))
            if is_telling and len(split(runs, [*chosen, name])) > len(split(runs, chosen)):
                chosen.append(name)
    return chosen


def _is_label(name: str, runs: Sequence[Run], others: Sequence[Run]) -> bool:
    """Text that is new in every run, and is a mere number or is not found on the other side."""
    values: set[Any] = {run.settings.get(name) for run in runs}
    if len(values) < len(runs) or not all(isinstance(value, str) for value in values):
        return False
    is_numbered = len({re.sub(r"\d+", "", value) for value in values}) == 1
    is_chosen = any(name in run.chosen for run in runs)
    is_shared = any(run.settings.get(name) in values for run in others)
    return not (is_chosen or (is_shared and not is_numbered))


def check_settings(runs: Sequence[Run], names: Iterable[str]) -> None:
    known = dict.fromkeys(name for run in runs for name in run.settings)
    for name in names:
        if name not in known:
            raise unknown_name("setting of the runs", name, known)


def split(runs: Sequence[Run], settings: Sequence[str]) -> list[Group]:
    """A group for each combination of these settings."""
    members: dict[str, list[Run]] = {}
    for run in runs:
        label = ", ".join(f"{name}={run.settings.get(name)}" for name in settings)
        members.setdefault(label, []).append(run)
    return [Group(label, together) for label, together in members.items()]
