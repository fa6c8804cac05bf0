"""Draws a model off screen, with whichever GL library the machine has."""

import ctypes.util
import functools
import importlib
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gymport.common.errors import UsageError

from .engine import mujoco

FREE, TRACKING, FIXED = range(3)
_MAX_GEOMS = 10_000
_ADVICE = (
    "MuJoCo needs a GL library to draw. Without a screen, install OSMesa, on Debian or Ubuntu "
    "with: apt-get install libosmesa6. With a GPU, set MUJOCO_GL=egl."
)


@dataclass
class Camera:
    """The fields of both eras. `camid` is the early name of a fixed camera's id."""

    lookat: Any = field(default_factory=lambda: np.zeros(3))
    distance: float = 2.0
    azimuth: float = 90.0
    elevation: float = -45.0
    type: int = FREE
    trackbodyid: int = -1
    fixedcamid: int = -1
    camid: int = -1
    pose: Any = field(default_factory=ctypes.c_int)  # Early code only passes it by reference.


def backend() -> str | None:
    """The GL library that will draw, or None if there is none."""
    chosen = os.environ.get("MUJOCO_GL", "").lower()
    if chosen in ("glfw", "egl", "osmesa", "cgl"):
        return chosen
    if sys.platform != "linux":
        return "cgl" if sys.platform == "darwin" else "glfw"
    if os.environ.get("DISPLAY"):
        return "glfw"
    return _library_without_screen()


@functools.cache
def _library_without_screen() -> str | None:
    return next((x.lower() for x in ("OSMesa", "EGL") if ctypes.util.find_library(x)), None)


class Canvas:
    """A GL context of one size, for one `mujoco.MjModel`."""

    def __init__(self, model: Any, width: int, height: int) -> None:
        self.model, self.size = model, (int(width), int(height))
        self._context = self._gl = None
        if (library := backend()) is None:
            raise UsageError(_ADVICE)
        buffer = model.vis.global_
        buffer.offwidth, buffer.offheight = width, height
        try:
            home = f"{__package__}.osmesa" if library == "osmesa" else f"mujoco.{library}"
            self._gl = importlib.import_module(home).GLContext(*self.size)
            self._gl.make_current()
            self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_100)
        except Exception as error:  # Each library fails in a way of its own.
            raise UsageError(f"{_ADVICE} ({library} failed with {error!r}.)") from error
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        self._scene = mujoco.MjvScene(model, _MAX_GEOMS)
        self._area = mujoco.MjrRect(0, 0, width, height)

    def draw(
        self, data: Any, camera: Camera, options: Any, markers: Iterable[dict[str, Any]] = ()
    ) -> None:
        everything = mujoco.mjtCatBit.mjCAT_ALL
        view = mujoco.MjvCamera()
        for name in vars(camera).keys() & dir(view):
            setattr(view, name, getattr(camera, name))
        mujoco.mjv_updateScene(self.model, data, options, None, view, everything, self._scene)
        for marker in markers:
            self._add(marker)
        self._make_current()
        mujoco.mjr_render(self._area, self._scene, self._context)

    def _add(self, marker: dict[str, Any]) -> None:
        geom = self._scene.geoms[self._scene.ngeom]
        self._scene.ngeom += 1
        box = mujoco.mjtGeom.mjGEOM_BOX
        mujoco.mjv_initGeom(geom, box, np.full(3, 0.1), np.zeros(3), np.eye(3).ravel(), np.ones(4))
        for name, value in marker.items():
            shape = np.shape(getattr(geom, name))
            setattr(geom, name, np.reshape(value, shape) if shape else value)

    def read(self, depth: bool = False) -> Any:
        """The picture from the bottom row up, and with `depth` also the depth buffer."""
        width, height = self.size
        colours = np.empty((height, width, 3), np.uint8)
        depths = np.empty((height, width), np.float32) if depth else None
        self._make_current()
        mujoco.mjr_readPixels(colours, depths, self._area, self._context)
        return (colours, depths) if depth else colours

    def _make_current(self) -> None:
        """Called at the last moment, since collecting another canvas changes the context."""
        assert self._gl is not None
        self._gl.make_current()

    def close(self) -> None:
        if self._context is not None and self._gl is not None:
            self._gl.make_current()  # Or another canvas would lose its textures.
            self._context.free()
            self._gl.free()
        self._context = self._gl = None

    def __del__(self) -> None:
        if not sys.is_finalizing():
            self.close()
