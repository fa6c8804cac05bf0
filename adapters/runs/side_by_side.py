"""`--jobs`: a queue of runs, of which several are under way at once, with a progress bar."""

import itertools
import os
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

import filelock
from tqdm import tqdm

from gymport.common.task_process import interrupted

from .folders import OUTPUT, shown

# Runs one job, and returns its folder and its error.
Work = Callable[[], tuple[Path, Exception | None]]


def tell(text: str) -> None:
    """A remark on the sweep. It goes above the progress bar, and into no run's record."""
    tqdm.write(f"gymport: {text}", file=sys.stderr)


class SideBySide:
    """Leaving its block waits for the runs. After Ctrl-C it stops them, and starts no more.

    Processes that have the same folder of `slots` run `jobs` at once between them.
    """

    def __init__(self, jobs: int, slots: str = "") -> None:
        self.errors: list[Exception] = []
        self._jobs, self._slots, self._process = jobs, slots, os.getpid()
        self._threads: Any = None
        self._bar: Any = None

    def submit(self, name: str, work: Work) -> None:
        if self._threads is None:
            self._threads = ThreadPool(self._jobs)
            self._bar = tqdm(total=0, unit="run", disable=None, smoothing=0)
        self._bar.total += 1
        self._bar.refresh()
        self._threads.apply_async(self._run, (name, work))

    def _run(self, name: str, work: Work) -> None:
        try:
            with ExitStack() as holder:
                self._wait_for_slot(holder)
                folder, error = work()
            log = f" Its output is in {shown(folder / OUTPUT)}."
        except KeyboardInterrupt:
            return
        except Exception as refusal:
            error, log = refusal, ""
        with tqdm.get_lock():
            if error is None:
                tell(f"finished {shown(folder)}")
            else:
                self.errors.append(error)
                named = "" if name in str(error) else f"{name}: "
                tell(f"{named}{str(error).rstrip('.')}.{log}")
            self._bar.update()

    def _wait_for_slot(self, holder: ExitStack) -> None:
        for number in itertools.cycle(range(self._jobs)):
            if interrupted.is_set():
                raise KeyboardInterrupt
            with suppress(filelock.Timeout):
                if self._slots:
                    holder.enter_context(filelock.FileLock(Path(self._slots, str(number)), 0))
                return
            time.sleep(0.05 / self._jobs)

    def __enter__(self) -> None:
        interrupted.clear()

    def __exit__(self, kind: Any, *_: Any) -> None:
        if self._threads is None or os.getpid() != self._process:
            return
        self._threads.close()
        try:
            if kind is not None and not issubclass(kind, Exception | SystemExit):
                interrupted.set()
            self._threads.join()
        except KeyboardInterrupt:
            interrupted.set()
            self._threads.join()
            raise
        finally:
            self._bar.close()
