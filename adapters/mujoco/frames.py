"""Converts a model with `coordinate="global"`, in which every pose is given in the world."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from .engine import mujoco


def make_local(spec: Any, placed: Sequence[bool]) -> None:
    """`placed` says which bodies state a position. The others lie at their inertial frame."""
    for body, is_placed in zip(spec.bodies[1:], placed, strict=True):
        if not is_placed:
            body.pos, body.quat = body.ipos, body.iquat
            body.alt.type = mujoco.mjtOrientation.mjORIENTATION_QUAT
    for body in spec.worldbody.bodies:
        _convert_contents(spec, body)


def _convert_contents(spec: Any, body: Any) -> None:
    """The body's own pose is still the global one."""
    origin, back = np.array(body.pos), _orientation(spec, body).inv()

    def local(points: Any) -> Any:
        return back.apply(np.reshape(points, (-1, 3)) - origin).ravel()

    for child in body.bodies:
        _convert_contents(spec, child)
    body.ipos, body.iquat = local(body.ipos), _quaternion(back * _rotation(body.iquat))
    for joint in body.joints:
        joint.pos, joint.axis = local(joint.pos), back.apply(np.array(joint.axis))
    for light in body.lights:
        light.pos, light.dir = local(light.pos), back.apply(np.array(light.dir))
    for part in (*body.bodies, *body.geoms, *body.sites, *body.cameras):
        if np.isnan(getattr(part, "fromto", [np.nan])[0]):
            part.pos, part.quat = local(part.pos), _quaternion(back * _orientation(spec, part))
            part.alt.type = mujoco.mjtOrientation.mjORIENTATION_QUAT
        else:
            part.fromto = local(part.fromto)


def _orientation(spec: Any, part: Any) -> Rotation:
    if part.alt.type == mujoco.mjtOrientation.mjORIENTATION_QUAT:
        return _rotation(part.quat)
    compiler = spec.compiler
    return _rotation(spec.resolve_orientation(compiler.degree, compiler.eulerseq, part.alt))


# MuJoCo puts a quaternion's scalar first, and SciPy last.
def _rotation(quaternion: Any) -> Rotation:
    return Rotation.from_quat(np.roll(quaternion, -1))


def _quaternion(rotation: Rotation) -> Any:
    return np.roll(rotation.as_quat(), 1)
