"""The model and data of mujoco_py 1.50 and later, whose fields are flat, writable views."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from . import model_files
from .compiling import compile_tree
from .engine import POSITIONS, VELOCITIES, mujoco, names_in

_RENAMED = {
    "body_xmat": "xmat",
    "body_xipos": "xipos",
    "body_ximat": "ximat",
    "body_xpos": "xpos",
    "body_xquat": "xquat",
    "camera_xmat": "cam_xmat",
    "camera_xpos": "cam_xpos",
    "joint_xanchor": "xanchor",
    "joint_xaxis": "xaxis",
    "qacc_unc": "qacc_smooth",
    "qfrc_unc": "qfrc_smooth",
}
_JACOBIANS = {"body": "mj_jacBody", "geom": "mj_jacGeom", "site": "mj_jacSite"}
_MOTIONS = ("jacp", "jacr", "xvelp", "xvelr")


class _Views:
    """One of MuJoCo's structures, which is `ptr`."""

    ptr: Any

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "ptr":
            raise AttributeError(name)
        value = getattr(self.ptr, _RENAMED.get(name, name))
        if isinstance(value, np.ndarray) and not name.startswith("efc_"):
            # It stays where it is, unlike the constraints' arrays. An empty one was None.
            value = vars(self)[name] = value if len(value) else None
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.ptr, _RENAMED.get(name, name), value)


class PyMjModel(_Views):
    def __init__(self, model: Any, xml: str | None = None) -> None:
        own = vars(self)
        own.update(ptr=model, _xml=xml, eq_active=model.eq_active0)
        if (model.eq_type == int(mujoco.mjtEq.mjEQ_WELD)).all():
            own["eq_data"] = model.eq_data[:, 3:10]  # A weld now has an anchor before its pose.
        for kind, names in names_in(model).items():
            ids = {name: index for index, name in enumerate(names) if name}
            own[f"{kind}_names"] = tuple(ids)
            own[f"_{kind}_name2id"] = ids
            own[f"_{kind}_id2name"] = by_id = {i: name or None for i, name in enumerate(names)}
            own[f"{kind}_name2id"] = partial(_look_up, kind, ids)
            own[f"{kind}_id2name"] = partial(_look_up, kind, by_id)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.ptr, self._xml)

    def get_xml(self) -> str:
        """The model's source, without the changes that were made to its fields since."""
        if self._xml is None:
            raise ValueError("This model was not loaded from XML.")
        return str(self._xml)

    def get_mjb(self) -> bytes:
        buffer = np.empty(mujoco.mj_sizeModel(self.ptr), np.uint8)
        mujoco.mj_saveModel(self.ptr, None, buffer)
        return buffer.tobytes()

    def get_joint_qpos_addr(self, name: str) -> int | tuple[int, int]:
        return self._address(name, self.jnt_qposadr, POSITIONS)

    def get_joint_qvel_addr(self, name: str) -> int | tuple[int, int]:
        return self._address(name, self.jnt_dofadr, VELOCITIES)

    def _address(self, name: str, starts: Any, sizes: tuple[int, ...]) -> int | tuple[int, int]:
        joint = self.joint_name2id(name)
        start, size = starts[joint], sizes[self.jnt_type[joint]]
        return start if size == 1 else (start, start + size)


