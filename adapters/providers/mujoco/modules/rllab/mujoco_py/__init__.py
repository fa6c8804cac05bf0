from gymport.adapters.mujoco.early import RllabModel as MjModel
from gymport.adapters.mujoco.early import register_license
from gymport.adapters.mujoco.viewers import EarlyViewer as MjViewer
from gymport.adapters.providers.mujoco.modules.mujoco_py.mjconstants import *  # noqa: F403

__all__ = ["MjModel", "MjViewer", "register_license"]
