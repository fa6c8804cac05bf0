"""Speed and memory of the core envs, in CPU time.

python benchmarks/env_speed.py vector      a batch, against the same env under SyncVectorEnv
python benchmarks/env_speed.py compiling   the time to a batch's first step
python benchmarks/env_speed.py memory      growth over a million steps; needs psutil
"""

import itertools
import multiprocessing
import os
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import click
import gymnasium
import numpy as np

import gymport.envs  # noqa: F401

ENVS: dict[str, dict[str, Any]] = {
    "Platoon-v6": {},
    "GridCollect-v0": {},
    "CloudArena-v1": {"phase": 5},
}
ROUNDS, ROUND_SECONDS = 9, 0.3


class Meter:
    """Times a step function under random actions."""

    def __init__(self, step: Callable[[Any], Any], action_count: int, *batch: int) -> None:
        actions = np.random.default_rng(0).integers(action_count, size=(100, 2, *batch))
        self.step, self.stretches = step, itertools.cycle(actions)
        step(actions[0, 0])

    def rate(self) -> float:
        start, steps = time.process_time(), 0
        while (spent := time.process_time() - start) < ROUND_SECONDS:
            actions = next(self.stretches)
            for action in actions:
                self.step(action)
            steps += actions.size
        return steps / spent


def compare(meter: Meter, base: Meter) -> tuple[float, float]:
    """A meter's rate, and its ratio to the base's. They take turns, since speed drifts."""
    ours, theirs = np.array([(meter.rate(), base.rate()) for _ in range(ROUNDS)]).T
    return float(np.median(ours)), float(np.median(ours / theirs))


def endless(env: Any) -> Callable[[Any], None]:
    env.reset(seed=0)

    def step(action: Any) -> None:
        if any(env.step(action)[2:4]):
            env.reset()

    return step


def vector_meter(id: str, count: int, mode: str | None = None) -> Meter:
    envs = gymnasium.make_vec(id, count, mode, **ENVS[id])
    envs.reset(seed=0)
    return Meter(envs.step, envs.single_action_space.n, count)


def vector_megabytes(id: str, count: int, mode: str | None = None) -> float:
    tracemalloc.start()
    envs = gymnasium.make_vec(id, count, mode, **ENVS[id])
    envs.reset(seed=0)
    envs.step(envs.action_space.sample())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def seconds_to_first_step(id: str, cache: str) -> float:
    os.environ["NUMBA_CACHE_DIR"] = cache
    start = time.process_time()
    envs = gymnasium.make_vec(id, 2, **ENVS[id])
    envs.reset(seed=0)
    envs.step(envs.action_space.sample())
    return time.process_time() - start


def in_new_process(function: Callable[..., float], *arguments: Any) -> float:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
def vector() -> None:
    print("| Env | Envs | Native | Against Sync | Native MB | Sync MB |\n" + "|---" * 6 + "|")
    for id in ENVS:
        for count in 1, 64, 1024:
            native, ratio = compare(*(vector_meter(id, count, m) for m in (None, "sync")))
            memory = " | ".join(f"{vector_megabytes(id, count, m):.1f}" for m in (None, "sync"))
            print(f"| {id} | {count:,} | {native:,.0f} | {ratio:.1f}x | {memory} |")


@main.command()
def compiling() -> None:
    for id in ENVS:
        with tempfile.TemporaryDirectory() as cache:
            cold, warm = (in_new_process(seconds_to_first_step, id, cache) for _ in range(2))
        print(f"{id}: first step after {cold:.1f} s when compiling, {warm:.1f} s from the cache")


@main.command()
def memory() -> None:
    import psutil

    for id, settings in ENVS.items():
        env, envs = gymnasium.make(id, **settings), gymnasium.make_vec(id, 2, **settings)
        envs.reset(seed=0)
        for name, step, batch in ("single", endless(env), ()), ("vector", envs.step, (2,)):
            actions = np.random.default_rng(0).integers(env.action_space.n, size=(100_000, *batch))
            sizes = []
            for _ in range(11):
                for action in actions:
                    step(action)
                sizes.append(psutil.Process().memory_info().rss / 1e6)
            print(f"{id}, {name}: {sizes[-1] - sizes[0]:+.2f} MB over a million steps")


if __name__ == "__main__":
    main()
