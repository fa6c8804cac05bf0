from gymport.adapters.mujoco.functions import Functions
from gymport.adapters.mujoco.sim import MujocoException, ignore_mujoco_warnings

__all__ = ["MujocoException", "functions", "ignore_mujoco_warnings"]

functions = Functions()
