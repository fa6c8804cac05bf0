"""The stack of a run: the release of Python and of each library that its program was written for.

Libraries go by their names on PyPI, in lower case, and Python by "python". `reading/deciding.py`
works a stack out, and `settings.decide` makes it the current one.
"""

import functools
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

#: The evidence of a part that the user gave.
GIVEN = "--pin"


@functools.cache
def release_key(release: str) -> tuple[int, ...]:
    """Orders releases. `packaging` would too, but every child process loads this file."""
    numbers = [int(x) for x in re.split(r"[^\d.]", release)[0].split(".") if x]
    return (*numbers, *[0] * (4 - len(numbers)))


@dataclass(frozen=True)
class Part:
    release: str
    #: Why this release, such as "requirements.txt asks for torch==1.0.1".
    evidence: str
    #: Whether the user or the project named the release. Otherwise it was inferred.
    is_pinned: bool = True
    #: Whether the program was seen to use the library, itself or through another.
    is_used: bool = True
    #: Where the project gets it, if not from PyPI, in the form that pip takes.
    url: str | None = None


@dataclass(frozen=True)
class Stack:
    """A library that it lacks is today's, and is left untouched."""

    parts: Mapping[str, Part] = field(default_factory=dict)
    #: The day whose releases stand in for those that nothing names, as YYYY-MM-DD. None is today.
    time: str | None = None
    time_evidence: str = ""

    def release(self, library: str) -> str | None:
        return self.parts[library].release if library in self.parts else None

    def before(self, library: str, release: str) -> bool:
        """Whether the program was written for a release of the library earlier than this one."""
        own = self.release(library)
        return own is not None and release_key(own) < release_key(release)

    @property
    def is_old(self) -> bool:
        """False for a program that is plainly today's."""
        return self.time is not None or any(part.is_used for part in self.parts.values())

    def with_part(self, library: str, part: Part) -> "Stack":
        return replace(self, parts={**self.parts, library: part})

    @functools.cached_property
    def key(self) -> str:
        """Equal for stacks with the same releases. Cached code is stored under it."""
        return " ".join(sorted(f"{name}=={part.release}" for name, part in self.parts.items()))

    @functools.cached_property
    def verdicts(self) -> dict[Any, bool]:
        """Where each change remembers whether it applies to this stack."""
        return {}

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Stack":
        parts = {name: Part(**part) for name, part in stored["parts"].items()}
        return cls(parts, stored["time"], stored["time_evidence"])

    def __reduce__(self) -> Any:
        return Stack, (dict(self.parts), self.time, self.time_evidence)


_current = Stack()


def current() -> Stack:
    """The stack of this process."""
    return _current


def make_current(stack: Stack) -> None:
    """Only for `settings`, which also hands it to child processes."""
    global _current
    _current = stack
