"""mode="local": each job runs in a new Python process, one after another."""

import ctypes
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gymport.envs.errors import MissingDependency, UsageError

from ....common.jobs import Job, TaskFailed
from .job import run_job

_START = f"import sys; sys.path[:] = sys.argv[2:]; import {__name__} as mode; mode._child_main()"
_THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
# Otherwise glibc hands each batch-sized array back to the system, which doubles an update's time.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(256 << 20)}
_PR_SET_PDEATHSIG = 1


def run_locally(jobs: Sequence[Job]) -> None:
    """Run every job, and then raise the error of the first that failed."""
    errors = [error for job in jobs if (error := run_in_subprocess(job))]
    if errors:
        raise errors[0]


def _environment(job: Job) -> dict[str, str]:
    variables = {**_KEEP_MEMORY, **os.environ, **job.environment}
    # For networks of rllab's size more threads only spin, and they would compete with workers.
    if not any(name in variables for name in _THREAD_SETTINGS):
        variables |= dict.fromkeys(_THREAD_SETTINGS[1:], "1")
    return variables


def run_in_subprocess(job: Job) -> Exception | None:
    """Run one job where no earlier one has left any state. Return its error, if it has one."""
    sys.stdout.flush()
    with tempfile.TemporaryDirectory(prefix="gymport-") as folder:
        Path(folder, "job").write_bytes(pickle.dumps((job, sys.argv)))
        command = [sys.executable, "-c", _START, folder, *map(str, sys.path), os.getcwd()]
        status = subprocess.run(command, env=_environment(job), check=False).returncode
        if Path(folder, "error").exists():
            return pickle.loads(Path(folder, "error").read_bytes())
    if status:
        cause = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        return TaskFailed(f"Experiment {job.exp_name} {cause}.")
    return None


def _child_main() -> None:
    folder = Path(sys.argv[1])
    job, sys.argv = pickle.loads((folder / "job").read_bytes())
    # Ending through an exception removes a half-written snapshot and stops the workers.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if sys.platform == "linux":  # A killed launcher must not leave its experiment running.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
    try:
        run_job(job)
        return
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except (UsageError, MissingDependency) as error:
        kind = UsageError if isinstance(error, UsageError) else MissingDependency
        report: Any = kind(str(error))
    except Exception as error:
        traceback.print_exc()
        summary = f"{type(error).__name__}: {error}".strip().splitlines()[-1]
        report = TaskFailed(f"Experiment {job.exp_name} failed with {summary}")
        report.details = traceback.format_exc()
    (folder / "error").write_bytes(pickle.dumps(report))
    sys.exit(1)
