"""Compiles an old model so that it moves as it did in MuJoCo 1.31 to 2.1."""

import copy
import multiprocessing
import os
import traceback
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from ..hook import settings
from . import model_files
from .engine import mujoco, release
from .frames import make_local
from .model_files import ModelError, take_setting


def compile_file(path: str | bytes | os.PathLike[str]) -> Any:
    name = os.fsdecode(path)
    return compile_tree(model_files.read(Path(name)), name)


def compile_tree(root: Element, source: str) -> Any:
    """A `mujoco.MjModel`. `source` names the model in errors."""
    if release() < (3, 3):
        raise ModelError(f"Old models need mujoco 3.3.7 or later, not {mujoco.__version__}.")
    try:
        model = _converted(copy.deepcopy(root)).compile()
    except ValueError as error:
        cause = " ".join(str(error).split()).partition(", line ")[0]
        raise ModelError(f"Cannot convert the model {source}. {cause}") from error
    _announce()
    return model


def margin_scale() -> float:
    """From 3.5 the margins of two geoms add up. Before, the larger one counted."""
    return 0.5 if release() >= (3, 5) else 1.0


def _converted(root: Element) -> Any:
    model_files.respell(root)
    is_global = take_setting(root, "compiler", "coordinate", "local") == "global"
    total_mass = float(take_setting(root, "compiler", "settotalmass", "-1"))
    collision = take_setting(root, "option", "collision", "all")
    if collision == "dynamic":
        for contact in root.findall("contact"):
            contact[:] = [child for child in contact if child.tag != "pair"]
    text = ElementTree.tostring(root, encoding="unicode")
    spec = mujoco.MjSpec.from_string(text)
    _weigh(spec, mujoco.MjSpec.from_string(text), total_mass)
    if is_global:
        make_local(spec, placed=["pos" in body.attrib for body in root.iter("body")])
    if model_files.settings(root, "compiler").get("autolimits") != "true":
        _limit_only_where_told(spec)
    for geom in spec.geoms:
        geom.margin *= margin_scale()
        geom.gap *= margin_scale()
        if collision == "predefined":
            geom.contype = geom.conaffinity = 0
    # Collision stages that came later. The midphase also misses geoms that a program has resized.
    for stage in "MIDPHASE", "NATIVECCD", "MULTICCD":
        spec.option.disableflags |= int(getattr(mujoco.mjtDisableBit, f"mjDSBL_{stage}", 0))
    return spec


def _weigh(spec: Any, twin: Any, total_mass: float) -> None:
    """Give each body its old inertia, in which a capsule was a cylinder longer by one radius."""
    for geom in twin.geoms:
        if geom.type == mujoco.mjtGeom.mjGEOM_CAPSULE and not geom.meshname:
            _make_cylinder(geom)
    twin.compiler.fusestatic = False
    weighed = twin.compile()
    scale = total_mass / weighed.body_mass.sum() if total_mass > 0 else 1.0
    spec.compiler.inertiafromgeom = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_FALSE
    for body, other in zip(spec.bodies[1:], twin.bodies[1:], strict=True):
        result = weighed.body(other.id)
        body.mass, body.inertia = scale * result.mass[0], scale * result.inertia
        body.ipos, body.iquat = result.ipos, result.iquat
        body.ialt.type = mujoco.mjtOrientation.mjORIENTATION_QUAT
        body.fullinertia[0] = np.nan  # MuJoCo's mark for "not given".
        body.explicitinertial = True


def _make_cylinder(capsule: Any) -> None:
    cap = capsule.size[0] / 2
    capsule.type = mujoco.mjtGeom.mjGEOM_CYLINDER
    start, end = np.array(capsule.fromto).reshape(2, 3)
    if np.isnan(start[0]):
        capsule.size[1] += cap
    elif length := np.linalg.norm(end - start):
        extension = cap * (end - start) / length
        capsule.fromto = [*(start - extension), *(end + extension)]


def _limit_only_where_told(spec: Any) -> None:
    """Today a range implies a limit. It used to need `limited="true"`."""
    limited = mujoco.mjtLimited
    flags = [(one, "limited") for one in (*spec.joints, *spec.tendons)]
    flags += [(one, flag) for one in spec.actuators for flag in ("ctrllimited", "forcelimited")]
    for element, flag in flags:
        if getattr(element, flag) == limited.mjLIMITED_AUTO:
            setattr(element, flag, limited.mjLIMITED_FALSE)


def _another_process_announces() -> bool:
    """Of several workers the first is enough, and none if their parent sent them the env."""
    if multiprocessing.parent_process() is None:
        return False
    is_sent = any(frame.f_code.co_name == "__setstate__" for frame, _ in traceback.walk_stack(None))
    number = multiprocessing.current_process().name.rpartition("-")[2]
    return is_sent or (number.isdigit() and number != "1")


def _announce() -> None:
    if _another_process_announces():
        return
    text = (
        f"MuJoCo {mujoco.__version__} stands in for the one that this env was written for, with "
        "that era's masses and contacts. Single steps agree closely, but long episodes drift apart."
    )
    if release() >= (3, 5):
        text += ' For the closest match, run: pip install "mujoco<3.5"'
    settings.announce("mujoco", text)
