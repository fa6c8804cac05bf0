from gymport.adapters.mujoco.early import MjData, MjModel, register_license
from gymport.adapters.mujoco.model_files import ModelError as MjError
from gymport.adapters.mujoco.viewers import EarlyCamera as MJVCAMERA
from gymport.adapters.mujoco.viewers import Handle
from gymport.adapters.mujoco.viewers import Rect as MJRRECT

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
