"""Runs a job in a new Python process, which ends with the launcher and takes Ctrl-C as its own."""

import atexit
import contextlib
import os
import pickle
import pkgutil
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .errors import MissingDependency, UsageError
from .jobs import Job, Origin, TaskFailed
from .processes import SECONDS_TO_TIDY_UP, end_with_parent, lifeline

_START = f"import sys; sys.path[:] = sys.argv[2:]; import {__name__} as task; task._child_main()"
_THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
# Otherwise glibc hands each batch-sized array back to the system, which doubles an update's time.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(256 << 20)}
_SECONDS_FOR_A_SIGNAL = 0.25

#: Set after Ctrl-C, which Python tells only the main thread of.
interrupted = threading.Event()


def run_in_new_process(run: Callable[[Job], None], job: Job) -> Exception | None:
    """Call `run`, a module's function, where no earlier job has left any state.

    Return the job's error, if it has one.
    """
    sys.stdout.flush()
    with tempfile.TemporaryDirectory(prefix="gymport-") as name:
        folder = Path(name)
        order = f"{run.__module__}:{run.__name__}", job, sys.argv, lifeline()
        (folder / "job").write_bytes(pickle.dumps(order))
        (folder / "signals").touch()
        added = filter(None, job.environment.get("PYTHONPATH", "").split(os.pathsep))
        origin = job.origin or Origin()
        command = [sys.executable, "-c", _START, name, *added, *origin.search_path, origin.folder]
        status = _wait_for(_start(command, job, origin), folder / "signals")
        if (folder / "error").exists():
            return pickle.loads((folder / "error").read_bytes())
    return failure(job.exp_name, status)


def failure(name: str, status: int) -> TaskFailed | None:
    """The error for an experiment whose process ended with this status."""
    cause = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
    return TaskFailed(f"Experiment {name} {cause}.") if status else None


def _start(command: list[str], job: Job, origin: Origin) -> "subprocess.Popen[bytes]":
    variables = _environment(job, origin)
    if job.output is None:
        return subprocess.Popen(command, cwd=origin.folder, env=variables)
    with Path(job.log_dir, job.output).open("ab") as log:
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        variables["PYTHONUNBUFFERED"] = "1"
        return subprocess.Popen(command, cwd=origin.folder, env=variables, **streams)


def _environment(job: Job, origin: Origin) -> dict[str, str]:
    variables = {**_KEEP_MEMORY, **origin.variables, **job.environment}
    # For networks of rllab's size more threads only spin, and they would compete with workers.
    if not any(name in variables for name in _THREAD_SETTINGS):
        variables |= dict.fromkeys(_THREAD_SETTINGS[1:], "1")
    return variables


def _wait_for(task: "subprocess.Popen[bytes]", signals: Path) -> int:
    """After Ctrl-C the task has all the time that it takes to save. A second Ctrl-C kills it."""
    try:
        while threading.current_thread() is not threading.main_thread() and task.poll() is None:
            _wait_briefly(task, _SECONDS_FOR_A_SIGNAL)
            if interrupted.is_set() and task.poll() != 0:
                raise KeyboardInterrupt
        return task.wait()
    except KeyboardInterrupt:
        _wait_briefly(task, _SECONDS_FOR_A_SIGNAL)
        # A terminal signals both processes. `kill -INT` and Ray reach only this one.
        if signal.SIGINT not in signals.read_bytes() and sys.platform != "win32":
            task.send_signal(signal.SIGINT)
        task.wait()
        raise
    except BaseException:
        task.terminate()
        _wait_briefly(task, SECONDS_TO_TIDY_UP)
        raise
    finally:
        task.kill()
        task.wait()


def _wait_briefly(task: "subprocess.Popen[bytes]", seconds: float) -> None:
    with contextlib.suppress(subprocess.TimeoutExpired):
        task.wait(seconds)


def _child_main() -> None:
    folder = Path(sys.argv[1])
    if hasattr(signal, "pthread_sigmask"):  # Ray blocks Ctrl-C in all that its workers start.
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    # Python notes each signal in this file, whatever handler the task installs.
    signal.set_wakeup_fd(os.open(folder / "signals", os.O_WRONLY | getattr(os, "O_NONBLOCK", 0)))
    run, job, sys.argv, line = pickle.loads((folder / "job").read_bytes())
    # Ending through an exception removes a half-written snapshot and stops the workers.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    end_with_parent(line, tidy_up=True)
    atexit.register(_tidy_up_if_orphaned, folder, os.getpid(), os.getppid())
    try:
        pkgutil.resolve_name(run)(job)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except Exception as error:
        (folder / "error").write_bytes(pickle.dumps(_report(job, error)))
        sys.exit(1)


def _tidy_up_if_orphaned(folder: Path, process: int, launcher: int) -> None:
    if os.getpid() == process and os.getppid() != launcher:
        shutil.rmtree(folder, ignore_errors=True)


def _report(job: Job, error: Exception) -> Exception:
    for kind in UsageError, MissingDependency:
        if isinstance(error, kind):
            return kind(str(error))
    frames: Any = error.__traceback__
    while frames.tb_next and frames.tb_frame.f_globals.get("__name__", "").startswith("gymport."):
        frames = frames.tb_next
    sys.excepthook(type(error), error.with_traceback(frames), frames)
    summary = f"{type(error).__name__}: {error}".strip().splitlines()[-1]
    report = TaskFailed(f"Experiment {job.exp_name} failed with {summary}")
    report.details = "".join(traceback.format_exception(error))
    return report
