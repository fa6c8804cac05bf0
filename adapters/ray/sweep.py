"""mode="ray": hands runs to the cluster, and brings each folder back as its run ends."""

import atexit
import functools
import os
import queue
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from gymport.common.errors import MissingDependency, UsageError
from gymport.common.jobs import Job, Runner, TaskFailed
from gymport.common.notices import remark

from . import calls
from .cluster import start_ray
from .folders import RunFolder
from .parcels import pack
from .project import current_project, own_workers
from .runs import Order, run_order

_POLL_SECONDS = 0.2

# Ray passes its workers' output on until its own exit handler has run. This one, registered before
# Ray is imported, runs later, so that an error is the last line.
_last_words = ExitStack()
atexit.register(_last_words.close)


class _Run(NamedTuple):
    name: str
    folder: RunFolder


class _Sweep:
    """The runs of this process. A thread collects them, so that the launcher is free to go on."""

    def __init__(self) -> None:
        self.running: dict[Any, _Run] = {}
        self.errors: dict[Path, Exception] = {}
        self.ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.changed = threading.Condition()
        self.workers = own_workers()
        threading.Thread(target=self._collect, name="gymport-sweep", daemon=True).start()

    def submit(self, jobs: Sequence[Job], runner: Runner) -> list[Path]:
        import ray

        folders = [self._claim(job) for job in jobs]
        project = current_project()
        # A task that asks for more than any node has would wait for ever.
        most = max(node["Resources"].get("CPU", 0) for node in ray.nodes() if node["Alive"])
        for job, folder in zip(jobs, folders, strict=True):
            resumed = job.options.resume_from
            snapshot = pack({Path(resumed).name: Path(resumed)}) if resumed else []
            cpus = max(job.options.n_parallel, 1)
            task = _remote_run().options(num_cpus=min(cpus, most or cpus), runtime_env=self.workers)
            future = calls.submit(task, Order(job, runner, project, folder.contents(), snapshot))
            with self.changed:
                self.running[future] = _Run(job.exp_name, folder)
                self.changed.notify_all()
            # A thread in `ray.wait` would never wake if the launcher shut Ray down.
            future.future().add_done_callback(functools.partial(self._note_end, future))
        return [folder.path for folder in folders]

    def _note_end(self, future: Any, _: Any) -> None:
        self.ended.put(future)

    def _claim(self, job: Job) -> RunFolder:
        with self.changed:
            taken = {run.folder.path for run in self.running.values()}
        if Path(job.log_dir).resolve() in taken:
            raise UsageError(
                f"Another run is on its way to {job.log_dir}. Give each its own folder."
            )
        return RunFolder(job.log_dir, job.options.tabular_log_file, bool(job.options.resume_from))

    def _collect(self) -> None:
        while True:
            with self.changed:
                self.changed.wait_for(lambda: self.running)
            self._collect_ended()

    def _collect_ended(self) -> None:
        import ray

        try:
            ended = [self.ended.get(timeout=_POLL_SECONDS)]
        except queue.Empty:
            ended = [] if ray.is_initialized() else list(self.running)
        for future in filter(self.running.__contains__, ended):
            run = self.running[future]
            error = _bring_back(future, run)
            with self.changed:
                del self.running[future]
                if error is not None:
                    self.errors[run.folder.path] = error
                self.changed.notify_all()

    def stop(self) -> None:
        """End every run, and wait for what those that had begun have written."""
        import ray

        with self.changed:
            if self.running and ray.is_initialized():
                remark("Stopping the runs. What they have written comes back.")
                for future in reversed(self.running):
                    calls.cancel(future)
            self.changed.wait_for(lambda: not self.running)
            self.errors.clear()

    def wait(self, folders: Sequence[Path] | None = None) -> None:
        """Wait for these runs or for all, and raise if one of them failed."""
        chosen = None if folders is None else set(folders)

        def wanted(folder: Path) -> bool:
            return chosen is None or folder in chosen

        try:
            with self.changed:
                self.changed.wait_for(
                    lambda: not any(wanted(run.folder.path) for run in self.running.values())
                )
                errors = [self.errors.pop(one) for one in list(self.errors) if wanted(one)]
        except (KeyboardInterrupt, SystemExit) as stop:  # The second is Ray's answer to SIGTERM.
            if isinstance(stop, SystemExit) and hasattr(signal, "alarm"):
                signal.alarm(0)  # Ray's handler has set one, which aborts us after three seconds.
            self.stop()
            raise
        if len(errors) > 1:
            raise TaskFailed("\n".join([f"{len(errors)} runs failed.", *map(str, errors)]))
        if errors:
            raise errors[0]


def run_on_ray(
    jobs: Sequence[Job], runner: Runner, address: str | None = None, wait: bool = False
) -> None:
    """Start the jobs. Those not waited for here or by `wait_for_runs` are waited for at exit."""
    start_ray(address)
    folders = _sweep().submit(jobs, runner)
    # Handlers run last to first, and Ray's own, which disconnects, must come after this one.
    atexit.unregister(_finish)
    atexit.register(_finish)
    if wait:
        _sweep().wait(folders)


def wait_for_runs() -> None:
    """Wait until the folder of every run on Ray is back, and then raise if a run failed."""
    _sweep().wait()


@functools.cache
def _sweep() -> _Sweep:
    return _Sweep()


@functools.cache
def _remote_run() -> Any:
    import ray

    return ray.remote(run_order)


def _bring_back(future: Any, run: _Run) -> Exception | None:
    import ray

    try:
        parcel, error = calls.get(future)
        place = run.folder.receive(parcel)
    except ray.exceptions.TaskCancelledError:
        return TaskFailed(f"Experiment {run.name} was cancelled.")
    except Exception as cause:
        why = cause if ray.is_initialized() else "ray.shutdown() came before wait_for_runs()."
        remark(lost := f"Experiment {run.name} did not come back: {why}")
        return TaskFailed(lost)
    if place != run.folder.path:
        remark(f"Something else wrote to {run.folder.path} during the run. It is left as it is.")
    if details := getattr(error, "details", ""):
        print(details, end="", file=sys.stderr)
    named = f"{run.name}: " if isinstance(error, UsageError | MissingDependency) else ""
    remark(f"{named}{error} (in {place})" if error else f"Finished {run.name} in {place}")
    return error


def _finish() -> None:
    sweep = _sweep()
    try:
        if isinstance(getattr(sys, "last_value", None), KeyboardInterrupt):
            sweep.stop()
        if sweep.running:
            remark(f"Waiting for {len(sweep.running)} of the runs on Ray. Ctrl-C stops them.")
        sweep.wait()
    except KeyboardInterrupt:
        _exit_with(128 + signal.SIGINT)
    except SystemExit:
        _exit_with(128 + signal.SIGTERM)
    except Exception as error:
        _last_words.callback(remark, str(error))
        _exit_with(1)


def _exit_with(status: int) -> None:
    """Python ignores `sys.exit` in an exit handler, and `os._exit` here would skip the other
    handlers and leave files unflushed. `sys` is the last module to go, so it holds the exit."""
    vars(sys)["gymport_exit"] = _ExitWhenDropped(status)


class _ExitWhenDropped:
    def __init__(self, status: int) -> None:
        self._exit = functools.partial(os._exit, status)

    def __del__(self) -> None:
        self._exit()
