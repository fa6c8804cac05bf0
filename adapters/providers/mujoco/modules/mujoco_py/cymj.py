from gymport.adapters.mujoco.later import (
    PyMjData,
    PyMjModel,
    load_model_from_mjb,
    load_model_from_path,
    load_model_from_xml,
)
from gymport.adapters.mujoco.sim import MjSim, MjSimState
from gymport.adapters.mujoco.viewers import MjRenderContext, MjRenderContextOffscreen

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
