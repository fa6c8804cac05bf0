"""A run's folder on the launcher: what goes out from it, and how the run comes back into it."""

import filecmp
import itertools
import os
import re
import shutil
import uuid
from pathlib import Path

from .listing import Stamp, stamp
from .parcels import Parcel, pack, unpack

_SNAPSHOT = re.compile(r"params\.pkl|itr_\d+\.pkl")


class RunFolder:
    """Nothing is written to it until the run is back, and then only over files that the run had."""

    def __init__(self, log_dir: str, progress_file: str, resumed: bool) -> None:
        self.path = Path(log_dir).resolve()
        self._progress_file = Path(progress_file)
        found = self.path.rglob("*") if resumed else self.path.glob("*")
        self._earlier: dict[Path, Stamp] = {
            path.relative_to(self.path): stamp(path) for path in found if path.is_file()
        }

    def contents(self) -> Parcel:
        """What the run finds in its folder: earlier logs, and what the launcher has put there."""
        sent = [path for path in self._earlier if not _SNAPSHOT.fullmatch(path.name)]
        return pack({path.as_posix(): self.path / path for path in sent}) if sent else []

    def receive(self, parcel: Parcel) -> Path:
        """Put the run in place. Return where: beside this folder, if other work is in the way."""
        home = self.path if self.path.is_dir() and os.listdir(self.path) else self.path.parent
        draft = home / f".{self.path.name[:100]}.{uuid.uuid4().hex[:8]}"
        try:
            unpack(parcel, draft)
        except BaseException:
            shutil.rmtree(draft, ignore_errors=True)
            raise
        if _renamed(draft, self.path) or self._merged(draft):
            return self.path
        others = (self.path.with_name(f"{self.path.name}.{n}") for n in itertools.count(2))
        return draft.rename(next(other for other in others if not os.path.lexists(other)))

    def _merged(self, draft: Path) -> bool:
        """Move the files in one by one, the progress file last. Move none if one is in the way."""
        names = [path.relative_to(draft) for path in draft.rglob("*") if not _is_folder(path)]
        names = [name for name in names if not _same(draft / name, self.path / name)]
        if any(self._is_taken(name) for name in [self._progress_file, *names]):
            return False
        for name in sorted(names, key=lambda name: name == self._progress_file):
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).replace(self.path / name)
        shutil.rmtree(draft)
        return True

    def _is_taken(self, name: Path) -> bool:
        path = self.path / name
        if any(parent.is_file() for parent in path.parents):
            return True
        return path.exists() and stamp(path) != self._earlier.get(name)


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _same(first: Path, second: Path) -> bool:
    return first.is_file() and second.is_file() and filecmp.cmp(first, second, shallow=False)


def _renamed(draft: Path, folder: Path) -> bool:
    """One atomic step, which the system refuses unless `folder` is missing or empty."""
    try:
        draft.rename(folder)
    except OSError:
        return False
    return True
