"""The `mujoco` package. Where it is not installed, its first use says how to get it."""

from typing import Any

import numpy as np

from gymport.common.errors import MissingDependency, require
from gymport.common.placeholders import Placeholder

from .changes import ZERO_CONTACT_FORCES

mujoco: Any
try:
    mujoco = require("mujoco", "mujoco")
except MissingDependency as error:
    mujoco = Placeholder(str(error))

# The kinds of element that have names: each one's count in a model, and its type.
_KINDS = {
    "actuator": ("nu", "mjOBJ_ACTUATOR"),
    "body": ("nbody", "mjOBJ_BODY"),
    "camera": ("ncam", "mjOBJ_CAMERA"),
    "geom": ("ngeom", "mjOBJ_GEOM"),
    "joint": ("njnt", "mjOBJ_JOINT"),
    "light": ("nlight", "mjOBJ_LIGHT"),
    "mesh": ("nmesh", "mjOBJ_MESH"),
    "numeric": ("nnumeric", "mjOBJ_NUMERIC"),
    "sensor": ("nsensor", "mjOBJ_SENSOR"),
    "site": ("nsite", "mjOBJ_SITE"),
    "tendon": ("ntendon", "mjOBJ_TENDON"),
}
# The entries in qpos and in qvel of a free joint, a ball, a slide and a hinge.
POSITIONS, VELOCITIES = (7, 4, 1, 1), (6, 3, 1, 1)


def release() -> tuple[int, ...]:
    return tuple(int(part) for part in mujoco.mj_versionString().split(".")[:2])


def names_in(model: Any) -> dict[str, list[str]]:
    """The names of each kind of element, by id. An element without one has the empty name."""
    return {
        kind: [
            mujoco.mj_id2name(model, getattr(mujoco.mjtObj, constant), index) or ""
            for index in range(getattr(model, count))
        ]
        for kind, (count, constant) in _KINDS.items()
    }


def forward(model: Any, data: Any) -> None:
    """`mj_forward` as it was when it also normalised the quaternions in `qpos`."""
    mujoco.mj_normalizeQuat(model, data.qpos)
    mujoco.mj_forward(model, data)


def clamp_controls(model: Any, data: Any) -> bytes:
    """Up to MuJoCo 2.2.0 a step did this. Callers skip it while `ctrl` holds the bytes returned."""
    if not model.opt.disableflags & int(mujoco.mjtDisableBit.mjDSBL_CLAMPCTRL):
        ranges, limited = model.actuator_ctrlrange, model.actuator_ctrllimited != 0
        np.minimum(np.maximum(data.ctrl, ranges[:, 0]), ranges[:, 1], out=data.ctrl, where=limited)
    return bytes(data.ctrl)


def fill_in_contact_forces(model: Any, data: Any) -> None:
    """Today's step leaves out `cfrc_ext`, as it has since MuJoCo 2.0."""
    if not ZERO_CONTACT_FORCES.applies:
        mujoco.mj_rnePostConstraint(model, data)
