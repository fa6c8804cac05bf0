"""`MjSim`, the simulation of mujoco_py 1.50 and later."""

import contextlib
import copy
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple

import numpy as np

from .engine import clamp_controls, fill_in_contact_forces, forward, mujoco
from .later import PyMjData, PyMjModel
from .viewers import MjRenderContextOffscreen, MjViewer

_ignoring: list[bool] = []


class MujocoException(Exception):
    """MuJoCo has warned, most often that the simulation is unstable."""


@contextlib.contextmanager
def ignore_mujoco_warnings() -> Iterator[None]:
    _ignoring.append(True)
    try:
        yield
    finally:
        _ignoring.pop()


class MjSimState(NamedTuple):
    time: float
    qpos: Any
    qvel: Any
    act: Any
    udd_state: dict[str, Any]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MjSimState) and np.array_equal(self.flatten(), other.flatten())

    def __ne__(self, other: object) -> bool:
        return not self == other

    def flatten(self) -> Any:
        own = [np.ravel(self.udd_state[key]) for key in sorted(self.udd_state or {})]
        act = [] if self.act is None else self.act
        return np.concatenate([[self.time], self.qpos, self.qvel, act, *own])

    @staticmethod
    def from_flattened(array: Any, sim: "MjSim") -> "MjSimState":
        examples = dict(sorted(sim.udd_state.items()))
        sizes = [1, sim.model.nq, sim.model.nv, sim.model.na, *map(np.size, examples.values())]
        time, qpos, qvel, act, *own = np.split(np.asarray(array), np.cumsum(sizes))
        udd_state = {
            key: part.reshape(np.shape(example))[()]
            for (key, example), part in zip(examples.items(), own, strict=False)
        }
        return MjSimState(time[0], qpos, qvel, act if act.size else None, udd_state)


class MjSim:
    def __init__(
        self,
        model: PyMjModel,
        data: PyMjData | None = None,
        nsubsteps: int = 1,
        udd_callback: Callable[["MjSim"], dict[str, Any]] | None = None,
        render_callback: Callable[..., None] | None = None,
    ) -> None:
        self.model, self.data = model, data or PyMjData(model)
        self.nsubsteps = nsubsteps
        self.udd_callback, self.render_callback = udd_callback, render_callback
        self.udd_state: dict[str, Any] = {}
        self.extras: dict[str, Any] = {}
        self._start()
        self.step_udd()

    def _start(self) -> None:
        self.render_contexts: list[Any] = []
        self._render_context_offscreen: Any = None
        self._render_context_window: Any = None
        self._warnings = self.data.ptr.warning.number
        self._calm = bytes(self._warnings.nbytes)
        self._ctrl, self._clamped = self.data.ptr.ctrl, b""
        self._has_equalities = self.model.neq > 0

    def __getstate__(self) -> dict[str, Any]:
        kept = vars(self).items()
        return {k: v for k, v in kept if not k.startswith("_") and k != "render_contexts"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start()

    def reset(self) -> None:
        mujoco.mj_resetData(self.model.ptr, self.data.ptr)
        self.udd_state = {}
        self.step_udd()

    def forward(self) -> None:
        self._run(forward)

    def step(self, with_udd: bool = True) -> None:
        if with_udd and self.udd_callback is not None:
            self.step_udd()
        self._run(mujoco.mj_step, self.nsubsteps)

    def _run(self, stage: Callable[..., None], *arguments: Any) -> None:
        model, data = self.model.ptr, self.data.ptr
        if self._has_equalities:  # Programs switch them in the model, which today only seeds them.
            self.data.eq_active[:] = self.model.eq_active
        stage(model, data, *arguments)
        if self._ctrl.tobytes() != self._clamped:
            self._clamped = clamp_controls(model, data)
        fill_in_contact_forces(model, data)
        if self._warnings.tobytes() != self._calm:
            kind = int(self._warnings.argmax())
            self._warnings[:] = 0
            if not _ignoring:
                text = mujoco.mju_warningText(kind, data.warning[kind].lastinfo)
                raise MujocoException(f"MuJoCo warns: {text}")

    def step_udd(self) -> None:
        if self.udd_callback is not None:
            self.udd_state = self.udd_callback(self)

    def set_constants(self) -> None:
        mujoco.mj_setConst(self.model.ptr, self.data.ptr)

    def get_state(self) -> MjSimState:
        data = self.data
        act = data.act.copy() if self.model.na else None
        udd_state = copy.deepcopy(self.udd_state)
        return MjSimState(data.time, data.qpos.copy(), data.qvel.copy(), act, udd_state)

    def set_state(self, value: MjSimState) -> None:
        self.data.time = value.time
        self.data.qpos[:], self.data.qvel[:] = value.qpos, value.qvel
        if self.model.na:
            self.data.act[:] = value.act
        self.udd_state = copy.deepcopy(value.udd_state)

    def set_state_from_flattened(self, value: Any) -> None:
        self.set_state(MjSimState.from_flattened(value, self))

    def save(self, file: IO[Any], format: str = "xml", keep_inertials: bool = False) -> None:
        file.write(self.model.get_xml() if format == "xml" else self.model.get_mjb())

    def add_render_context(self, context: Any) -> None:
        self.render_contexts.append(context)
        if context.offscreen:
            self._render_context_offscreen = self._render_context_offscreen or context
        else:
            self._render_context_window = self._render_context_window or context

    def render(
        self,
        width: int | None = None,
        height: int | None = None,
        *,
        camera_name: str | None = None,
        depth: bool = False,
        mode: str = "offscreen",
        device_id: int = -1,
    ) -> Any:
        """The picture from the bottom row up, or in the "window" mode nothing."""
        if mode == "window":
            return (self._render_context_window or MjViewer(self)).render()
        context = self._render_context_offscreen or MjRenderContextOffscreen(self)
        camera_id = None if camera_name is None else self.model.camera_name2id(camera_name)
        context.render(width, height, camera_id)
        return context.read_pixels(width, height, depth)
