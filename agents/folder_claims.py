"""Holds a run's folder against other runs, and tells a killed run's drafts from users' files."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from gymport.common.errors import UsageError, WriteFailed

LOCK = ".lock"
_DRAFT = re.compile(r"\.(?P<stem>.+)\.(?P<mark>[0-9a-f]{8})(?P<suffix>\.\w+)")
_DATE = re.compile(r"(19|20)\d\d[01]\d[0-3]\d")


@dataclass(frozen=True)
class Claim:
    """A kind of folder. `files` is a pattern for the names of all that a run writes there."""

    files: str

    def require_empty(self, folder: Path) -> None:
        """What a run leaves if it is killed before its first file is complete does not count."""
        paths = folder.iterdir() if folder.is_dir() else ()
        if folder.is_file() or not all(x.name == LOCK or self._is_draft(x) for x in paths):
            raise UsageError(f"{folder} exists and is not an empty folder. Choose another --out.")

    @contextmanager
    def writing(self, folder: Path) -> Iterator[None]:
        """Hold the folder, and clear our drafts away. The system frees it when the process dies."""
        from filelock import FileLock, Timeout

        lock = FileLock(folder / LOCK, timeout=0)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout as error:
            raise UsageError(f"Another run is writing to {folder}. Let it finish first.") from error
        except OSError as error:
            raise WriteFailed.at(folder, error) from error
        try:
            for path in filter(self._is_draft, list(folder.iterdir())):
                path.unlink()
            yield
        finally:
            lock.release()

    def _is_draft(self, path: Path) -> bool:
        """People name their own copies by the date, which a draft's mark almost never is."""
        found = _DRAFT.fullmatch(path.name)
        if found is None or _DATE.fullmatch(found["mark"]) or not path.is_file():
            return False
        return bool(re.fullmatch(self.files, found["stem"] + found["suffix"]))
