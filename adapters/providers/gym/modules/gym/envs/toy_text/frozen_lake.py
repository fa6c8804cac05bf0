from gymnasium.envs.toy_text.frozen_lake import DOWN, LEFT, MAPS, RIGHT, UP, is_valid

from gymport.adapters.gym.standin.builtin import FrozenLakeEnv
from gymport.adapters.gym.standin.discrete import generate_random_map

__all__ = [
    "DOWN",
    "LEFT",
    "MAPS",
    "RIGHT",
    "UP",
    "FrozenLakeEnv",
    "generate_random_map",
    "is_valid",
]
