from typing import Any

from gymnasium.envs.box2d.lunar_lander import (
    FPS,
    LEG_DOWN,
    MAIN_ENGINE_POWER,
    SCALE,
    SIDE_ENGINE_POWER,
    VIEWPORT_H,
    VIEWPORT_W,
    ContactDetector,
    heuristic,
)

from gymport.adapters.gym.incoming import FromGym
from gymport.adapters.gym.standin.builtin import LunarLander, LunarLanderContinuous

__all__ = [
    "FPS",
    "LEG_DOWN",
    "MAIN_ENGINE_POWER",
    "SCALE",
    "SIDE_ENGINE_POWER",
    "VIEWPORT_H",
    "VIEWPORT_W",
    "ContactDetector",
    "LunarLander",
    "LunarLanderContinuous",
    "demo_heuristic_lander",
    "heuristic",
]


def demo_heuristic_lander(env: Any, seed: int | None = None, render: bool = False) -> float:
    """Fly one episode by the heuristic, and return the total reward."""
    flight = FromGym(env, "human" if render else None)
    observation, _ = flight.reset(seed=seed)
    total, ends = 0.0, [False]
    while not any(ends):
        observation, reward, *ends, _ = flight.step(heuristic(env, observation))
        total += reward
    return total
