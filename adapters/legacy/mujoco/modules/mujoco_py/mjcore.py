from gymport.adapters.legacy.mujoco.early import MjData, MjModel, register_license
from gymport.adapters.legacy.mujoco.model_files import ModelError as MjError
from gymport.adapters.legacy.mujoco.viewers import EarlyCamera as MJVCAMERA
from gymport.adapters.legacy.mujoco.viewers import Handle
from gymport.adapters.legacy.mujoco.viewers import Rect as MJRRECT

__all__ = [
    "MJRCONTEXT",
    "MJROPTION",
    "MJRRECT",
    "MJVCAMERA",
    "MJVOBJECTS",
    "MJVOPTION",
    "MjData",
    "MjError",
    "MjModel",
    "register_license",
]

MJRCONTEXT = MJROPTION = MJVOBJECTS = MJVOPTION = Handle
