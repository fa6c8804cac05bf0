from gymport.adapters.rllab.envs.monitor import (
    CappedCubicVideoSchedule,
    FixedIntervalVideoSchedule,
    NoVideoSchedule,
)
from gymport.adapters.rllab.hosted.envs import FlattenDictWrapper, GoalEnv, GymEnv
from gymport.adapters.rllab.hosted.spaces import convert_gym_space

__all__ = [
    "CappedCubicVideoSchedule",
    "FixedIntervalVideoSchedule",
    "FlattenDictWrapper",
    "GoalEnv",
    "GymEnv",
    "NoVideoSchedule",
    "convert_gym_space",
]
