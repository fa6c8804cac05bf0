"""The pins that a user gives, which overrule all that is read from a project."""

import difflib
import re
from collections.abc import Mapping

from packaging.utils import canonicalize_name

from gymport.common.errors import UsageError

from ..settings import GYM_APIS
from ..stack import release_key
from .releases import ALIASES, ENDED, LIBRARIES, releases_of, series_of

# What the flags mean. The project's evidence chooses among these releases.
_BOUNDS = [(name, x) for name in ("tensorflow", "torch") for x in ("<2", ">=2")] + [
    ("python", ">=3")
]


def pins_of_flags(
    gym_api: str | None, tf1: bool | None, torch1: bool | None, python2: bool | None
) -> dict[str, str]:
    if gym_api not in (None, *GYM_APIS):
        raise UsageError(
            f"Unknown gym API {gym_api!r}. Give '0.21' to '0.26', or pin an earlier release of gym."
        )
    first = {True: "<2", False: ">=2", None: None}
    python = {True: "2.7", False: ">=3", None: None}[python2]
    pins = {"gym": gym_api, "tensorflow": first[tf1], "torch": first[torch1], "python": python}
    return {name: release for name, release in pins.items() if release}


def checked_pins(pins: Mapping[str, str]) -> dict[str, str]:
    """Each under the stack's name for it. A series such as "0.23" means its last release."""
    if not isinstance(pins, Mapping):
        raise UsageError('Give the pins as a dict, such as pins={"torch": "1.0.1"}.')
    named = ((_library(str(name)), version) for name, version in pins.items())
    return {library: _release(library, version) for library, version in named}


def _library(given: str) -> str:
    name: str = canonicalize_name(given)
    name = ALIASES.get(name, name)
    if name not in LIBRARIES:
        near = difflib.get_close_matches(name, LIBRARIES, 1)
        guess = f" Did you mean {near[0]}?" if near else ""
        known = ", ".join(sorted(LIBRARIES))
        raise UsageError(f"A pin of {given} would change nothing.{guess} These count: {known}.")
    return name


def _release(library: str, given: object) -> str:
    known = releases_of(library)
    if (library, given) in _BOUNDS:
        return str(given)
    example = known[len(known) // 2].version
    found = re.fullmatch(r"v?(\d+(?:\.\d+)*)(\.[*x]|\.?(?:post|rc|a|b)\d+|\+\w+)?", str(given))
    if not (isinstance(given, str) and found):
        raise UsageError(
            f'{given!r} is no release of {library}. Give one text, such as "{example}".'
        )
    version = found[1]
    numbers = release_key(version)[: version.count(".") + 1]
    if library == "python" or len(numbers) < 3:
        numbers = numbers[:2]
        within = [x for x in known if release_key(x.version)[: len(numbers)] == numbers]
        version = within[-1].version if within else ".".join(map(str, numbers))
    is_newer = library not in ENDED and release_key(version) > release_key(known[-1].version)
    is_older = library != "python" and release_key(version) < release_key(known[0].version)
    if not (series_of(library, version) or is_newer or is_older):
        raise UsageError(
            f"There is no {library} {given}. Its releases run from {known[0].version} to "
            f"{known[-1].version}, and include {example}."
        )
    return version
