"""Decides a program's stack. The evidence counts in this order:

1. The user's pins.
2. The project's pins and bounds, unless its code cannot run on them.
3. What its code uses, and then what its README merely mentions.
4. The date of the launcher's last commit, as an upper bound.
5. The release that was current with the rest of the stack.
"""

import itertools
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from packaging.markers import Marker, UndefinedComparison, UndefinedEnvironmentName

from ..registry import all_changes
from ..stack import GIVEN, Part, Stack
from . import dating
from .candidates import Candidates, allows
from .clues.gym import uses_gymport
from .clues.reader import Clue
from .clues.walk import clues_of
from .dating import DEFAULT, PRESENT, RECENT, SOON_AFTER, TODAY, Time
from .program import Program
from .releases import ENDED, LIBRARIES, NEEDS, Release, release_named, releases_of
from .requirements import Listed
from .usage import libraries_used

# gymport or other libraries load these for purposes of their own, so they are old only if used.
_ONLY_IF_USED = frozenset({"gymnasium", "keras", "stable-baselines3", "tensorflow"})
# Old spellings of these linger in programs of today.
_LINGERING = frozenset({"numpy", "scipy", "torch"})
# The others take a sign: gym 0.26 and Keras 1 run few programs of their neighbours.
_LIKELY = {"gym": "<0.26", "keras": ">=2", "python": ">=3.6"}
# What the stand-ins are when no program tells.
_USUAL = {"gym": "0.21.0", "theano": "0.8.2"}
_NUMPY_2 = date(2024, 6, 16)
_PYTHON_LAGS = timedelta(540)
_TITLES = {
    "python": "Python",
    "numpy": "NumPy",
    "scipy": "SciPy",
    "torch": "PyTorch",
    "tensorflow": "TensorFlow",
    "theano": "Theano",
    "keras": "Keras",
    "gymnasium": "Gymnasium",
    "stable-baselines3": "Stable-Baselines3",
    "pillow": "Pillow",
}


def stack_of_pins(pins: Mapping[str, str]) -> Stack:
    """For a process that has no program to read."""
    usual = {name: Part(x, "the usual release", False, False) for name, x in _USUAL.items()}
    for name, release in pins.items():
        given = Candidates(name)
        given.take_pin(release)
        usual[name] = Part(given.left[-1].version, GIVEN, given.is_pinned)
    return Stack(usual)


def stack_of(
    program: Program, pins: Mapping[str, str], only_used: bool = False, needs_sign: bool = False
) -> Stack:
    """With `only_used`, the living libraries that the program was not seen to use stay today's.

    With `needs_sign`, code that uses no ended library is today's unless something shows its age.
    """
    used = libraries_used(program) | pins.keys()
    libraries = _weigh_evidence(program, pins, used)
    if "stable-baselines3" in used and not used & {"gym", "gymnasium"}:
        is_old = allows("<2", libraries["stable-baselines3"].left[-1].version)
        used.add("gym" if is_old else "gymnasium")
    # A program that bridges old envs and new ones runs on the Gymnasium that is installed.
    is_bridge = uses_gymport(program) or bool(used & {"gym", "theano"})
    dated = used - {"gymnasium"} if is_bridge and libraries["gymnasium"].may_be_todays else used
    seems_new = _seems_new(program, used) or (needs_sign and not used & ENDED)
    time = dating.time_of(program, libraries, dated, seems_new)
    wanted = [
        x
        for name, x in libraries.items()
        if name in dated or name in ENDED or not (only_used or name in _ONLY_IF_USED)
        if not (time is TODAY and x.may_be_todays)
    ]
    chosen = _choose(wanted, time, used)
    parts = {
        x.library: Part(
            chosen[x.library].version, _evidence(x, time), x.is_pinned, x.library in used, x.url
        )
        for x in wanted
    }
    if "theano" not in used and not parts["theano"].is_pinned:
        parts["theano"] = stack_of_pins({}).parts["theano"]
    # From gym 0.20 on, ale-py ran the games. A program for stable-retro has no gym-retro.
    is_ale = not allows("<0.20", parts["gym"].release) and not program.uses("atari_py")
    if is_ale and not parts["atari-py"].is_pinned:
        del parts["atari-py"]
    if program.uses("retro", "stable_retro") and "gym-retro" not in used:
        del parts["gym-retro"]
    return Stack(parts, None if time is TODAY else time.day.isoformat(), time.evidence)


def _seems_new(program: Program, used: set[str]) -> bool:
    is_sb3_alone = "stable-baselines3" in used and not program.uses("gym")
    return is_sb3_alone or program.uses("gymnasium", "stable_retro") or uses_gymport(program)


