"""Compare GridCollect-v0 with the original script on recorded episodes: results, then speed.

python benchmarks/grid_original.py ORIGINALS DATA_DIR

ORIGINALS is the folder of the original scripts, with their `load.py`, which needs pandas.
"""

import runpy
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import gymnasium
import numpy as np

from gymport.agents.scripted.grid import greedy
from gymport.envs.grid.observations import OBSERVATIONS

ID = "GridCollect-v0"
BATCH = 1024
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def compare(original: Any, mode: str, env: Any) -> int:
    """Play a whole split in both, half greedily and half at random. Return the steps compared."""
    rng, policy, steps = np.random.default_rng(0), greedy(env), 0
    for number in env.unwrapped.episode_numbers:
        theirs: tuple[Any, ...] = original.reset(mode), 0, False
        ours = env.reset()[0], 0, False
        while True:
            if not np.array_equal(theirs[0].astype(np.float32), ours[0]) or theirs[1:] != ours[1:]:
                raise SystemExit(f"Episode {number} differs at step {original.step_count}.")
            if ours[2]:
                break
            action = policy(ours[0]) if rng.random() < 0.5 else rng.integers(5)
            their_reward, their_observation, done = original.step(action)
            observation, reward, _, truncated, _ = env.step(action)
            theirs, ours = (their_observation, their_reward, done), (observation, reward, truncated)
            steps += 1
    return steps


def greedy_return(env: Any) -> float:
    policy, total, count = greedy(env), 0.0, len(env.unwrapped.episode_numbers)
    for _ in range(count):
        observation, truncated = env.reset()[0], False
        while not truncated:
            observation, reward, _, truncated, _ = env.step(policy(observation))
            total += reward
    return total / count


def steps_per_second(reset: Callable[[], Any], step: Callable[[Any], Any], *batch: int) -> float:
    """Over whole episodes with their resets, in CPU time, after one to warm up."""
    actions = np.random.default_rng(0).integers(5, size=(200, *batch))
    times = []
    for _ in range(6):
        times.append(time.process_time())
        reset()
        for action in actions:
            step(action)
    return 5 * actions.size / (time.process_time() - times[1])


def report_speed(original: Any, data_dir: Path) -> None:
    base = steps_per_second(lambda: original.reset("training"), original.step)
    print(f"original: {base:,.0f} steps a CPU second")
    for source, folder in ("generated", None), ("recorded", data_dir):
        for observation in OBSERVATIONS:
            single = gymnasium.make(ID, data_dir=folder, observation=observation)
            batch = gymnasium.make_vec(ID, BATCH, data_dir=folder, observation=observation)
            one = steps_per_second(single.reset, single.step) / base
            many = steps_per_second(batch.reset, batch.step, BATCH) / base
            print(f"{source}, {observation}: one env {one:.1f}x, {BATCH:,} envs {many:,.0f}x")


@click.command(help=__doc__)
@click.argument("originals", type=FOLDER)
@click.argument("data_dir", type=FOLDER)
def main(originals: Path, data_dir: Path) -> None:
    load = runpy.run_path(str(originals / "load.py"))["grid"]
    for variant in range(3):
        for mode, split in ("validation", "validation"), ("testing", "test"):
            env = gymnasium.make(ID, variant=variant, data_dir=data_dir, split=split)
            steps = compare(load(variant, data_dir), mode, env)
            score = greedy_return(env)
            print(f"variant {variant}, {split}: {steps:,} steps equal; greedy scores {score:.1f}")
    report_speed(load(0, data_dir), data_dir)


if __name__ == "__main__":
    main()
