"""Play CloudArena-v0 beside the original script, and report the largest difference.

    python benchmarks/cloud_original.py ORIGINALS

ORIGINALS is the folder that holds cloud_arena.txt and load.py.
"""

import runpy
from pathlib import Path
from typing import Any

import click
import gymnasium
import numpy as np

from gymport.envs.cloud.phases import LAST_PHASE
from gymport.envs.cloud.scenarios import SCENARIO_NAMES

TOLERANCE = 1e-6
STEPS_PER_RUN = 400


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
        worst = np.maximum(worst, np.abs(numbers[0] - numbers[1]).max())
    return worst


@click.command(help=__doc__)
@click.argument("originals", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--runs", default=300, show_default=True, type=click.IntRange(1))
def main(originals: Path, runs: int) -> None:
    original = runpy.run_path(str(originals / "load.py"))["cloud"](LAST_PHASE)
    rng = np.random.default_rng(0)
    worst = np.max([compare_run(type(original), rng) for _ in range(runs)])
    print(f"Largest difference in {runs * STEPS_PER_RUN:,} steps and resets: {worst:.1e}")
    if not worst <= TOLERANCE:
        raise click.ClickException("CloudArena-v0 differs from the original.")


if __name__ == "__main__":
    main()
