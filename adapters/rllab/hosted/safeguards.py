"""What rllab left to chance: workers that outlive their run, and half-written snapshots."""

import multiprocessing
import multiprocessing.util
import os
import signal
from types import ModuleType
from typing import Any

from ...common.processes import end_with_parent, lifeline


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


class _AtomicJoblib:
    def __init__(self, joblib: Any) -> None:
        self._joblib = joblib

    def dump(self, value: Any, filename: Any, *args: Any, **kwargs: Any) -> Any:
        from ...common.files import replacing

        if not isinstance(filename, str | os.PathLike):
            return self._joblib.dump(value, filename, *args, **kwargs)
        with replacing(filename) as draft:
            self._joblib.dump(value, draft, *args, **kwargs)
        return [os.fspath(filename)]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._joblib, name)


def write_snapshots_whole(logger: ModuleType) -> None:
    if "joblib" in vars(logger):
        vars(logger)["joblib"] = _AtomicJoblib(vars(logger)["joblib"])
