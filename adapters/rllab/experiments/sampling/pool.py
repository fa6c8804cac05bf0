"""Worker processes that keep state between calls.

Which worker does what never depends on timing, so a seeded run repeats exactly.
"""

import math
import multiprocessing
import random
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from gymport.common import pickling
from gymport.common.arguments import whole_number
from gymport.common.channel import Channel, Server, channel_to, gather
from gymport.common.errors import UsageError
from gymport.common.processes import end_with_parent, lifeline

from ...api import seeding
from .progress import ProgBarCounter

MAX_WORKERS = 256

Runner = Callable[..., Any]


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
        seeding.seed_worker(seed + worker_id)
    singleton_pool.G.worker_id = worker_id
    _PoolServer(connection, pickling.dumps).serve()


class _PoolServer(Server):
    def run(self, work: Runner, args: Sequence[Any]) -> Any:
        return work(singleton_pool.G, self.report, *args)


class StatefulPool:
    """With one worker there is no other process, and `G` is that worker's state."""

    def __init__(self) -> None:
        self.n_parallel = 1
        self.G: Any = SharedGlobal()
        self._processes: list[Any] = []
        self._channels: list[Channel] = []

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
            arguments = theirs, lifeline(), worker_id, seeding.get_seed()
            process = context.Process(target=_serve, args=arguments, daemon=True)
            process.start()
            theirs.close()
            self._processes.append(process)
            self._channels.append(channel_to(f"Worker {worker_id}", ours, process))

    def terminate(self) -> None:
        """End the workers, and go back to working in this process."""
        for process, channel in zip(self._processes, self._channels, strict=False):
            process.kill()
            process.join()
            channel.pipe.close()
        self.n_parallel, self.G = 1, SharedGlobal()
        self._processes, self._channels = [], []

    def _run(self, work: Runner, args_list: Sequence[Any], report: Runner = bool) -> list[Any]:
        """Run `work` once in each worker, with that worker's arguments."""
        if not self._processes:
            return [work(self.G, report, *args_list[0])]
        try:
            for channel, args in zip(self._channels, args_list, strict=True):
                channel.request("run", work, args, dumps=pickling.dumps)
            return gather(self._channels, on_report=report)
        except BaseException as error:
            # After Ctrl-C the others would still be at work, and a dead one has lost its state.
            if not isinstance(error, Exception) or not all(x.is_alive() for x in self._processes):
                self.terminate()
            raise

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
