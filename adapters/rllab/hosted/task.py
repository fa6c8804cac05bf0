"""The process of a task: it runs the copy's own script, `scripts/run_experiment_lite.py` at first.

`python -m` on this module, with the root of the copy and then the script's command line, does the
same for a command that a shell runs.
"""

import os
import pickle
import sys
from pathlib import Path

from ...common.jobs import Job
from ...common.processes import end_with_parent
from ...common.task_process import run_in_new_process
from ...legacy import activation, settings
from ...legacy.errors import usage_error
from ...legacy.scripts import run_as_main
from .commands import Task

# The variable that names the launcher to a task that a shell starts.
LIFELINE = "GYMPORT_LAUNCHER"


def run_in_subprocess(job: Job) -> Exception | None:
    """Run a job whose task is a pickled `Task`, on this machine or on a node of a cluster."""
    _follow_sent_files(pickle.loads(job.task))
    return run_in_new_process(run_job, job)


def _here(path: str, task: Task) -> str:
    """A cluster's node has the launcher's files under a folder of its own, by their whole path."""
    prefix = os.getcwd().removesuffix(task.working_folder)
    return prefix + path if prefix != os.getcwd() and os.path.exists(prefix + path) else path


def _follow_sent_files(task: Task) -> None:
    chosen = settings.current
    chosen.rllab = _here(chosen.rllab, task)
    chosen.add_ons = {name: _here(folder, task) for name, folder in chosen.add_ons.items()}
    settings.pass_on()


def run_job(job: Job) -> None:
    activation.inherit_imports()  # A PYTHONPATH of the launcher's may have kept that from Python.
    task: Task = pickle.loads(job.task)
    task = task.with_option("log_dir", job.log_dir)
    task = task.with_option("resume_from", job.options.resume_from)
    _run(_here(task.script, task), *task.arguments)


def _run(script: str, *arguments: str) -> None:
    if not os.path.isfile(script):
        raise usage_error(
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
    settings.current.rllab = sys.argv[1]
    activation.activate()
    _run(*sys.argv[2:])
