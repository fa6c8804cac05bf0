"""What rllab left to chance: workers that die or outlive their run, and half-written snapshots."""

import functools
import multiprocessing
import multiprocessing.connection
import multiprocessing.util
import os
import pickle
import signal
import sys
import threading
import time
import zlib
from types import ModuleType
from typing import Any

from gymport.common.files import replacing
from gymport.common.notices import remark
from gymport.common.processes import SECONDS_TO_TIDY_UP, end_with_parent, lifeline

from ...hook.notebooks.live import running_shell
from ...runs import own_logs


class _Workers:
    """rllab forks its samplers, their shared counter and its plotter, and tells none of them."""

    line = ""

    def before_fork(self) -> None:
        self.line = lifeline()

    def in_worker(self) -> None:
        if not self.line:
            return
        end_with_parent(self.line)
        if multiprocessing.current_process().daemon:  # A pool's worker, which its parent stops.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


def tie_workers_to_parent(pool_module: ModuleType) -> None:
    if hasattr(os, "register_at_fork"):
        # multiprocessing holds it weakly, so it lasts as long as the module.
        workers = vars(pool_module)["__workers__"] = _Workers()
        os.register_at_fork(before=workers.before_fork)
        multiprocessing.util.register_after_fork(workers, _Workers.in_worker)


def end_with_workers(pool_module: ModuleType) -> None:
    """A pool replaces a dead worker, and then waits for ever for what that one was doing."""
    for name in vars(pool_module).keys() & {"MemmapingPool", "MemmappingPool"}:
        setattr(pool_module, name, functools.partial(_watched_pool, getattr(pool_module, name)))


def _watched_pool(kind: Any, *args: Any, **kwargs: Any) -> Any:
    pool = kind(*args, **kwargs)
    watched = list(pool._pool), pool._worker_handler
    threading.Thread(target=_watch, args=watched, daemon=True).start()
    return pool


def _watch(workers: list[Any], handler: Any) -> None:
    ended = multiprocessing.connection.wait([worker.sentinel for worker in workers])
    worker = next(worker for worker in workers if worker.sentinel in ended)
    time.sleep(0.2)  # The pool collects its status.
    if worker.exitcode == -signal.SIGTERM:  # The run may have had one too.
        time.sleep(SECONDS_TO_TIDY_UP)
    if handler._state == "RUN":
        status = worker.exitcode or 0
        cause = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        remark(f"a sampler's worker {cause}, so the run ends. It may have run out of memory.")
        sys.stdout.flush()
        os._exit(1)  # An orderly exit would wait for a lock that the worker may hold.


class _AtomicJoblib:
    def __init__(self, joblib: Any) -> None:
        self._joblib = joblib

    def dump(self, value: Any, filename: Any, *args: Any, **kwargs: Any) -> Any:
        from gymport.common import pickling

        if not isinstance(filename, str | os.PathLike):
            return self._joblib.dump(value, filename, *args, **kwargs)
        own_logs.before_snapshot(os.path.dirname(filename))
        with replacing(filename) as draft:
            if running_shell() or not self._dump_by_name(value, draft, *args, **kwargs):
                # No later process can import a class from a cell, so its code goes along.
                draft.write_bytes(zlib.compress(pickling.dumps(value)))
        return [os.fspath(filename)]

    def _dump_by_name(self, *args: Any, **kwargs: Any) -> bool:
        """A task's process has the launcher's classes, but under no name."""
        try:
            self._joblib.dump(*args, **kwargs)
        except pickle.PicklingError:
            return False
        return True

    def __getattr__(self, name: str) -> Any:
        return getattr(self._joblib, name)


def write_snapshots_whole(logger: ModuleType) -> None:
    if "joblib" in vars(logger):
        vars(logger)["joblib"] = _AtomicJoblib(vars(logger)["joblib"])


def keep_earlier_logs(logger: ModuleType) -> None:
    for name in "add_tabular_output", "log_parameters", "log_parameters_lite", "log_variant":
        if name in vars(logger):
            setattr(logger, name, _keeping(getattr(logger, name), logger))


def _keeping(write: Any, logger: ModuleType) -> Any:
    @functools.wraps(write)
    def keep_and_write(*args: Any, **kwargs: Any) -> Any:
        file = next(iter([*args, *kwargs.values()]), None)
        is_open = file in getattr(logger, "_tabular_outputs", [])
        if isinstance(file, str | os.PathLike) and not is_open:
            own_logs.before_writing(file)
        return write(*args, **kwargs)

    return keep_and_write
