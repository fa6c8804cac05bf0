"""Writing so that a crash, a full disk or Ctrl-C leaves the last good file."""

import errno
import itertools
import os
import signal
import stat
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from .errors import WriteFailed

PathLike = str | os.PathLike[str]

#: A folder that holds one of these is a virtual environment, or one of conda's.
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
# A write to an open file fails with one of these, and then names no file.
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a hidden path to write to, which becomes `path` when the block ends without error.

    A link is followed, and the file keeps its mode.
    """
    target = Path(os.path.realpath(path))
    # The suffix stays last, because writers choose the format by it.
    draft = target.with_name(f".{target.stem[:48]}.{uuid.uuid4().hex[:8]}{Path(path).suffix}")
    with unwinding_on_sigterm(), writing_to(path, draft):
        if Path(path).is_dir():
            raise IsADirectoryError(errno.EISDIR, "It is a folder", os.fspath(path))
        if Path(path).exists() and not Path(path).is_file():
            yield Path(path)  # A pipe or a device cannot be replaced.
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
        try:
            draft.touch(0o666 if mode is None else 0o600)
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())  # Some file systems report a full disk only now.
            if mode is not None:
                draft.chmod(mode)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def writing_to(path: PathLike, draft: Path | None = None) -> Iterator[None]:
    """Turn a failure to write `path` into one line that names it. Other errors pass."""
    try:
        yield
    except WriteFailed:
        raise
    except OSError as error:
        if isinstance(error.filename, str | os.PathLike):
            failed, target = (Path(os.path.realpath(one)) for one in (error.filename, path))
            is_ours = failed in (draft, target, *target.parents)
        else:
            is_ours = error.errno in _DISK_FAULTS
        if not is_ours:
            raise
        raise WriteFailed.at(path, error) from error


def claim_folder(path: PathLike, numbered: bool = False) -> Path:
    """Make a folder that no other run has: `path`, or else `path-2`, `path-3` and so on.

    With `numbered`, the first is `path-1`.
    """
    names = (f"{path}-{n}" if numbered or n > 1 else path for n in itertools.count(1))
    with writing_to(path):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
    while True:
        folder = Path(next(names))
        with writing_to(folder), suppress(FileExistsError):
            folder.mkdir()
            return folder


class _Terminated(BaseException):
    pass


@contextmanager
def unwinding_on_sigterm() -> Iterator[None]:
    """Let the block clean up before SIGTERM ends the process, unless the program handles it."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL:
        yield
        return
    writer, terminated = os.getpid(), False

    def unwind(number: int, frame: Any) -> None:
        nonlocal terminated
        signal.signal(number, signal.SIG_DFL)
        if os.getpid() != writer:  # A forked worker has nothing to clean up.
            signal.raise_signal(number)
        terminated = True
        raise _Terminated

    signal.signal(signal.SIGTERM, unwind)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGTERM) is unwind:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if terminated:
            signal.raise_signal(signal.SIGTERM)
