"""Runs a user's program in a copy of its project, and leaves none of its processes behind."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from .errors import UsageError
from .files import ENVIRONMENT_MARKS, unwinding_on_sigterm, writing_to

MAX_COPY_BYTES = 5 << 30
HEADLESS = {
    "MPLBACKEND": "Agg",
    "PYTHONUNBUFFERED": "1",
    "SDL_AUDIODRIVER": "dummy",
    "SDL_VIDEODRIVER": "dummy",
    "WANDB_ERROR_REPORTING": "false",
    "WANDB_MODE": "offline",
}
_TAIL_BYTES = 100_000


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder, which goes even if SIGTERM ends the process."""
    with (
        unwinding_on_sigterm(),
        writing_to(tempfile.gettempdir()),
        tempfile.TemporaryDirectory(prefix="gymport-", ignore_cleanup_errors=True) as name,
    ):
        yield Path(name)


def copy_project(folder: Path, copy: Path) -> Path:
    """Links are followed, so that nothing is written through one into the original."""
    size = 0

    def left_out(place: str, names: list[str]) -> list[str]:
        def is_useless(path: Path) -> bool:
            is_loop = path.is_symlink() and Path(place).resolve().is_relative_to(path.resolve())
            is_environment = any(os.path.exists(path / x) for x in ENVIRONMENT_MARKS)
            is_content = path.is_file() or (path.is_dir() and not is_environment)
            holds_copy = copy.resolve().is_relative_to(path.resolve())
            return path.name == ".git" or is_loop or holds_copy or not is_content

        return [name for name in names if is_useless(Path(place, name))]

    def copy_file(source: str, target: str) -> None:
        nonlocal size
        size += os.path.getsize(source)
        if size > MAX_COPY_BYTES:
            raise UsageError(
                f"{folder} holds over {MAX_COPY_BYTES >> 30} GiB, too much for a scratch copy. "
                "Move its data out."
            )
        shutil.copy2(source, target)

    try:
        shutil.copytree(folder, copy, ignore=left_out, copy_function=copy_file, dirs_exist_ok=True)
    except shutil.Error as error:
        raise UsageError(f"Cannot make a scratch copy of {folder}: {error.args[0][0][2]}") from None
    return copy


@contextlib.contextmanager
def running(
    command: Sequence[str],
    folder: Path,
    variables: Mapping[str, str],
    output: Path,
    grace_seconds: float = 0,
) -> Iterator[subprocess.Popen[bytes]]:
    """A process that ends with the block, as does every process that it has started."""
    with output.open("wb") as file:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        others = _descendants(process.pid) if process.poll() is None else []
        try:
            if grace_seconds:
                process.terminate()
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(grace_seconds)
        finally:
            for one in process.pid, *others:  # Each may lead a group of its own.
                with contextlib.suppress(OSError, AttributeError):  # Windows has no groups.
                    os.killpg(one, signal.SIGKILL)
            process.kill()
            process.wait()


def _descendants(process: int) -> list[int]:
    found = []
    with contextlib.suppress(OSError):
        for listing in Path(f"/proc/{process}/task").glob("*/children"):
            for child in map(int, listing.read_text().split()):
                found += [child, *_descendants(child)]
    return found


def tail(output: Path) -> str:
    """The end of what a process has printed."""
    with output.open("rb") as file:
        file.seek(max(output.stat().st_size - _TAIL_BYTES, 0))
        return file.read().decode(errors="replace")
