"""The releases of one library that the evidence leaves possible."""

import contextlib
import functools
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from ..stack import GIVEN, release_key
from .clues.reader import Clue
from .releases import ENDED, Release, release_named, releases_of, series_of
from .requirements import Listed


@functools.cache
def allows(releases: str, version: str) -> bool:
    """A release candidate or a later build counts as the release itself."""
    wanted = SpecifierSet(releases)
    return any(
        wanted.contains(x, prereleases=True) for x in (version, Version(version).base_version)
    )


class Candidates:
    """It takes evidence from the strongest down, and passes over what contradicts the earlier."""

    def __init__(self, library: str) -> None:
        self.library = library
        self._known = releases_of(library)
        self.left = list(self._known)
        self._bounds: list[str] = []
        self.is_pinned = False
        self.url: str | None = None
        #: Why no earlier and why no later release is left.
        self.floor_evidence = self.ceiling_evidence = ""
        #: The same for a later one, where the code itself shows that.
        self.age_evidence = ""

    def _named_by(self, one: Listed) -> Iterable[Release]:
        """The table has only the last release of most series."""
        for part in SpecifierSet(one.specifier):
            if part.operator in ("==", "<=", ">=", "~=") and self.library != "python":
                with contextlib.suppress(ValueError):
                    if len(Version(part.version).release) > 2:
                        yield release_named(self.library, part.version)
                    elif part.operator == "==":
                        yield release_named(self.library, _spelt_out(self.library, part.version))

    def narrow(self, keep: Callable[[Release], bool]) -> None:
        """Keep only some, unless that leaves none."""
        self.left = [x for x in self.left if keep(x)] or self.left

    def _bound(self, releases: str, evidence: str, named: Iterable[Release] = ()) -> bool:
        """Keep those within these bounds, and return whether there are any."""
        more = [x for x in named if all(allows(bound, x.version) for bound in self._bounds)]
        every = sorted({*self.left, *more}, key=lambda x: (release_key(x.version), x.version))
        left = [x for x in every if allows(releases, x.version)]
        if self.is_pinned or not left:
            return False
        if left[0] != every[0]:
            self.floor_evidence = evidence
        if left[-1] != every[-1]:
            self.ceiling_evidence = evidence
        self.left = left
        self._bounds.append(releases)
        return True

    def take_pin(self, version: str) -> None:
        if version.startswith(("<", ">")):
            self._bound(version, GIVEN)
            return
        self.left, self.is_pinned = [release_named(self.library, version)], True
        self.floor_evidence = self.ceiling_evidence = GIVEN

    def take_clue(self, clue: Clue) -> None:
        last = self.left[-1]
        self._bound(clue.releases, clue.evidence)
        if self.left[-1] != last:
            self.age_evidence = clue.evidence

    def take_listed(self, one: Listed) -> None:
        releases = one.specifier
        if self.library == "python":
            releases = ",".join(map(_of_python, SpecifierSet(releases)))
        evidence = f"{one.where} {'mentions' if one.is_mention else 'asks for'} {one}"
        if not self._bound(releases, evidence, self._named_by(one)):
            return
        self.url = self.url or one.url
        is_closed = any(x.operator in ("==", "~=", "<", "<=") for x in SpecifierSet(releases))
        others = (x for x in self._known if not self._is_in_series(x))
        if is_closed and not any(allows(releases, x.version) for x in others):
            self.is_pinned = True
            self.floor_evidence = self.ceiling_evidence = evidence

    def _is_in_series(self, release: Release) -> bool:
        return release_key(release.version)[:2] == release_key(self.left[0].version)[:2]

    @property
    def floor(self) -> date:
        """Before this day, none of them was out."""
        return min(x.day for x in self.left)

    @property
    def ceiling(self) -> date | None:
        """From this day on, a later release than all of them was the current one."""
        last, key = self.left[-1], release_key(self.left[-1].version)
        later = (x.day for x in self._known if release_key(x.version) > key and x.day > last.day)
        return min(later, default=None)

    @property
    def may_be_todays(self) -> bool:
        return self.library not in ENDED and not (self.is_pinned or self.ceiling_evidence)

    def current_on(self, day: date) -> Release:
        return next((x for x in reversed(self.left) if x.day <= day), self.left[0])


def _spelt_out(library: str, version: str) -> str:
    """pip takes 1.4 for 1.4.0."""
    same = (x for x in series_of(library, version) if Version(x.version) == Version(version))
    is_plain = version.replace(".", "").isdigit()
    padded = ".".join([*version.split("."), "0", "0"][:3]) if is_plain else version
    return next((x.version for x in same), padded)


def _of_python(part: Any) -> str:
    """The table has only Python's series, so 3.6.9 stands for 3.6."""
    operator, numbers = part.operator, part.version.removesuffix(".*").split(".")
    series = ".".join(numbers[:2])
    if operator in ("==", "===") or (operator == "~=" and len(numbers) > 2):
        return f"=={series}.*"
    if len(numbers) > 2 and numbers[2] != "0":
        return {">=": f">={series}", ">": f">={series}", "!=": ">=0"}.get(operator, f"<={series}")
    return str(part)
