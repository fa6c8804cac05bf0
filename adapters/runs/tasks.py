"""Starts a launcher's tasks and the seeds of a program: where, when, and whether at all."""

import functools
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path

from gymport.common import notices
from gymport.common.errors import UsageError
from gymport.common.jobs import Job, Origin, Runner

from ..hook.seeding import OWN_FIRST_SEEDS
from ..hook.stack import Stack
from . import folders, request
from .history import History
from .provider import PROVIDER
from .record import FAILED, FINISHED, INTERRUPTED, RUNNING, Record, read_record, write_record
from .recording import describe_program, now
from .side_by_side import SideBySide, tell


class OtherStack(BaseException):
    """The sweep to resume has another stack. No launcher may catch this."""

    def __init__(self, stack: Stack, is_too_late: bool) -> None:
        self.stack, self.is_too_late = stack, is_too_late


class Sweep:
    """The runs that one process starts."""

    def __init__(
        self, pool: SideBySide | None = None, is_in_order: bool = True, base: str = ""
    ) -> None:
        self._base = os.path.abspath(base)
        self._asked, self._pool = request.current(), pool
        # A worker that launches tasks does not know which have come before.
        self._owner = os.getpid() if is_in_order else None
        self._own_seeds: set[int | None] = set()
        self._has_begun = False

    @functools.cached_property
    def _history(self) -> History:
        return History(describe_program(), self._base)

    def start(
        self, jobs: Sequence[Job], runner: Runner, ray: str | bool = False, wait: bool = False
    ) -> list[Exception]:
        """Run the jobs, or hand them over, and return the errors of those that have ended.

        `ray` is true, or an address, for jobs whose launcher asks for Ray itself.
        """
        ray = self._asked.ray or ray
        runner = functools.partial(_run_with_record, runner)
        wanted = [job for one in jobs if (job := self._unless_finished(self._adapted(one)))]
        self._has_begun |= bool(wanted)
        if ray:
            self._send(wanted, runner, ray if isinstance(ray, str) else None, wait)
        elif self._pool and self._owner == os.getpid():
            for job in wanted:
                job = replace(job, log_dir=os.path.abspath(job.log_dir), output=folders.OUTPUT)
                job = replace(job, origin=job.origin or Origin())
                self._pool.submit(job.exp_name, functools.partial(self._run, job, runner))
        else:
            return [error for job in wanted if (error := self._run(job, runner)[1])]
        return []

    def _adapted(self, job: Job) -> Job:
        """With the seed that the user has asked for, and in that seed's folder."""
        if self._asked.seed is not None:
            self._own_seeds.add(job.options.seed)
            if len(self._own_seeds) > 1:
                notices.notice(
                    "the launcher has several seeds, and each gives way to the one of this run. "
                    "To run each setting once, give it one seed with --set."
                )
            # The task's process replaces it, and so knows it again if the task sets it once more.
            options = replace(job.options, seed=job.options.seed or 0)
            job = replace(job, options=options, environment=job.environment | OWN_FIRST_SEEDS)
        folder, home = Path(os.path.abspath(job.log_dir)), self._asked.seed_folder
        if home and not folder.is_relative_to(home):
            start = Path.cwd() if folder.is_relative_to(Path.cwd()) else folder.anchor
            inner = folder.relative_to(start)
            job = replace(job, log_dir=str(Path(home, inner if inner.parts else "run")))
        return job

    def _unless_finished(self, job: Job) -> Job | None:
        """The job with its record, or None if `--resume` leaves it out."""
        record = self._history.record_for(job, is_in_order=self._owner == os.getpid())
        earlier = self._history.neighbours(job) if self._asked.resume else {}
        if not earlier:
            return replace(job, record=record, is_sweep=False)
        latest = max(earlier.values(), key=lambda one: (one.sweep, one.started))
        if (latest.rllab is None) != (record.rllab is None):
            flag = f"--rllab {latest.rllab or 'builtin'}"
            raise UsageError(f"The runs to resume had another rllab. Give {flag}, as they did.")
        if latest.stack.key != record.stack.key:
            raise OtherStack(latest.stack, self._has_begun)
        record = replace(record, sweep=latest.sweep)
        # An older sweep's run counts only if the same code made it.
        same = {
            folder: one
            for folder, one in earlier.items()
            if one.task == record.task
            and (one.sweep == record.sweep or one.sources == record.sources)
        }
        if job.is_sweep and not self._asked.ray:
            return replace(job, record=record, is_sweep=bool(same))
        for folder, one in same.items():
            if one.status == FINISHED:
                changed = ", before the program was edited" * (one.sources != record.sources)
                tell(f"leaving out {folders.shown(folder)}, which has finished{changed}.")
                return None
        for folder in same.keys() - {Path(os.path.abspath(job.log_dir))}:
            self._clear_away(folder)
        return replace(job, record=record, is_sweep=False)

    def _clear_away(self, folder: Path) -> None:
        """An unfinished run whose folder has the time in its name, so that no other gets it."""
        with ExitStack() as holder:
            if folders.try_to_hold(folder, holder):
                _move_aside(folder, folders.earlier_run(folder, (), time.time()))
        with suppress(OSError):
            folder.rmdir()

    @contextmanager
    def _in_own_folder(self, job: Job) -> Iterator[Job]:
        wanted, snapshot = Path(job.log_dir), job.options.resume_from
        goes_on = job.is_sweep or bool(
            snapshot and Path(snapshot).resolve().is_relative_to(wanted.resolve())
        )
        with folders.holding(wanted, must_be_new=not job.is_named) as folder:
            if folder != wanted and goes_on:
                folder.joinpath(folders.LOCK).unlink()
                folder.rmdir()
                raise UsageError(f"The run in {wanted} is still going on, so it cannot be resumed.")
            if folder != wanted:
                tell(f"another run has {wanted}, so this one writes to {folder}.")
            record = job.record
            if not goes_on:
                own_names = [job.options.tabular_log_file]
                _move_aside(folder, folders.earlier_run(folder, own_names, PROVIDER.started))
            elif not job.is_sweep and (earlier := read_record(folder)):
                record = replace(record, continues=asdict(earlier))
            yield replace(
                job, log_dir=job.log_dir if folder == wanted else str(folder), record=record
            )

    def _run(self, job: Job, runner: Runner) -> tuple[Path, Exception | None]:
        with self._in_own_folder(job) as placed:
            return Path(placed.log_dir), runner(placed)

    def _send(self, jobs: Sequence[Job], runner: Runner, address: str | None, wait: bool) -> None:
        from ..ray import start_ray
        from ..ray.sweep import run_on_ray

        start_ray(address)  # Nothing moves aside for a run that cannot start.
        placed = []
        for job in jobs:
            with self._in_own_folder(job) as one:
                placed.append(replace(one, output=folders.OUTPUT) if self._asked.ray else one)
        run_on_ray(placed, runner, address, wait)


