"""The viewers of both eras. All draw off screen, and a window only shows the finished picture."""

import ctypes
import dataclasses
import threading
from typing import Any

import numpy as np

from gymport.common.errors import UsageError
from gymport.common.notices import notice
from gymport.envs.window import Window

from .canvas import FIXED, FREE, TRACKING, Camera, Canvas
from .engine import mujoco

SIZE = 500


class Handle(ctypes.Structure):
    """Stands for one of MuJoCo 1.31's drawing structures, which old code passes with byref()."""

    shapes: Any = ()  # In a list of objects: the model and the geoms of each part.
    viewer: Any = None  # In a context: who draws with it.


class Rect(ctypes.Structure):
    _fields_ = [(name, ctypes.c_int) for name in ("left", "bottom", "width", "height")]


class EarlyCamera(Handle):
    def __init__(self) -> None:
        vars(self).update(vars(Camera()))


class _Viewer:
    def __init__(self) -> None:
        self._canvas: Canvas | None = None
        self._window: Window | None = Window("MuJoCo", 60)
        self._options = mujoco.MjvOption()

    def _canvas_for(self, model: Any, width: int, height: int) -> Canvas:
        canvas = self._canvas
        if canvas is None or canvas.model is not model or canvas.size != (width, height):
            self._release()
            canvas = self._canvas = Canvas(model, width, height)
        return canvas

    def _show(self) -> None:
        """Old code goes through its window for every picture, so having none is no error."""
        if self._window is not None and (canvas := self._canvas) is not None:
            self._window.show_if_possible(lambda: canvas.read()[::-1])

    def _release(self) -> None:
        if self._canvas is not None:
            self._canvas.close()
        self._canvas = None

    def finish(self) -> None:
        self._release()
        if self._window is not None:
            self._window.close()


class EarlyViewer(_Viewer):
    """`MjViewer` of mujoco_py 0.5 and of rllab."""

    def __init__(
        self,
        visible: bool = True,
        init_width: int = SIZE,
        init_height: int = SIZE,
        go_fast: bool = False,
    ) -> None:
        _Viewer.__init__(self)
        self.visible, self.go_fast = visible, go_fast
        self.init_width, self.init_height = init_width, init_height
        self._window = Window("MuJoCo", 0 if go_fast else 60) if visible else None
        self.cam: Any = EarlyCamera()
        self.objects, self.vopt, self.ropt, self.con = Handle(), Handle(), Handle(), Handle()
        self.con.viewer = self
        self.model: Any = None
        self.data: Any = None
        self.window: Any = None
        self.running = False
        self.gui_lock = threading.Lock()

    def start(self) -> None:
        self.running, self.window = True, self

    def set_model(self, model: Any) -> None:
        self.model, self.data = model, model and model.data
        if model:
            self.autoscale()

    def autoscale(self) -> None:
        self.cam.lookat[:] = self.model.stat.center
        self.cam.distance = self.model.stat.extent / 2
        self.cam.camid, self.cam.trackbodyid = -1, 1

    def get_dimensions(self) -> tuple[int, int]:
        return self.init_width, self.init_height

    def get_rect(self) -> Rect:
        return Rect(0, 0, *self.get_dimensions())

    def render(self) -> None:
        self.draw([])

    def draw(self, markers: list[dict[str, Any]]) -> None:
        if self.model:
            cam = self.cam
            kind = FIXED if cam.camid >= 0 else TRACKING if cam.trackbodyid >= 0 else FREE
            view = (cam.lookat, cam.distance, cam.azimuth, cam.elevation)
            camera = Camera(*view, type=kind, trackbodyid=cam.trackbodyid, fixedcamid=cam.camid)
            canvas = self._canvas_for(self.model.ptr, *self.get_dimensions())
            canvas.draw(self.data.ptr, camera, self._options, markers)

    def get_image(self) -> tuple[bytes, int, int]:
        """The RGB bytes from the bottom row up, the width and the height."""
        return self.read().tobytes(), *self.get_dimensions()

    def read(self, depth: bool = False) -> Any:
        if self._canvas is None:
            self.render()
        if self._canvas is None:
            raise UsageError("The viewer has no model to draw. Call set_model() first.")
        return self._canvas.read(depth)

    def loop_once(self) -> None:
        self.render()
        self._show()

    def should_stop(self) -> bool:
        return self._window is not None and self._window.closed_by_user()

    def finish(self) -> None:
        super().finish()
        self.running = False


class MjRenderContext(_Viewer):
    """What the viewers of mujoco_py 1.50 and later share."""

    def __init__(self, sim: Any, offscreen: bool = True, device_id: int = -1, **_: Any) -> None:
        _Viewer.__init__(self)
        self.sim, self.offscreen, self.vopt = sim, offscreen, self._options
        self._markers: list[dict[str, Any]] = []
        sim.forward()
        sim.add_render_context(self)
        centre = np.median(sim.data.geom_xpos, axis=0) if sim.model.ngeom else np.zeros(3)
        self.cam: Any = Camera(centre, sim.model.stat.extent)

    def update_sim(self, new_sim: Any) -> None:
        self.sim = new_sim
        new_sim.add_render_context(self)

    def add_marker(self, **marker_params: Any) -> None:
        self._markers.append(marker_params)

    def add_overlay(self, gridpos: int, text1: str, text2: str) -> None:
        notice("MuJoCo's viewer shows no overlay text here.")

    def render(
        self, width: int | None = None, height: int | None = None, camera_id: int | None = None
    ) -> None:
        if camera_id is not None:
            self.cam.type, self.cam.fixedcamid = (FREE if camera_id == -1 else FIXED), camera_id
        if self.sim.render_callback is not None:
            self.sim.render_callback(self.sim, self)
        self._drawn_with = dataclasses.replace(self.cam), list(self._markers)
        self._draw(width or SIZE, height or SIZE)

    def _draw(self, width: int, height: int) -> Canvas:
        camera, markers = getattr(self, "_drawn_with", (self.cam, self._markers))
        canvas = self._canvas_for(self.sim.model.ptr, width, height)
        canvas.draw(self.sim.data.ptr, camera, self.vopt, markers)
        return canvas

    def read_pixels(self, width: int | None, height: int | None, depth: bool = True) -> Any:
        size, canvas = (width or SIZE, height or SIZE), self._canvas
        return (canvas if canvas and canvas.size == size else self._draw(*size)).read(depth)


class MjRenderContextOffscreen(MjRenderContext):
    def __init__(self, sim: Any, device_id: int = -1, **_: Any) -> None:
        super().__init__(sim, offscreen=True)


class MjViewer(EarlyViewer, MjRenderContext):
    """`MjViewer(sim)` is the viewer of mujoco_py 1.50, and `MjViewer()` that of 0.5."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        sim = kwargs.get("sim", args[0] if args else None)
        self._is_early = not hasattr(sim, "model")
        if self._is_early:
            EarlyViewer.__init__(self, *args, **kwargs)
        else:
            MjRenderContext.__init__(self, sim, offscreen=False)

    def render(self, *args: Any, **kwargs: Any) -> None:
        if self._is_early:
            EarlyViewer.render(self)
        else:
            MjRenderContext.render(self, *args, **kwargs)
            self._show()
            self._markers.clear()
