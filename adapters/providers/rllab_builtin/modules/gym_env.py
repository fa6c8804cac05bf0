from gymport.adapters.rllab.bridge.space_conversion import convert_gym_space
from gymport.adapters.rllab.envs.goal_env import FlattenDictWrapper, GoalEnv
from gymport.adapters.rllab.envs.gym_env import GymEnv
from gymport.adapters.rllab.envs.monitor import (
    CappedCubicVideoSchedule,
    FixedIntervalVideoSchedule,
    NoVideoSchedule,
)

__all__ = [
    "CappedCubicVideoSchedule",
    "FixedIntervalVideoSchedule",
    "FlattenDictWrapper",
    "GoalEnv",
    "GymEnv",
    "NoVideoSchedule",
    "convert_gym_space",
]
