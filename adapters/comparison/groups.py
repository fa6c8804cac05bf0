"""Sorts runs into groups of seeds, by the settings in which they differ."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gymport.envs.errors import unknown_name

from .runs import Run

# Settings that differ between the seeds of one experiment.
_INCIDENTAL = re.compile(
    r"(^|[._])(seed|exp_name|(log|output)_dir|written_in|timestamp)$|^logger\.", re.IGNORECASE
)


@dataclass(frozen=True)
class Group:
    name: str
    runs: Sequence[Run]


def varying_settings(runs: Sequence[Run]) -> list[str]:
    names = dict.fromkeys(name for run in runs for name in run.settings)
    return [name for name in names if len({run.settings.get(name) for run in runs}) > 1]


def telling_settings(runs: Sequence[Run]) -> list[str]:
    """Those that tell experiments apart. Text that is new in every run is only a label."""

    def is_label(name: str) -> bool:
        values = {run.settings.get(name) for run in runs}
        return len(values) == len(runs) and all(isinstance(value, str) for value in values)

    return [x for x in varying_settings(runs) if not _INCIDENTAL.search(x) and not is_label(x)]


def check_settings(runs: Sequence[Run], names: Iterable[str]) -> None:
    known = dict.fromkeys(name for run in runs for name in run.settings)
    for name in names:
        if name not in known:
            raise unknown_name("setting in the runs' variant.json", name, known)


def split(runs: Sequence[Run], settings: Sequence[str]) -> list[Group]:
    """A group for each combination of these settings."""
    members: dict[str, list[Run]] = {}
    for run in runs:
        label = ", ".join(f"{name}={run.settings.get(name)}" for name in settings)
        members.setdefault(label, []).append(run)
    return [Group(label, together) for label, together in members.items()]
