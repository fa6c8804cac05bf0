"""The process of a task: it runs the copy's own script, `scripts/run_experiment_lite.py` at first.

`python -m` on this module, with the root of the copy and then the script's command line, does the
same for a command that a shell runs.
"""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

from gymport.common.errors import UsageError
from gymport.common.jobs import Job
from gymport.common.notices import remark
from gymport.common.processes import end_with_parent, lifeline
from gymport.common.task_process import run_in_new_process

from ...hook import activation, settings
from ...hook.scripts import run_as_main
from ...runs import nodes
from .commands import Task

# The variable that names the launcher to a task that a shell starts.
LIFELINE = "GYMPORT_LAUNCHER"


def run_in_subprocess(job: Job) -> Exception | None:
    """Run a job whose task is a pickled `Task`, on this machine or on a node of a cluster."""
    nodes.follow_sent_files(pickle.loads(job.task).working_folder)
    return run_in_new_process(run_job, job)


def run_job(job: Job) -> None:
    activation.inherit_imports()  # A PYTHONPATH of the launcher's may have kept that from Python.
    task: Task = pickle.loads(job.task)
    task = task.with_option("log_dir", job.log_dir)
    task = task.with_option("resume_from", job.options.resume_from)
    if job.options.resume_from:
        _keep_progress(Path(job.log_dir, job.options.tabular_log_file))
    if task.shell_command:
        variables = {**os.environ, LIFELINE: lifeline()}
        sys.exit(subprocess.run(task.shell_command, shell=True, env=variables).returncode)
    script = nodes.here(task.script, task.working_folder)
    _run(script, *task.arguments, *_missing_seed(script, task, job.options.seed))


def _missing_seed(script: str, task: Task, seed: int | None) -> list[str]:
    """Without it, `--seed` would leave all of rllab's workers with one stream."""
    is_missing = seed is not None and task.option("seed") is None and os.path.isfile(script)
    return ["--seed", str(seed)] if is_missing and b"--seed" in Path(script).read_bytes() else []


def _keep_progress(table: Path) -> None:
    """rllab starts the table afresh when it resumes a run in the same folder."""
    if table.is_file() and table.stat().st_size:
        names = (table.with_suffix(f".part{n}{table.suffix}") for n in range(1, 10**6))
        copy = shutil.copy2(table, next(name for name in names if not name.exists()))
        remark(f"rllab starts {table.name} afresh. The rows so far are in {copy}.")


def _run(script: str, *arguments: str) -> None:
    if not os.path.isfile(script):
        raise UsageError(
            f"rllab starts each task with {script}, which is not there. "
            "Host a whole clone of rllab, with its scripts folder."
        )
    sys.argv = [script, *arguments]
    sys.path.insert(0, str(Path(script).resolve().parent))
    run_as_main(script)


if __name__ == "__main__":
    if line := os.environ.pop(LIFELINE, None):
        end_with_parent(line, tidy_up=True)
    settings.take_over()
    settings.decide(rllab=sys.argv[1])
    activation.activate()
    _run(*sys.argv[2:])
