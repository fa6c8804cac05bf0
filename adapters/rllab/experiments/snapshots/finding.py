"""Tells snapshots from other files by their content, and finds the latest in a run's folder."""

import contextlib
import re
from pathlib import Path
from typing import IO

from gymport.common.errors import UsageError

from .unpacking import pieces, reporting_damage

LAST = "params.pkl"

# How a pickle names one of rllab's modules, Lasagne's, or the reader of our own snapshots.
_OLD_MODULE = rb"(?:c|\x8c.)(?:(?:rllab|sandbox)\.[a-z_]+\.|lasagne\.[a-z]+[\n\x94])"
_OUR_READER = rb"gymport\.adapters\.rllab\.experiments\.snapshots\x94"
_OUR_CLASS = rb"gymport\.adapters\.rllab\."
_NEEDS_OUR_READER = re.compile(b"|".join([_OLD_MODULE, _OUR_READER]), re.DOTALL)
_ANY_RLLAB = re.compile(b"|".join([_OLD_MODULE, _OUR_CLASS]), re.DOTALL)
_LONGEST_MARK = 100


def _holds(file: IO[bytes], mark: re.Pattern[bytes]) -> bool:
    end = b""
    for piece in pieces(file):
        text = end + piece
        # Looking for the plain words first is many times as fast.
        if any(word in text for word in (b"rllab", b"sandbox", b"lasagne")) and mark.search(text):
            return True
        end = text[-_LONGEST_MARK:]
    return False


def needs_our_reader(file: IO[bytes]) -> bool:
    """Whether rllab or gymport's logger wrote this. All of it is read, if need be."""
    return _holds(file, _NEEDS_OUR_READER)


def numbered_snapshots(folder: Path) -> dict[int, Path]:
    """The files itr_N.pkl, by N and in that order."""
    matches = (re.fullmatch(r"itr_(\d+)\.pkl", file.name) for file in folder.iterdir())
    return dict(sorted((int(match[1]), folder / match[0]) for match in matches if match))


def find_snapshot(path: Path) -> Path | None:
    """The file if it is a snapshot, or the latest snapshot in a folder. Else None."""
    if path.is_dir():
        files = [*list(numbered_snapshots(path).values())[-1:], path / LAST]
        existing = [file for file in files if file.is_file()]
        return max(existing, key=lambda file: file.stat().st_mtime, default=None)
    if path.suffix.lower() == ".pkl":
        return path  # If it is damaged, opening it says so.
    with contextlib.suppress(UsageError), reporting_damage(path), path.open("rb") as file:
        return path if _holds(file, _ANY_RLLAB) else None
    return None