class PyMjData(_Views):
    """Besides its fields it has `get_body_xpos(name)`, `get_site_xvelp(name)` and their kin."""

    def __init__(self, model: PyMjModel, data: Any = None) -> None:
        vars(self).update(ptr=mujoco.MjData(model.ptr) if data is None else data, _model=model)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._model, self.ptr)

    def __getattr__(self, name: str) -> Any:
        kind, _, field = name.removeprefix("get_").partition("_")
        if kind in _JACOBIANS and field in _MOTIONS:
            if name.startswith("get_"):
                return partial(self._named_motion, kind, field)
            count = getattr(self._model, f"n{kind}")
            return np.array([self._motion(kind, field, index) for index in range(count)])
        if name.startswith("get_") and hasattr(self._model, f"{kind}_name2id"):
            rows, id_of = getattr(self, f"{kind}_{field}"), getattr(self._model, f"{kind}_name2id")
            vars(self)[name] = getter = _row_getter(rows, id_of, field.endswith("mat"))
            return getter
        return super().__getattr__(name)

    @property
    def active_contacts_efc_pos(self) -> Any:
        return self.efc_pos[self.ne :]

    def get_sensor(self, name: str) -> Any:
        return self.sensordata[self._model.sensor_name2id(name)]

    def get_joint_qpos(self, name: str) -> Any:
        return self.qpos[_place(self._model.get_joint_qpos_addr(name))]

    def set_joint_qpos(self, name: str, value: Any) -> None:
        _store(self.qpos, self._model.get_joint_qpos_addr(name), value)

    def get_joint_qvel(self, name: str) -> Any:
        return self.qvel[_place(self._model.get_joint_qvel_addr(name))]

    def set_joint_qvel(self, name: str, value: Any) -> None:
        _store(self.qvel, self._model.get_joint_qvel_addr(name), value)

    def get_mocap_pos(self, name: str) -> Any:
        return self.mocap_pos[self._mocap_id(name)]

    def set_mocap_pos(self, name: str, value: Any) -> None:
        self.mocap_pos[self._mocap_id(name)] = value

    def get_mocap_quat(self, name: str) -> Any:
        return self.mocap_quat[self._mocap_id(name)]

    def set_mocap_quat(self, name: str, value: Any) -> None:
        self.mocap_quat[self._mocap_id(name)] = value

    def _mocap_id(self, name: str) -> Any:
        return self._model.body_mocapid[self._model.body_name2id(name)]

    def _named_motion(self, kind: str, field: str, name: str, out: Any = None) -> Any:
        result = self._motion(kind, field, getattr(self._model, f"{kind}_name2id")(name))
        if out is None:
            return result
        out[:] = result
        return out

    def _motion(self, kind: str, field: str, index: int) -> Any:
        """An element's flat Jacobian or its velocity, of position or of rotation."""
        position, rotation = np.zeros((2, 3, self._model.nv))
        getattr(mujoco, _JACOBIANS[kind])(self._model.ptr, self.ptr, position, rotation, index)
        jacobian = position if field.endswith("p") else rotation
        return jacobian.ravel() if field.startswith("jac") else jacobian @ self.qvel


def load_model_from_path(path: str | os.PathLike[str]) -> PyMjModel:
    if Path(path).suffix == ".mjb":
        return load_model_from_mjb(Path(path).read_bytes())
    return load_tree(model_files.read(Path(path)), str(path))


def load_model_from_xml(xml_str: str) -> PyMjModel:
    source = "that was given as text"
    return load_tree(model_files.parse(xml_str.encode(), Path.cwd(), source), source)


def load_model_from_mjb(mjb_bytes: bytes) -> PyMjModel:
    try:
        return PyMjModel(mujoco.MjModel.from_binary_path("model.mjb", {"model.mjb": mjb_bytes}))
    except ValueError as error:
        raise model_files.ModelError(
            "A binary model opens only in the MuJoCo release that wrote it. Load its XML file."
        ) from error


def load_tree(root: ElementTree.Element, source: str) -> PyMjModel:
    return PyMjModel(compile_tree(root, source), ElementTree.tostring(root, encoding="unicode"))


def _look_up(kind: str, table: dict[Any, Any], key: Any) -> Any:
    if key not in table:
        raise ValueError(f"The model has no {kind} {key!r}. It has: {list(table)}.")
    return table[key]


def _row_getter(rows: Any, id_of: Callable[[str], int], is_matrix: bool) -> Callable[[str], Any]:
    rows = rows.reshape(-1, 3, 3) if is_matrix else rows
    return lambda name: rows[id_of(name)]


def _place(address: int | tuple[int, int]) -> int | slice:
    return slice(*address) if isinstance(address, tuple) else address


def _store(vector: Any, address: int | tuple[int, int], value: Any) -> None:
    vector[_place(address) if isinstance(address, tuple) else slice(address, address + 1)] = value
