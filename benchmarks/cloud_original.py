"""Compare CloudArena with the original script: v0's trajectories, then every env's speed.

    python benchmarks/cloud_original.py ORIGINALS

ORIGINALS is the folder that holds cloud_arena.txt and load.py.
"""

import runpy
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import gymnasium
import numpy as np

from gymport.envs.cloud.phases import LAST_PHASE
from gymport.envs.cloud.scenarios import SCENARIO_NAMES

TOLERANCE = 1e-6
STEPS_PER_RUN = 400
BATCH = 1024


def compare_run(original_class: type, rng: np.random.Generator) -> float:
    """The largest difference in one run with random seeds, phases, bosses and actions."""
    phase = [int(rng.integers(LAST_PHASE + 1))]
    start = int(rng.integers(10**6))
    ours: Any = gymnasium.make("CloudArena-v0", curriculum_ref=phase, global_step_ref=[start])
    theirs = original_class(phase, [start])
    allowed_share = rng.choice([0.0, 0.8, 1.0])
    worst, ended = 0.0, True
    for _ in range(STEPS_PER_RUN):
        if rng.random() < 0.003:
            phase[0] = int(rng.integers(LAST_PHASE + 1))
        if ended:
            seed = int(rng.integers(2**32)) if rng.random() < 0.7 else None
            options = {"scenario": int(rng.integers(len(SCENARIO_NAMES)))}
            got, expected = (env.reset(seed=seed, options=options) for env in (ours, theirs))
            ended = False
        else:
            choices = theirs.action_masks() | (rng.random() >= allowed_share)
            action = rng.choice(np.flatnonzero(choices))
            got, expected = ours.step(action), theirs.step(action)
            ended = expected[2] or expected[3]
        if list(got[-1]) != list(expected[-1]):
            raise click.ClickException(f"info has {list(got[-1])}, not {list(expected[-1])}.")
        numbers = [
            np.hstack([*result[:-1], *result[-1].values(), env.action_masks()])
            for result, env in ((got, ours), (expected, theirs))
        ]
        worst = max(worst, np.abs(numbers[0] - numbers[1]).max())
    return worst


def single_rate(env: Any, steps: int = 1500) -> float:
    """Steps a CPU second, with a mask each step and resets. Choosing the action is not timed."""
    rng = np.random.default_rng(0)
    env.reset(seed=0)
    mask, spent = env.action_masks(), 0.0
    for _ in range(steps):
        action = rng.choice(np.flatnonzero(mask))
        start = time.process_time()
        if any(env.step(action)[2:4]):
            env.reset()
        mask = env.action_masks()
        spent += time.process_time() - start
    return steps / spent


def vector_rate(envs: Any, steps: int = 150) -> float:
    rng = np.random.default_rng(0)
    envs.reset(seed=0)
    actions = []
    for _ in range(steps):
        masks = envs.action_masks()
        actions.append((rng.random(masks.shape, np.float32) * masks).argmax(axis=1))
        envs.step(actions[-1])
    envs.reset(seed=0)
    start = time.process_time()
    for batch in actions:
        envs.step(batch)
        envs.action_masks()
    return steps * envs.num_envs / (time.process_time() - start)


@click.command(help=__doc__)
@click.argument("originals", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--runs", default=300, show_default=True, help="Runs to compare.")
def main(originals: Path, runs: int) -> None:
    original = runpy.run_path(str(originals / "load.py"))["cloud"](LAST_PHASE)
    rng = np.random.default_rng(0)
    worst = max((compare_run(type(original), rng) for _ in range(runs)), default=0.0)
    print(f"Largest difference in {runs * STEPS_PER_RUN:,} steps and resets: {worst:.1e}")
    if worst > TOLERANCE:
        raise click.ClickException("CloudArena-v0 differs from the original.")

    v0 = gymnasium.make("CloudArena-v0", curriculum_ref=[LAST_PHASE])
    v1 = gymnasium.make("CloudArena-v1", phase=LAST_PHASE)
    batch = gymnasium.make_vec("CloudArena-v1", BATCH, phase=LAST_PHASE)
    timers: dict[str, Callable[[], float]] = {
        "original": lambda: single_rate(original),
        "CloudArena-v0": lambda: single_rate(v0),
        "CloudArena-v1": lambda: single_rate(v1),
        f"CloudArena-v1, {BATCH:,} envs": lambda: vector_rate(batch),
    }
    rates = np.median([[timer() for timer in timers.values()] for _ in range(5)], axis=0)
    for name, rate in zip(timers, rates, strict=True):
        print(f"{name:26} {rate:12,.0f} steps a CPU second {rate / rates[0]:8.1f}x")


if __name__ == "__main__":
    main()
