from gymport.adapters.legacy.mujoco.later import (
    PyMjData,
    PyMjModel,
    load_model_from_mjb,
    load_model_from_path,
    load_model_from_xml,
)
from gymport.adapters.legacy.mujoco.sim import MjSim, MjSimState
from gymport.adapters.legacy.mujoco.viewers import MjRenderContext, MjRenderContextOffscreen

__all__ = [
    "MjRenderContext",
    "MjRenderContextOffscreen",
    "MjSim",
    "MjSimState",
    "PyMjData",
    "PyMjModel",
    "load_model_from_mjb",
    "load_model_from_path",
    "load_model_from_xml",
]
