"""Microseconds of CPU time for a step, resets included, as the platoon grows.

python benchmarks/platoon_scaling.py
"""

import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

import gymport.envs  # noqa: F401

SIZES = (10, 100, 1000)
BATCH = 64


def microseconds(step: Callable[[Any], Any], actions: np.ndarray) -> float:
    step(actions[0])
    start = time.process_time()
    for action in actions:
        step(action)
    return (time.process_time() - start) / actions.size * 1e6


def measure(id: str, vehicles: int) -> tuple[float, float]:
    env = gymnasium.make(id, num_vehicles=vehicles).unwrapped
    envs = gymnasium.make_vec(id, BATCH, num_vehicles=vehicles)
    env.reset(seed=0)
    envs.reset(seed=0)
    actions = np.random.default_rng(0).integers(envs.single_action_space.n, size=(2000, BATCH))
    single = microseconds(lambda action: any(env.step(action)[2:4]) and env.reset(), actions[:, 0])
    return single, microseconds(envs.step, actions)


def main() -> None:
    print("| Env | " + " | ".join(f"{size:,} vehicles" for size in SIZES) + " |")
    print("|---" * (len(SIZES) + 1) + "|")
    for id in "Platoon-v3", "Platoon-v6", "PlatoonDefense-v0":
        single, vector = zip(*(measure(id, size) for size in SIZES), strict=True)
        print(f"| {id} | " + " | ".join(f"{cost:.0f}" for cost in single) + " |")
        print(f"| {id}, {BATCH} envs | " + " | ".join(f"{cost:.2f}" for cost in vector) + " |")


if __name__ == "__main__":
    main()
