from gymport.adapters.gym.standin.mujoco import v1
from gymport.adapters.gym.standin.mujoco.assets import FOLDER
from gymport.adapters.gym.standin.mujoco.base import MujocoEnv as MuJocoPyEnv
from gymport.adapters.gym.standin.mujoco.base import base_of_this_release
from gymport.adapters.gym.standin.mujoco.v2 import (
    AntEnv,
    HalfCheetahEnv,
    HopperEnv,
    HumanoidEnv,
    HumanoidStandupEnv,
    InvertedDoublePendulumEnv,
    InvertedPendulumEnv,
    PusherEnv,
    ReacherEnv,
    StrikerEnv,
    SwimmerEnv,
    ThrowerEnv,
    Walker2dEnv,
)

__all__ = [
    "AntEnv",
    "HalfCheetahEnv",
    "HopperEnv",
    "HumanoidEnv",
    "HumanoidStandupEnv",
    "InvertedDoublePendulumEnv",
    "InvertedPendulumEnv",
    "MuJocoPyEnv",
    "MujocoEnv",
    "PusherEnv",
    "ReacherEnv",
    "StrikerEnv",
    "SwimmerEnv",
    "ThrowerEnv",
    "Walker2dEnv",
    "v1",
]

MujocoEnv = base_of_this_release()
__file__ = str(FOLDER.with_name("__init__.py"))  # Programs look for `assets` beside this file.
