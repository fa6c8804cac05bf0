from gymport.adapters.gym.standin.mujoco.assets import FOLDER
from gymport.adapters.gym.standin.mujoco.base import (
    DEFAULT_SIZE,
    base_of_this_release,
    convert_observation_to_space,
)
from gymport.adapters.gym.standin.mujoco.base import MujocoEnv as MuJocoPyEnv

__all__ = ["DEFAULT_SIZE", "MuJocoPyEnv", "MujocoEnv", "convert_observation_to_space"]

MujocoEnv = base_of_this_release()
__file__ = str(FOLDER.with_name("mujoco_env.py"))  # Programs look for `assets` beside this file.
