"""One experiment, on the node that runs it."""

import dataclasses
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from gymport.common.errors import UsageError
from gymport.common.jobs import Job, Runner, TaskFailed

from .parcels import Parcel, pack, unpack
from .project import Project


@dataclass(frozen=True)
class Order:
    """A job, the files that its folder held at launch, and the snapshot that it resumes."""

    job: Job
    runner: Runner
    project: Project
    contents: Parcel
    snapshot: Parcel


def run_order(order: Order) -> tuple[Parcel, Exception | None]:
    """Return the run's folder, also if the run failed, and its error."""
    with tempfile.TemporaryDirectory(prefix="gymport-") as scratch:
        folder, options = Path(scratch, "run", Path(order.job.log_dir).name), order.job.options
        folder.mkdir(parents=True, exist_ok=True)
        if order.contents:
            unpack(order.contents, folder)
        if order.snapshot:
            unpack(order.snapshot, Path(scratch, "resumed"))
            (snapshot,) = Path(scratch, "resumed").iterdir()
            options = dataclasses.replace(options, resume_from=str(snapshot))
        job = dataclasses.replace(order.job, log_dir=str(folder), options=options)
        try:
            with order.project.entered(), _interruptible():
                error = order.runner(job)
        except UsageError as refusal:
            error = refusal
        except KeyboardInterrupt:
            error = TaskFailed(f"Experiment {job.exp_name} was interrupted.")
        files = {path.name: path for path in folder.iterdir()}
        return pack(files, follow_links=False), error


@contextmanager
def _interruptible() -> Iterator[None]:
    """Ray cancels a task without a signal, which a wait for a process misses. A timer wakes it."""
    if not hasattr(signal, "setitimer"):
        yield
        return
    signal.signal(signal.SIGALRM, lambda *_: None)
    signal.setitimer(signal.ITIMER_REAL, 0.2, 0.2)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
