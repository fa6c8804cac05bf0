"""The edits that `--set` makes. Every child process loads this file, so it stays light."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path

from gymport.common.errors import UsageError


def fingerprint(source: bytes) -> str:
    return hashlib.sha256(source).hexdigest()[:20]


@dataclass(frozen=True)
class Plan:
    """It goes by a file's content, so it also fits a copy in another folder or on another node."""

    #: What the user typed for each name.
    settings: dict[str, str] = field(default_factory=dict)
    #: By fingerprint: the start and end of each stretch of bytes, in order, and its new text.
    edits: dict[str, list[tuple[int, int, str]]] = field(default_factory=dict)
    #: The files that it changes, each with its fingerprint.
    files: dict[str, str] = field(default_factory=dict)
    #: Each changed place, for people.
    changes: list[str] = field(default_factory=list)

    def edit(self, source: bytes, path: str = "") -> bytes:
        """The source with the new settings. Each line keeps its number."""
        edits = self.edits.get(fingerprint(source), [])
        if not edits and path.endswith(".py") and os.path.realpath(path) in self.files:
            raise _has_changed(path)
        for start, end, text in reversed(edits):
            breaks = len((source[start:end] + b".").splitlines()) - 1
            new = b"(%s%s)" % (text.encode(), b"\n" * breaks) if breaks else text.encode()
            source = source[:start] + new + source[end:]
        return source

    def check_files(self) -> None:
        """Call before they are copied, since `edit` takes a changed copy for some other file."""
        for path, expected in self.files.items():
            if os.path.isfile(path) and fingerprint(Path(path).read_bytes()) != expected:
                raise _has_changed(path)


def _has_changed(path: str) -> UsageError:
    return UsageError(
        f"{path} has changed since the run began, so --set no longer fits it. "
        "Start the run again, with --resume to keep what has finished."
    )
