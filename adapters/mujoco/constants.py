"""MuJoCo's constants under the names of mujoco_py 1.50, where mjGEOM_BOX was `GEOM_BOX`."""

from typing import Any

from .engine import mujoco


def __getattr__(name: str) -> Any:
    if name.isupper():
        enums = [kind for key, kind in vars(mujoco).items() if key.startswith("mjt")]
        for holder in mujoco, *enums:
            if (value := getattr(holder, f"mj{name}", None)) is not None:
                return getattr(value, "value", value)
    raise AttributeError(f"MuJoCo has no constant {name}.")
