"""The names of mujoco_py 0.5 and of 1.50 do not overlap, but for MjViewer, which serves both."""

from gymport.adapters.mujoco import constants as const
from gymport.adapters.mujoco.early import MjModel, register_license
from gymport.adapters.mujoco.functions import Functions
from gymport.adapters.mujoco.later import (
    load_model_from_mjb,
    load_model_from_path,
    load_model_from_xml,
)
from gymport.adapters.mujoco.sim import (
    MjSim,
    MjSimState,
    MujocoException,
    ignore_mujoco_warnings,
)
from gymport.adapters.mujoco.viewers import (
    MjRenderContext,
    MjRenderContextOffscreen,
    MjViewer,
)
from gymport.adapters.providers.mujoco.modules.mujoco_py.mjconstants import *  # noqa: F403

__all__ = [
    "MjModel",
    "MjRenderContext",
    "MjRenderContextOffscreen",
    "MjSim",
    "MjSimState",
    "MjViewer",
    "MjViewerBasic",
    "MujocoException",
    "__version__",
    "const",
    "functions",
    "get_version",
    "ignore_mujoco_warnings",
    "load_model_from_mjb",
    "load_model_from_path",
    "load_model_from_xml",
    "register_license",
]

__version__ = "1.50.1.68"
MjViewerBasic = MjViewer
functions = Functions()


def get_version() -> str:
    return __version__
