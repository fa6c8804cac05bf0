"""gym's `MujocoEnv`, for subclasses written against mujoco_py 0.5 or against 1.50 and later."""

import os
from typing import Any

import numpy as np

from gymport.common.errors import UsageError
from gymport.common.placeholders import Placeholder

from ....mujoco import early, later, viewers
from ....mujoco.compiling import compile_tree
from ....mujoco.engine import mujoco
from ....mujoco.sim import MjSim
from ... import changes
from ...drawing import old_metadata
from ...errors import UnsupportedMode
from ...release import had, since
from .. import builtin, spaces
from ..tasks.base import Stock
from . import assets, dialect

__all__ = ["DEFAULT_SIZE", "MujocoEnv", "convert_observation_to_space"]

#: The width and height of a picture.
DEFAULT_SIZE = viewers.SIZE
_MODES = ["human", "rgb_array", "depth_array"]


def convert_observation_to_space(observation: Any) -> Any:
    """The unbounded space of observations like this one."""
    if isinstance(observation, dict):
        return spaces.Dict([(k, convert_observation_to_space(v)) for k, v in observation.items()])
    example = np.asarray(observation)
    dtype = np.float32 if had(changes.MUJOCO_SPACE_FLOAT32) else example.dtype
    return spaces.Box(-np.inf, np.inf, example.shape, dtype)


