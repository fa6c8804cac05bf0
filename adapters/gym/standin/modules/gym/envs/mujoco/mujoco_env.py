from gymport.adapters.gym.standin.mujoco.assets import FOLDER
from gymport.adapters.gym.standin.mujoco.base import (
    DEFAULT_SIZE,
    MujocoEnv,
    convert_observation_to_space,
)

__all__ = ["DEFAULT_SIZE", "MuJocoPyEnv", "MujocoEnv", "convert_observation_to_space"]

MuJocoPyEnv = MujocoEnv
__file__ = str(FOLDER.with_name("mujoco_env.py"))  # Programs look for `assets` beside this file.
