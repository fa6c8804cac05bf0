from gymport.adapters.legacy.mujoco.functions import Functions
from gymport.adapters.legacy.mujoco.sim import MujocoException, ignore_mujoco_warnings

__all__ = ["MujocoException", "functions", "ignore_mujoco_warnings"]

functions = Functions()