class MujocoEnv(Stock):
    """A subclass has `reset_model`, and `step` or `_step`. The constructor takes one step.

    Private names that gym's class lacked start with `_mj_`, to keep clear of a subclass's own.
    """

    metadata = old_metadata({"render_modes": _MODES})
    viewer: Any = None
    model: Any
    _always_early = False

    def __init__(
        self,
        model_path: str | os.PathLike[str],
        frame_skip: int,
        observation_space: Any = None,
        render_mode: str | None = None,
        width: int = DEFAULT_SIZE,
        height: int = DEFAULT_SIZE,
        camera_id: int | None = None,
        camera_name: str | None = None,
        rgb_rendering_tracking: bool = True,
    ) -> None:
        self.frame_skip = frame_skip
        self._mj_load(model_path)
        self._viewers: dict[str, Any] = {}
        self._mj_picture = width, height, camera_id, camera_name
        self._mj_tracks = rgb_rendering_tracking
        self.metadata = old_metadata({"render_modes": _MODES, "render_fps": round(1 / self.dt)})
        self.init_qpos, self.init_qvel = self.data.qpos.flatten(), self.data.qvel.flatten()
        self._set_action_space()
        if observation_space is None:
            observation = self.step(np.zeros(self.model.nu))[0]
            self._set_observation_space(observation)
            self.obs_dim = getattr(observation, "size", None)
        else:
            self.observation_space = observation_space
        self.render_mode = render_mode
        self.seed()

    def _mj_load(self, model_path: str | os.PathLike[str]) -> None:
        path = assets.FOLDER / model_path  # An absolute path replaces the folder.
        if not path.is_file():
            raise FileNotFoundError(f"There is no model file {path}. Give its absolute path.")
        self.fullpath = str(path)
        is_early = self._always_early or dialect.is_early(type(self))
        tree = assets.read_model(path, is_early)
        if is_early:
            self.model = early.MjModel.around(compile_tree(tree, self.fullpath))
        else:
            self.model = later.load_tree(tree, self.fullpath)
            self.sim = MjSim(self.model)
        self.data = self._mj_data

    def _set_action_space(self) -> Any:
        low, high = self.model.actuator_ctrlrange.T
        is_wide = self._mj_is_early or had(changes.BOX_FLOAT64)
        self.action_space = spaces.Box(low, high, dtype=np.float64 if is_wide else np.float32)
        return self.action_space

    def _set_observation_space(self, observation: Any) -> Any:
        self.observation_space = convert_observation_to_space(observation)
        return self.observation_space

    # A program may put another model or sim in place, so these are looked up at each use.
    @property
    def _mj_is_early(self) -> bool:
        return isinstance(self.model, early.MjModel)

    @property
    def _mj_data(self) -> Any:
        return self.model.data if self._mj_is_early else self.sim.data

    @property
    def dt(self) -> float:
        return float(self.model.opt.timestep * self.frame_skip)

    def reset_model(self) -> Any:
        """Put the bodies in a first state, and return the observation."""
        raise NotImplementedError(f"{type(self).__name__} has no reset_model().")

    def viewer_setup(self) -> None:
        """Place `self.viewer.cam`."""

    def _begin(self, options: Any) -> Any:
        if self._mj_is_early:
            mujoco.mj_resetData(self.model.ptr, self.model.data.ptr)
        else:
            self.sim.reset()
        observation = self.reset_model()
        if self._mj_is_early and self.viewer is not None:
            self.viewer.autoscale()
            self.viewer_setup()
        self._show_if_human()
        return observation, {}

    def set_state(self, qpos: Any, qvel: Any) -> None:
        sizes = self.model.nq, self.model.nv
        if (np.size(qpos), np.size(qvel)) != sizes:
            raise ValueError(f"qpos and qvel take {sizes[0]} and {sizes[1]} numbers.")
        data = self._mj_data.ptr
        data.qpos[:], data.qvel[:] = np.ravel(qpos), np.ravel(qvel)
        (self.model if self._mj_is_early else self.sim).forward()

    def do_simulation(self, ctrl: Any, n_frames: int) -> None:
        if self._mj_is_early:
            self.model.data.ctrl, step = ctrl, self.model.step
        else:
            self.sim.data.ctrl[:], step = ctrl, self.sim.step
        for _ in range(n_frames):
            step()

    def state_vector(self) -> Any:
        data = self._mj_data.ptr
        return np.concatenate([data.qpos, data.qvel])

    def get_body_com(self, body_name: str) -> Any:
        """Early on this was the centre of the body's subtree, and later the body's origin."""
        if self._mj_is_early:
            return self.model.data.com_subtree[self.model.body_names.index(body_name.encode())]
        return self.sim.data.get_body_xpos(body_name)

    def get_body_comvel(self, body_name: str) -> Any:
        return self.model.body_comvels[self.model.body_names.index(body_name.encode())]

    def get_body_xmat(self, body_name: str) -> Any:
        return self._mj_data.ptr.body(body_name).xmat.reshape(3, 3).copy()

    def render(  # type: ignore[override]
        self,
        mode: Any = None,
        width: int | None = None,
        height: int | None = None,
        camera_id: int | None = None,
        camera_name: str | None = None,
        close: bool = False,
    ) -> Any:
        mode = mode or self.render_mode or "human"
        if close:
            return MujocoEnv.close(self)
        if mode not in _MODES:
            raise UnsupportedMode(f"{self} has no render mode {mode!r}. It offers: {_MODES}.")
        if self._mj_is_early:
            return self._mj_render_early(mode)
        if mode == "human":
            return self._get_viewer(mode).render()
        width, height = width or self._mj_picture[0], height or self._mj_picture[1]
        if camera_id is None and camera_name is None:
            camera_id, camera_name = self._mj_picture[2:]
        viewer = self._get_viewer(mode)
        viewer.render(width, height, self._mj_camera(camera_id, camera_name))
        colours, depths = viewer.read_pixels(width, height, depth=True)
        return (colours if mode == "rgb_array" else depths)[::-1]

    def _mj_camera(self, camera_id: int | None, name: str | None) -> int | None:
        if name is None:
            follows = camera_id is None and self._mj_tracks
            return self.model._camera_name2id.get("track") if follows else camera_id
        if camera_id is not None:
            raise UsageError("Give camera_id or camera_name, not both.")
        return int(self.model.camera_name2id(name))

    def _mj_render_early(self, mode: str) -> Any:
        viewer = self._get_viewer()
        if mode == "human":
            return viewer.loop_once()
        viewer.render()
        return viewer.read(depth=True)[mode == "depth_array"][::-1]

    def _get_viewer(self, mode: str = "human") -> Any:
        key = "human" if self._mj_is_early or mode == "human" else "off screen"
        self.viewer = self._viewers.get(key)
        if self.viewer is None:
            self.viewer = self._viewers[key] = self._mj_new_viewer(key)
            self.viewer_setup()
        return self.viewer

    def _mj_new_viewer(self, key: str) -> Any:
        if not self._mj_is_early:
            kind = viewers.MjViewer if key == "human" else viewers.MjRenderContextOffscreen
            return kind(self.sim)
        viewer = viewers.EarlyViewer(
            init_width=self._mj_picture[0], init_height=self._mj_picture[1]
        )
        viewer.start()
        viewer.set_model(self.model)
        return viewer

    def close(self) -> None:
        for viewer in getattr(self, "_viewers", {}).values():
            viewer.finish()
        self.viewer, self._viewers = None, {}


def base_of_this_release() -> Any:
    """From gym 0.25, `MujocoEnv` stood on today's bindings and this class was `MuJocoPyEnv`."""
    if not since("0.25"):
        return MujocoEnv
    return mujoco if isinstance(mujoco, Placeholder) else builtin.MujocoEnv
