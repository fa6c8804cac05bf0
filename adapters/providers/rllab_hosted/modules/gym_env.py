from gymport.adapters.rllab.bridge.hosted_spaces import convert_gym_space
from gymport.adapters.rllab.envs.hosted import FlattenDictWrapper, GoalEnv, GymEnv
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
