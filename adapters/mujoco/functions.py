"""MuJoCo's C functions, as `mjlib` of mujoco_py 0.5 and `functions` of 1.50 offered them."""

import ctypes
import functools
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from .engine import clamp_controls, fill_in_contact_forces, forward, mujoco
from .viewers import Handle

# Memory is now freed with its Python object, and the viewers keep their own GL state.
_WITHOUT_EFFECT = (
    "mj_activate",
    "mj_deactivate",
    "mj_deleteData",
    "mj_deleteModel",
    "mjr_defaultContext",
    "mjr_defaultOption",
    "mjr_freeContext",
    "mjr_makeContext",
    "mjv_defaultCamera",
    "mjv_defaultOption",
    "mjv_freeObjects",
    "mjv_makeLights",
    "mjv_makeObjects",
    "mjv_setCamera",
    "mjv_updateCameraPose",
)


class Functions:
    """Hands each call to today's function of that name, with its arguments unwrapped."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if not name.startswith("mj"):
            raise AttributeError(name)
        if name in _WITHOUT_EFFECT:
            return lambda *arguments: None
        return functools.partial(_call, getattr(mujoco, name))

    def mj_forward(self, model: Any, data: Any) -> None:
        for stage in clamp_controls, forward, fill_in_contact_forces:
            _call(stage, model, data)

    def mj_step(self, model: Any, data: Any) -> None:
        for stage in clamp_controls, mujoco.mj_step, fill_in_contact_forces:
            _call(stage, model, data)

    def mj_fullM(self, model: Any, out: Any, sparse: Any) -> None:
        size = _unwrapped(model).nv
        _call(mujoco.mj_fullM, model, _shaped(out, size, size), np.ravel(_unwrapped(sparse)))

    def mj_jacBody(self, model: Any, data: Any, *rest: Any) -> None:
        _jacobian(mujoco.mj_jacBody, model, data, *rest)

    def mj_jacBodyCom(self, model: Any, data: Any, *rest: Any) -> None:
        _jacobian(mujoco.mj_jacBodyCom, model, data, *rest)

    def mj_jacGeom(self, model: Any, data: Any, *rest: Any) -> None:
        _jacobian(mujoco.mj_jacGeom, model, data, *rest)

    def mj_jacSite(self, model: Any, data: Any, *rest: Any) -> None:
        _jacobian(mujoco.mj_jacSite, model, data, *rest)

    def mj_jac(self, model: Any, data: Any, *rest: Any) -> None:
        _jacobian(mujoco.mj_jac, model, data, *rest)


class EarlyFunctions(Functions):
    """Adds the drawing calls with which rllab's gather tasks put other models into a picture."""

    def mj_sensor(self, model: Any, data: Any) -> None:
        for stage in mujoco.mj_sensorPos, mujoco.mj_sensorVel, mujoco.mj_sensorAcc:
            stage(model, data)

    def mj_energy(self, model: Any, data: Any) -> None:
        mujoco.mj_energyPos(model, data)
        mujoco.mj_energyVel(model, data)

    def mj_name2id(self, model: Any, kind: int, name: str | bytes) -> int:
        return int(mujoco.mj_name2id(model, _todays_kind(kind), os.fsdecode(name)))

    def mj_objectVelocity(self, model: Any, data: Any, kind: int, *rest: Any) -> None:
        _call(mujoco.mj_objectVelocity, model, data, _todays_kind(kind), *rest)

    def mjv_makeGeoms(self, model: Any, data: Any, objects: Any, *options: Any) -> None:
        fields = (model.geom_type, model.geom_size, model.geom_rgba, data.geom_xpos, data.geom_xmat)
        objects._obj.shapes = [
            {"type": kind, "size": _drawn_size(kind, size), "rgba": rgba, "pos": pos, "mat": mat}
            for kind, size, rgba, pos, mat in zip(*map(np.array, fields), strict=True)
        ]

    def mjr_render(self, _: int, rect: Any, objects: Any, ropt: Any, pose: Any, con: Any) -> None:
        if con._obj.viewer is not None:
            con._obj.viewer.draw(objects._obj.shapes)


def append_objects(cur: Handle, extra: Handle) -> None:
    cur.shapes = [*cur.shapes, *extra.shapes]


def _drawn_size(kind: int, size: Any) -> Any:
    """A model gives a round geom's radius once, and a scene gives it along each axis."""
    kinds = mujoco.mjtGeom
    if kind == kinds.mjGEOM_SPHERE:
        return size[[0, 0, 0]]
    return size[[0, 0, 1]] if kind in (kinds.mjGEOM_CAPSULE, kinds.mjGEOM_CYLINDER) else size


def _todays_kind(kind: int) -> int:
    """mjOBJ_XBODY has since been put in after mjOBJ_BODY."""
    return kind if kind <= 1 else kind + 1


def _call(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*map(_unwrapped, arguments))


def _unwrapped(argument: Any) -> Any:
    if isinstance(argument, ctypes._Pointer) and hasattr(argument, "_arr"):
        return argument._arr  # From array.ctypes.data_as(), which keeps the array.
    return getattr(argument, "ptr", argument)


def _shaped(out: Any, *shape: int) -> Any:
    return None if out is None else _unwrapped(out).reshape(shape)


def _jacobian(function: Any, model: Any, data: Any, position: Any, turn: Any, *rest: Any) -> None:
    _call(function, model, data, _shaped(position, 3, -1), _shaped(turn, 3, -1), *rest)
