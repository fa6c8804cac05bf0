"""mode="local": each job runs in a new Python process."""

from collections.abc import Sequence

from gymport.common.jobs import Job, TaskFailed
from gymport.common.task_process import run_in_new_process

from ....runs.tasks import current_sweep
from .job import run_job

__all__ = ["TaskFailed", "run_in_subprocess", "run_locally"]


def run_locally(jobs: Sequence[Job]) -> None:
    """Run every job, and then raise the error of the first that failed."""
    errors = current_sweep().start(jobs, run_in_subprocess)
    if errors:
        raise errors[0]


def run_in_subprocess(job: Job) -> Exception | None:
    """Run one job where no earlier one has left any state. Return its error, if it has one."""
    return run_in_new_process(run_job, job)
