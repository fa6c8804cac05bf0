"""Compare the platoon envs with the original script on random seeds and settings, then in speed.

python benchmarks/platoon_original.py ORIGINALS

ORIGINALS is the folder of the original scripts, with their `load.py`.
"""

import runpy
import statistics
import time
from pathlib import Path
from typing import Any

import click
import gymnasium
import numpy as np

from gymport.envs.platoon.env import PlatoonEnv
from gymport.envs.platoon.settings import TASKS

STEPS = 200


def random_config(version: int, rng: np.random.Generator) -> dict[str, int]:
    vehicles = int(rng.choice([1, 2, 3, 5, 10, 17, 40]))
    most = int(rng.choice([1, 2, 3, 4, 6, 8, 11, 17]))
    config = {
        "num_vehicles": vehicles,
        "steps_before_truncation": rng.integers(1, 120),
        "cycle_interval": rng.integers(1, 6),
        "cycle_num": rng.choice([1, rng.integers(vehicles + 1)]),
        "attack_interval": rng.integers(1, 6),
        "num_vulns_min": rng.integers(most + 1),
        "num_vulns_max": most,
    }
    return {key: int(value) for key, value in config.items() if key in TASKS[version].defaults}


def same_info(theirs: dict[str, Any], ours: dict[str, Any]) -> bool:
    expected = {key: -1 if value is None else value for key, value in theirs.items()}
    return list(expected) == list(ours) and all(
        np.shape(value) == np.shape(ours[key]) and np.allclose(value, ours[key], 0, 1e-6)
        for key, value in expected.items()
    )


def agrees(original: Any, id: str, config: dict[str, int], rng: np.random.Generator) -> bool:
    """Play the original, the single env and the vector env side by side."""
    seed = int(rng.integers(2**40))
    env, envs = PlatoonEnv(id, config), gymnasium.make_vec(id, 1, env_config=config)
    theirs, ours, batch = (player.reset(seed=seed) for player in (original, env, envs))
    for action in rng.integers(env.action_space.n, size=STEPS):
        for outcome in ours[:-1], [column[0] for column in batch[: len(ours) - 1]]:
            if not np.array_equal(theirs[0], outcome[0]):
                return False
            if not np.allclose(theirs[1:-1], outcome[1:], 0, 1e-6):
                return False
        if not same_info(theirs[-1], ours[-1]):
            return False
        ended = any(ours[2:4])
        theirs, ours = (one.reset() if ended else one.step(action) for one in (original, env))
        batch = envs.step([action])
    return True


def seconds(env: Any, actions: list[int]) -> float:
    env.reset(seed=0)
    start = time.process_time()
    for action in actions:
        if any(env.step(action)[2:4]):
            env.reset()
    return time.process_time() - start


@click.command(help=__doc__)
@click.argument("originals", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--runs", default=100, show_default=True, help="Runs for each version.")
def main(originals: Path, runs: int) -> None:
    load_original = runpy.run_path(str(originals / "load.py"))["platoon"]
    rng = np.random.default_rng(0)
    for version, task in enumerate(TASKS[:7]):
        for _ in range(runs):
            config = random_config(version, rng)
            if not agrees(load_original(version, config), str(task.alias), config, rng):
                raise SystemExit(f"{task.id} differs from the original with {config}.")
        original, env = load_original(version), PlatoonEnv(task.id)
        actions = rng.integers(11, size=1000).tolist()
        ratio = statistics.median(
            seconds(original, actions) / seconds(env, actions) for _ in range(7)
        )
        print(f"{task.id}: {runs * STEPS:,} steps agree; one env is {ratio:.1f}x as fast")


if __name__ == "__main__":
    main()