def _move_aside(folder: Path, entries: list[Path]) -> None:
    if entries:
        place = folders.place_for_earlier_run(folder)
        folders.move(entries, place)
        tell(
            f"{folders.shown(folder)} held an earlier run, which is now in {folders.shown(place)}."
        )


def _run_with_record(runner: Runner, job: Job) -> Exception | None:
    """This is on the machine that runs the job."""
    folder = Path(job.log_dir).resolve()
    record: Record = replace(job.record, status=RUNNING, started=now())
    write_record(folder, record)
    status, error = FAILED, None
    with tempfile.TemporaryDirectory(prefix="gymport-") as scratch:
        said = Path(scratch, "notices")
        said.touch()
        variables = replace(request.current(), folder=str(folder)).as_variable()
        variables |= {notices.COPY_VARIABLE: str(said), **job.environment}
        try:
            error = runner(replace(job, environment=variables, record=None))
            status = FAILED if error else FINISHED
            return error
        except (KeyboardInterrupt, SystemExit):
            status = INTERRUPTED
            raise
        except Exception as own:
            error = own
            raise
        finally:
            heard = said.read_text("utf-8", "replace").splitlines()
            record = replace(record, notices=list(dict.fromkeys(record.notices + heard)))
            record = replace(record, error=str(error) if error else None)
            # On a full disk the run's own error says more, and the record then stays unfinished.
            with suppress(OSError):
                if folder.is_dir():
                    write_record(folder, replace(record, status=status, ended=now()))


_open: list[Sweep] = []


def current_sweep() -> Sweep:
    """Outside `gymport run`, each call of a launcher is a sweep of its own."""
    return _open[-1] if _open else Sweep(is_in_order=False)


@contextmanager
def sweeping(side_by_side: bool, base: str = "") -> Iterator[list[Exception]]:
    """The block's tasks are one sweep. It waits for them, and the list then has their errors.

    `base` is the folder in which they lie, if that is not the working folder.
    """
    asked = request.current()
    pool = SideBySide(asked.jobs, asked.slots)
    _open.append(Sweep(pool if side_by_side else None, base=base))
    try:
        with pool:
            yield pool.errors
    finally:
        _open.pop()
