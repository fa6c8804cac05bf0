"""Worker processes that keep state between calls.

Which worker does what never depends on timing, so a seeded run repeats exactly.
"""

import math
import multiprocessing
import pickle
import random
import signal
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from multiprocessing.connection import wait
from typing import Any

import numpy as np

from gymport.envs.errors import MissingDependency, UsageError
from gymport.envs.settings import whole_number

from ....common import pickling
from ....common.processes import end_with_parent, lifeline
from ...api import seeding
from .progress import ProgBarCounter

MAX_WORKERS = 256

Runner = Callable[..., Any]


class WorkerError(RuntimeError):
    """A worker raised, in which case the message holds its traceback, or it died."""


class SharedGlobal:
    """What one worker remembers. Every function that it runs gets this as `G`."""

    worker_id = 0


def _collect(state: Any, report: Runner, collect_once: Runner, share: float, args: Any) -> Any:
    results, count = [], 0
    while count < share:
        result, amount = collect_once(state, *args)
        results.append(result)
        count += amount
        report(amount)
    return results


def _call(state: Any, report: Runner, runner: Runner, args: Sequence[Any]) -> Any:
    return runner(state, *args)


def _map(state: Any, report: Runner, runner: Runner, args_list: Iterable[Any]) -> list[Any]:
    return [runner(state, *args) for args in args_list]


def _serve(connection: Any, parent: str, worker_id: int, seed: int | None) -> None:
    end_with_parent(parent)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # Forked workers would otherwise all make the same draws.
    if seed is None:
        random.seed()
        np.random.seed()
    else:
        seeding.set_seed(seed + worker_id)
    state = singleton_pool.G
    state.worker_id = worker_id

    def report(amount: float) -> None:
        connection.send(("progress", amount))

    try:
        while True:
            request = connection.recv_bytes()
            try:
                work, args = pickle.loads(request)
                reply = pickling.dumps(("result", work(state, report, *args)))
            except (UsageError, MissingDependency) as error:
                reply = pickle.dumps(("error", error))
            except Exception:
                text = f"Worker {worker_id} failed:\n{traceback.format_exc()}"
                reply = pickle.dumps(("error", WorkerError(text)))
            connection.send_bytes(reply)
    except (EOFError, ConnectionError):
        pass  # The parent has ended.


class StatefulPool:
    """With one worker there is no other process, and `G` is that worker's state."""

    def __init__(self) -> None:
        self.n_parallel = 1
        self.G: Any = SharedGlobal()
        self._processes: list[Any] = []
        self._connections: list[Any] = []

    def initialize(self, n_parallel: int) -> None:
        count = whole_number("n_parallel", n_parallel, 0, MAX_WORKERS)
        self.terminate()
        if count < 2:
            return
        self.n_parallel = count
        # Launchers seldom guard their main code, which a spawned process would run again.
        can_fork = "fork" in multiprocessing.get_all_start_methods()
        context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
        for worker_id in range(count):
            ours, theirs = context.Pipe()
            self._connections.append(ours)
            arguments = theirs, lifeline(), worker_id, seeding.get_seed()
            process = context.Process(target=_serve, args=arguments, daemon=True)
            process.start()
            theirs.close()
            self._processes.append(process)

    def terminate(self) -> None:
        """End the workers, and go back to working in this process."""
        for process, connection in zip(self._processes, self._connections, strict=False):
            process.kill()
            process.join()
            connection.close()
        self.n_parallel, self.G = 1, SharedGlobal()
        self._processes, self._connections = [], []

    def _run(self, work: Runner, args_list: Sequence[Any], report: Runner = bool) -> list[Any]:
        """Run `work` once in each worker, with that worker's arguments."""
        if not self._processes:
            return [work(self.G, report, *args_list[0])]
        requests = [pickling.dumps((work, args)) for args in args_list]
        try:
            replies = self._exchange(requests, report)
        except BaseException:
            self.terminate()  # Replies still under way would answer the wrong call.
            raise
        for kind, content in replies:
            if kind == "error":
                raise content
        return [content for _, content in replies]

    def _exchange(self, requests: list[bytes], report: Runner) -> list[tuple[str, Any]]:
        replies: dict[Any, tuple[str, Any]] = {}
        connection: Any = None
        try:
            for connection, request in zip(self._connections, requests, strict=True):
                connection.send_bytes(request)
            while busy := [end for end in self._connections if end not in replies]:
                for connection in wait(busy):
                    kind, content = connection.recv()
                    if kind == "progress":
                        report(content)
                    else:
                        replies[connection] = kind, content
        except (EOFError, ConnectionError):
            worker_id = self._connections.index(connection)
            self._processes[worker_id].join(5)
            status = self._processes[worker_id].exitcode
            raise WorkerError(f"Worker {worker_id} died with exit status {status}.") from None
        return [replies[end] for end in self._connections]

    def run_each(self, runner: Runner, args_list: Sequence[Any] | None = None) -> list[Any]:
        """Call `runner(G, *args)` in every worker, with one tuple of `args_list` for each."""
        args_list = [()] * self.n_parallel if args_list is None else args_list
        if len(args_list) != self.n_parallel:
            raise UsageError(
                f"run_each needs arguments for {self.n_parallel} workers, not {len(args_list)}."
            )
        return self._run(_call, [(runner, args) for args in args_list])

    def run_map(self, runner: Runner, args_list: Iterable[Any]) -> list[Any]:
        """Call `runner(G, *args)` for each tuple. They are dealt to the workers in turn."""
        calls, count = list(args_list), self.n_parallel
        hands = self._run(_map, [(runner, calls[first::count]) for first in range(count)])
        return [hands[index % count][index // count] for index in range(len(calls))]

    def run_imap_unordered(self, runner: Runner, args_list: Iterable[Any]) -> Iterator[Any]:
        yield from self.run_map(runner, args_list)

    def run_collect(
        self,
        collect_once: Runner,
        threshold: float,
        args: Sequence[Any] | None = None,
        show_prog_bar: bool = True,
    ) -> list[Any]:
        """Gather results of `collect_once(G, *args) -> (result, amount)` up to a total amount.

        Each worker gathers an equal share of it.
        """
        even, rest = divmod(math.ceil(threshold), self.n_parallel)
        shares = [even + (worker_id < rest) for worker_id in range(self.n_parallel)]
        bar = ProgBarCounter(threshold)
        try:
            requests = [(collect_once, share, args or ()) for share in shares]
            gathered = self._run(_collect, requests, bar.inc if show_prog_bar else bool)
        finally:
            bar.stop()
        return [result for results in gathered for result in results]


singleton_pool = StatefulPool()
