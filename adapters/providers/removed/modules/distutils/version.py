import functools
import re
from typing import Any

from packaging.version import Version

__all__ = ["LooseVersion", "StrictVersion"]


@functools.total_ordering
class LooseVersion:
    """Any text, compared by its runs of digits and of letters."""

    def __init__(self, vstring: str) -> None:
        self.vstring = vstring
        self.version: Any = self._parts(vstring)

    def _parts(self, text: str) -> Any:
        return [int(x) if x.isdigit() else x for x in re.findall(r"\d+|[a-z]+|[^\da-z.]+", text)]

    def _rank(self, version: Any) -> Any:
        return self._parts(str(version))

    def __eq__(self, other: Any) -> bool:
        return self._rank(self) == self._rank(other)

    def __lt__(self, other: Any) -> bool:
        return self._rank(self) < self._rank(other)

    def __str__(self) -> str:
        return self.vstring

    def __repr__(self) -> str:
        return f"{type(self).__name__} ({self.vstring!r})"


class StrictVersion(LooseVersion):
    """A release number, in which 1.0 equals 1.0.0 and 1.0b1 comes before both."""

    def _parts(self, text: str) -> Any:
        version = Version(text)
        return version.major, version.minor, version.micro

    def _rank(self, version: Any) -> Any:
        return Version(str(version))
