"""Runs a launcher in a scratch copy of its project, until it logs its first row."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gymport.envs.errors import UsageError

from ..common.processes import lifeline
from .report import BLOCKED, TO_INSTALL, Launcher

MAX_COPY_BYTES = 5 << 30
SUCCESSES = ("logged a row", "finished")

# The table that rllab, baselines, Spinning Up and SB3 print for an iteration.
_TABLE = re.compile(r"-{3,}[ -]*\n(?:.*\d.*\n|\|.*\n){1,500}?.*-{3,}\n")
_EPISODE_LINE = re.compile(r"episod\w*[ _](reward|return)s?[ =:]+\[?-?\d", re.IGNORECASE)
# As under the command, the working folder is not on the search path.
_START = (
    "import sys; del sys.path[0]; from gymport.adapters.common.processes import end_with_parent; "
    "end_with_parent(sys.argv.pop(1), tidy_up=True); from gymport.cli.main import main; main()"
)
_LOGS = ("progress.csv", "progress.txt")
_POLL_SECONDS = 0.25
_GRACE_SECONDS = 3
_TAIL_BYTES = 100_000


def can_try(launcher: Launcher) -> bool:
    return launcher.status != BLOCKED and not launcher.named(*TO_INSTALL, "arguments")


def try_launcher(launcher: Launcher, root: Path, seconds: float) -> dict[str, Any]:
    """The outcome, the seconds that it took, and for a failure the last line of its output."""
    with tempfile.TemporaryDirectory(prefix="gymport-", ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        copy, arguments = _copy(root, scratch / "project"), list(launcher.arguments)
        if "--rllab" in arguments:  # A hosted rllab keeps its runs in its own folder.
            place = arguments.index("--rllab") + 1
            if arguments[place].startswith(".."):
                arguments[place] = str(
                    _copy((root / arguments[place]).resolve(), scratch / "clone")
                )
        earlier, output = set(_logs(scratch)), scratch / "output.txt"
        started = time.monotonic()
        with _running(arguments, copy, _variables(launcher, copy, scratch), output) as process:
            outcome = None
            while outcome is None:
                time.sleep(_POLL_SECONDS)
                status = process.poll()
                printed = _tail(output)
                if (
                    _TABLE.search(printed)
                    or _EPISODE_LINE.search(printed)
                    or set(_logs(scratch)) - earlier
                ):
                    outcome = "logged a row"
                elif status is not None:
                    outcome = "failed" if status else "finished"
                elif time.monotonic() - started > seconds:
                    outcome = "no row in time"
            took, last_line = time.monotonic() - started, _tail(output).strip().rpartition("\n")[2]
    detail = "" if outcome in SUCCESSES else last_line[-300:].replace(f"{copy}{os.sep}", "")
    return {"outcome": outcome, "seconds": round(took, 1), "last_line": detail}


def _copy(folder: Path, scratch: Path) -> Path:
    """Links are followed, so that nothing is written through one into the original."""
    size = 0

    def left_out(place: str, names: list[str]) -> list[str]:
        def is_useless(path: Path) -> bool:
            is_loop = path.is_symlink() and Path(place).resolve().is_relative_to(path.resolve())
            is_content = path.is_file() or (path.is_dir() and not (path / "pyvenv.cfg").exists())
            return path.name == ".git" or is_loop or not is_content

        return [name for name in names if is_useless(Path(place, name))]

    def copy_file(source: str, target: str) -> None:
        nonlocal size
        size += os.path.getsize(source)
        if size > MAX_COPY_BYTES:
            raise UsageError(
                f"{folder} holds over {MAX_COPY_BYTES >> 30} GiB, too much to copy for --try. "
                "Move its data out, or run the commands yourself."
            )
        shutil.copy2(source, target)

    return shutil.copytree(folder, scratch / folder.name, ignore=left_out, copy_function=copy_file)


def _variables(launcher: Launcher, copy: Path, scratch: Path) -> dict[str, str]:
    folders = [str(copy / folder) for folder in launcher.search_path]
    return os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(None, [*folders, os.environ.get("PYTHONPATH")])),
        "PYTHONUNBUFFERED": "1",
        "OPENAI_LOGDIR": str(scratch / "log"),
        "MPLBACKEND": "Agg",
        "SDL_VIDEODRIVER": "dummy",
        "WANDB_MODE": "offline",
    }


@contextlib.contextmanager
def _running(
    arguments: list[str], folder: Path, variables: dict[str, str], output: Path
) -> Iterator[subprocess.Popen[bytes]]:
    """The launcher in a process group of its own, which ends with the block."""
    with output.open("wb") as file:
        process = subprocess.Popen(
            [sys.executable, "-c", _START, lifeline(), "run", *arguments],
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
        process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_GRACE_SECONDS)
        with contextlib.suppress(ProcessLookupError, AttributeError):  # Windows has no groups.
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _logs(scratch: Path) -> Iterator[tuple[Path, int]]:
    """Each log with a row in it, and when that was written."""
    for folder, _, files in os.walk(scratch):
        for path in (Path(folder, name) for name in _LOGS if name in files):
            with contextlib.suppress(OSError), path.open("rb") as file:
                if file.readline() and file.readline().endswith(b"\n"):
                    yield path, path.stat().st_mtime_ns


def _tail(path: Path) -> str:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _TAIL_BYTES, 0))
        return file.read().decode(errors="replace")
