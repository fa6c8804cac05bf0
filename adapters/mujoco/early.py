"""The model of mujoco_py 0.5 and of rllab. It owns its data, and gives read-only 2-D copies."""

import copy
import os
from typing import Any

import numpy as np

from .compiling import compile_file, margin_scale
from .engine import POSITIONS, clamp_controls, forward, mujoco, names_in

_RENAMED = {
    "com_subtree": "subtree_com",
    "mpr_iterations": "ccd_iterations",
    "mpr_tolerance": "ccd_tolerance",
    "qacc_unc": "qacc_smooth",
    "qfrc_unc": "qfrc_smooth",
}
# These have gained columns since.
_THREE_WIDE = ("_solimp", "_gainprm", "_biasprm", "_dynprm")


class Fields:
    """One of MuJoCo's structures, which is `ptr`."""

    ptr: Any

    def __init__(self, structure: Any) -> None:
        vars(self).update(ptr=structure, obj=structure, _wrapped=structure, _views={})

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "ptr":
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        value = self._live(name)
        if isinstance(value, np.ndarray):
            value = value.copy()
            value.setflags(write=False)
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._views and not hasattr(self.ptr, _RENAMED.get(name, name)):
            super().__setattr__(name, value)
        elif isinstance(field := self._live(name), np.ndarray):
            # The old binding copied as many numbers as the field holds, whatever their shape.
            numbers = np.asarray(value).ravel()
            if numbers.size < field.size:
                raise ValueError(f"{name} takes {field.size} numbers, not {numbers.size}.")
            field.flat[:] = numbers
        else:
            setattr(self.ptr, _RENAMED.get(name, name), value)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_views": {}}

    def _live(self, name: str) -> Any:
        return getattr(self.ptr, _RENAMED.get(name, name))


class _Columns(Fields):
    """A structure whose vectors are columns."""

    def _live(self, name: str) -> Any:
        value = self._views.get(name)
        if value is None:
            value = super()._live(name)
            if isinstance(value, np.ndarray):
                value = value[:, None] if value.ndim == 1 else value
                value = value[:, :3] if name.endswith(_THREE_WIDE) else value
                if not name.startswith("efc_"):  # These move as constraints come and go.
                    self._views[name] = value
        return value


def _quick(name: str) -> property:
    """Reads a field without the slow detour through `__getattr__`."""

    def read(fields: _Columns) -> Any:
        views = fields._views
        value = (views[name] if name in views else fields._live(name)).copy()
        value.setflags(False)
        return value

    return property(read)


class MjData(_Columns):
    # Envs read these several times in each step.
    qpos, qvel, xmat, com_subtree = map(_quick, ("qpos", "qvel", "xmat", "com_subtree"))
    _cfrc_ext = _quick("cfrc_ext")

    def __init__(self, model: Any) -> None:
        super().__init__(mujoco.MjData(model))
        vars(self)["_model"] = model

    @property
    def cfrc_ext(self) -> Any:
        mujoco.mj_rnePostConstraint(self._model, self.ptr)  # Today's step leaves this out.
        return self._cfrc_ext

    @property
    def contact(self) -> list[Fields]:
        return [Fields(copy.copy(one)) for one in self.ptr.contact]

    def __getattr__(self, name: str) -> Any:
        if name in ("cfrc_int", "cacc"):
            mujoco.mj_rnePostConstraint(self._model, self.ptr)
        return _Columns.__getattr__(self, name)


class MjModel(_Columns):
    """mujoco_py's model, whose lists of names hold bytes."""

    _clamped = b""

    def __init__(self, xml_path: str | bytes | os.PathLike[str]) -> None:
        self._adopt(compile_file(xml_path))

    @classmethod
    def around(cls, model: Any) -> "MjModel":
        """The old interface to a model that is compiled already."""
        made = cls.__new__(cls)
        made._adopt(model)
        return made

    def _adopt(self, model: Any) -> None:
        super().__init__(model)
        for kind, names in names_in(model).items():
            vars(self)[f"{kind}_names"] = [self._spelt(name) for name in names]
        vars(self).update(data=MjData(model), opt=Fields(model.opt), stat=Fields(model.stat))
        vars(self)["_data"] = self.data.ptr
        self.forward()

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "opt": None, "stat": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, opt=Fields(state["ptr"].opt), stat=Fields(state["ptr"].stat))

    @staticmethod
    def _spelt(name: str) -> str | bytes:
        return name.encode()

    def __getattr__(self, name: str) -> Any:
        if name == "geom_margin":
            return super().__getattr__(name) / margin_scale()
        return super().__getattr__("eq_active0" if name == "eq_active" else name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "eq_active":
            self.eq_active0 = self.data.eq_active = value
        elif name == "geom_margin":
            super().__setattr__(name, np.multiply(value, margin_scale()))
        else:
            super().__setattr__(name, value)

    def step(self) -> None:
        self._clamp()
        mujoco.mj_step(self.ptr, self._data)

    def forward(self) -> None:
        self._clamp()
        forward(self.ptr, self._data)
        mujoco.mj_energyPos(self.ptr, self._data)
        mujoco.mj_energyVel(self.ptr, self._data)
        vars(self)["_body_comvels"] = None

    def _clamp(self) -> None:
        if self._data.ctrl.tobytes() != self._clamped:
            vars(self)["_clamped"] = clamp_controls(self.ptr, self._data)

    @property
    def body_comvels(self) -> Any:
        """The velocity of each subtree's centre of mass. It is kept until the next forward()."""
        if self._body_comvels is None:
            vars(self)["_body_comvels"] = self._compute_subtree()
        return self._body_comvels

    def _compute_subtree(self) -> Any:
        mujoco.mj_subtreeVel(self.ptr, self._data)
        return self._data.subtree_linvel.copy()

    def joint_adr(self, joint_name: str | bytes) -> tuple[int, int, int]:
        """Where a joint starts in qpos and in qvel, and its size in qpos."""
        joint = self.ptr.joint(os.fsdecode(joint_name))
        return joint.qposadr[0], joint.dofadr[0], POSITIONS[joint.type[0]]


class RllabModel(MjModel):
    """rllab's model, whose lists of names hold text."""

    @staticmethod
    def _spelt(name: str) -> str | bytes:
        return name


def register_license(file_path: Any) -> int:
    """MuJoCo needs no licence key any more."""
    return 1
