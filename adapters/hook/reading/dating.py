"""The time of a program: the day whose releases stand in for those that nothing names."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import NamedTuple

from .candidates import Candidates
from .history import last_commit
from .program import Program

#: The day on which gym 0.21 came out.
DEFAULT = date(2021, 10, 6)
#: From PyTorch 2 on, a program is taken to be today's unless something says that it is older.
RECENT = date(2023, 3, 15)
#: No release since then has changed what gymport knows how to restore.
PRESENT = date(2025, 2, 1)
#: People took up a release some time after it came out, and left it some time before the next.
SOON_AFTER, SHORTLY_BEFORE = timedelta(60), timedelta(30)

# Bots raise the pins of the others in repositories that nobody runs any more.
_LEADING = {"gym", "gymnasium", "keras", "stable-baselines3", "tensorflow", "theano", "torch"}
_RLLAB, _PYTHON2, _THEANO = date(2017, 3, 5), date(2018, 6, 1), date(2018, 12, 1)
# Stable-Baselines3 took gym 0.21 only from then on.
_DEFAULT_OF_SB3 = date(2022, 4, 1)


class Time(NamedTuple):
    day: date
    evidence: str


TODAY = Time(date.max, "it is a program of today")


def of_pins(libraries: Mapping[str, Candidates], used: set[str]) -> Time | None:
    """A project stays on one Python for years, so that pin says little."""
    pinned = {name for name, x in libraries.items() if x.is_pinned} - {"python"}
    telling = pinned & used & _LEADING or pinned & (used | _LEADING) or pinned - {"pillow"}
    if not telling:
        return None
    day, name = max((libraries[name].left[-1].day, name) for name in telling)
    return Time(day + SOON_AFTER, f"the time of {name} {libraries[name].left[-1].version}")


def of_lower_bounds(libraries: Mapping[str, Candidates], used: set[str]) -> Time | None:
    """The first day on which all that the program needs was out."""
    open_ones = [libraries[x] for x in sorted(used) if x == "python" or not libraries[x].is_pinned]
    floors = [
        Time(x.floor, x.floor_evidence or f"it uses {x.library}")
        for x in open_ones
        if x.floor_evidence or x.library in ("stable-baselines3", "gymnasium", "gym-retro")
    ]
    return max(floors, default=None)


def of_era(program: Program, libraries: Mapping[str, Candidates], used: set[str]) -> Time | None:
    """Some things were in use for only a short while."""
    if program.uses("rllab", "sandbox.rocky", "lasagne"):
        return Time(_RLLAB, "the time of rllab and Lasagne")
    if libraries["python"].left[-1].version == "2.7":
        return Time(_PYTHON2, "the time of Python 2")
    return Time(_THEANO, "the time of Theano") if "theano" in used else None


def time_of(
    program: Program, libraries: Mapping[str, Candidates], used: set[str], seems_new: bool
) -> Time:
    era, floor = of_era(program, libraries, used), of_lower_bounds(libraries, used)
    time = of_pins(libraries, used)
    if time is None:
        ceilings = [
            Time(x.ceiling - max(SHORTLY_BEFORE, (x.ceiling - x.left[-1].day) / 2), x.age_evidence)
            for x in (libraries[name] for name in sorted(used - {"python", "theano"}))
            if x.age_evidence and x.ceiling and not x.is_pinned
        ]
        is_recent = seems_new or (floor is not None and floor.day >= RECENT)
        default = _DEFAULT_OF_SB3 if "stable-baselines3" in used else DEFAULT
        usual = Time(date.max if is_recent else default, "nothing tells its age")
        time = min([usual, *ceilings, *filter(None, [era])])
    elif era and not any(libraries[name].is_pinned for name in used & _LEADING):
        time = max(time, era)  # Forks of rllab kept its first pin of NumPy for years.
    day, evidence = time
    if floor and floor.day > day:
        day, evidence = floor.day + SOON_AFTER, floor.evidence
    launcher = next((source.path for source in program.sources), None)
    committed = launcher and last_commit(launcher.resolve(), program.project.root)
    # Its pins, and the modules that it imports, may have changed since.
    pinned = (libraries[name].floor for name in used & _LEADING if libraries[name].is_pinned)
    earliest = max([*pinned, floor.day if floor else date.min])
    if launcher and committed and earliest <= committed < day:
        day, evidence = committed, f"{launcher.name} was last committed on {committed}"
    return Time(day, evidence) if day < PRESENT else TODAY
