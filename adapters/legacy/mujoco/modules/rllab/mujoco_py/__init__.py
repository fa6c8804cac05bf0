from gymport.adapters.legacy.mujoco.early import RllabModel as MjModel
from gymport.adapters.legacy.mujoco.early import register_license
from gymport.adapters.legacy.mujoco.modules.mujoco_py.mjconstants import *  # noqa: F403
from gymport.adapters.legacy.mujoco.viewers import EarlyViewer as MjViewer

__all__ = ["MjModel", "MjViewer", "register_license"]