def _weigh_evidence(
    program: Program, pins: Mapping[str, str], used: set[str]
) -> dict[str, Candidates]:
    clues = {name: found for name, found in clues_of(program).items() if name in used}
    libraries: dict[str, Candidates] = {}
    hints: dict[str, list[Clue]] = {}
    for name in LIBRARIES:
        listed = [
            x for x in program.listed if x.name == name and _holds(x, libraries.get("python"))
        ]
        one = libraries[name] = Candidates(name)
        firm, hints[name] = _firm_and_hints(name, clues.get(name, []))
        if name in pins:
            one.take_pin(pins[name])
        for clue in firm:
            one.take_clue(clue)
        for entry in listed:
            if not entry.is_mention:
                one.take_listed(entry)
    signs = dating.of_pins(libraries, used), dating.of_lower_bounds(libraries, used)
    is_recent = _seems_new(program, used) or any(x and x.day >= RECENT for x in signs)
    if (tensorflow := libraries["tensorflow"]).is_pinned:  # Keras' old spellings went on working.
        _fit(libraries["keras"], {"tensorflow": tensorflow.left[-1]})
    for name, one in libraries.items():
        for clue in hints[name]:
            if not (is_recent and name in _LINGERING and clue.releases.startswith("<")):
                one.take_clue(clue)
        for entry in program.listed:
            if entry.name == name and entry.is_mention:
                one.take_listed(entry)
    return libraries


def _firm_and_hints(library: str, clues: Sequence[Clue]) -> tuple[list[Clue], list[Clue]]:
    """Firm clues that contradict one another cannot all be in code that runs."""
    firm = [clue for clue in clues if clue.is_firm]
    if any(all(allows(x.releases, one.version) for x in firm) for one in releases_of(library)):
        return firm, [clue for clue in clues if not clue.is_firm]
    return [], list(clues)


def _holds(listed: Listed, python: Candidates | None) -> bool:
    """Whether its marker is true on this machine, for a Python that the project may have had."""
    if listed.marker is None or python is None:
        return True
    versions = [x.version for x in python.left if x.version != "2.7"] or ["2.7"]
    worlds = ({"python_version": x, "python_full_version": f"{x}.9", "extra": ""} for x in versions)
    try:
        return any(map(Marker(listed.marker).evaluate, worlds))
    except (UndefinedComparison, UndefinedEnvironmentName):
        return True


def _choose(libraries: Sequence[Candidates], time: Time, used: set[str]) -> dict[str, Release]:
    """One release of each, which goes with those that were chosen before it."""
    chosen: dict[str, Release] = {}
    in_use = [x for x in libraries if x.library in used]

    def order(x: Candidates) -> tuple[bool, ...]:
        return x.library != "python", not x.is_pinned, x.library not in used

    for one in sorted(libraries, key=order):
        name, day = one.library, time.day
        one.narrow(lambda x: allows(_LIKELY.get(name, ""), x.version))  # noqa: B023
        if name == "python":
            _fit_python(one, in_use)
            day -= _PYTHON_LAGS
        else:
            _fit(one, {other: x for other, x in chosen.items() if other in used})
        if time is TODAY and name in ENDED:
            day = max(DEFAULT, one.floor + SOON_AFTER)
        chosen[name] = one.current_on(day)
    return chosen


def _fit_python(python: Candidates, libraries: Sequence[Candidates]) -> None:
    for other in sorted(libraries, key=lambda x: not x.is_pinned):
        python.narrow(lambda x: any(one.runs_on(x.version) for one in other.left))  # noqa: B023


def _fit(one: Candidates, chosen: Mapping[str, Release]) -> None:
    for other, release in chosen.items():
        one.narrow(lambda x: _go_together({one.library: x, other: release}))  # noqa: B023


def _go_together(pair: Mapping[str, Release]) -> bool:
    if "python" in pair:
        return all(x.runs_on(pair["python"].version) for x in pair.values())
    return all(
        allows(needed, pair[second].version)
        for first, releases, second, needed in NEEDS
        if first in pair and second in pair and allows(releases, pair[first].version)
    )


def _evidence(one: Candidates, time: Time) -> str:
    own = list(dict.fromkeys(filter(None, [one.floor_evidence, one.ceiling_evidence])))
    if one.is_pinned or (own and (len(one.left) == 1 or time is TODAY)):
        return " and ".join(own)
    if time is TODAY:
        return "the usual release"
    current = f"current in {time.day:%B %Y}"
    return "; ".join([*own, current if time.evidence in own else f"{current}: {time.evidence}"])


def title_of(library: str) -> str:
    return _TITLES.get(library, library)


def summary(stack: Stack) -> str | None:
    """The one line that a run prints, or None for a program that is left as it is."""
    old = {
        name: part
        for name, part in stack.parts.items()
        if part.is_used and release_named(name, part.release).day < PRESENT
    }
    libraries = old.keys() - {"python"}
    is_changed = any(x.library in libraries and x.lies_after(stack) for x in all_changes())
    is_old = any(release_named(name, old[name].release).day < _NUMPY_2 for name in libraries)
    if not (is_changed or is_old or stack.before("python", "3")):
        return None
    said = []
    parts = sorted(old.items(), key=lambda x: not x[1].is_pinned)
    for is_pinned, group in itertools.groupby(parts, key=lambda x: x[1].is_pinned):
        names = ", ".join(f"{title_of(name)} {part.release}" for name, part in group)
        said.append(f"{names} ({'pinned' if is_pinned else 'inferred'})")
    return f"running as on {' and '.join(said)}."
