"""What gym's MuJoCo tasks share, and the readings that they take in either dialect."""

from typing import Any

import numpy as np
from gymnasium.utils import EzPickle

from .base import MujocoEnv


class Task(MujocoEnv, EzPickle):
    _mj_file: str
    _mj_frame_skip: int
    _mj_view: dict[str, float] = {}  # The camera's settings. `zoom` is in the model's extents.

    def __init__(self, **kwargs: Any) -> None:
        EzPickle.__init__(self, **kwargs)
        MujocoEnv.__init__(self, self._mj_file, self._mj_frame_skip, **kwargs)

    def viewer_setup(self) -> None:
        camera = self.viewer.cam
        for name, value in self._mj_view.items():
            if name == "zoom":
                camera.distance = value * self.model.stat.extent
            elif name == "height":
                camera.lookat[2] = value
            else:
                setattr(camera, name, value)

    def _get_obs(self) -> Any:
        raise NotImplementedError

    def _mj_finish(self, reward: Any, done: Any, **info: Any) -> Any:
        self._show_if_human()
        return self._results(self._get_obs(), reward, bool(done), info)


def read(env: MujocoEnv, field: str) -> Any:
    """A flat copy of one of the data's arrays."""
    return getattr(env._mj_data, field).flatten()


def joined(env: MujocoEnv, *fields: str) -> Any:
    return np.concatenate([read(env, field) for field in fields])


def squares(values: Any) -> float:
    """As a Python float, or NumPy 2 would round a cost of float32 actions to float32."""
    return float(np.square(values).sum())


def scatter(env: Task, scale: float, normal_speeds: bool = False) -> Any:
    """Start near the model's first pose, and return the observation."""
    random, speeds = env.np_random, env.model.nv
    qpos = env.init_qpos + random.uniform(-scale, scale, env.model.nq)
    noise = (
        scale * random.standard_normal(speeds)
        if normal_speeds
        else random.uniform(-scale, scale, speeds)
    )
    env.set_state(qpos, env.init_qvel + noise)
    return env._get_obs()


def centre_of_mass(model: Any, data: Any) -> Any:
    masses = model.body_mass.reshape(-1, 1)
    return (masses * data.xipos).sum(axis=0) / masses.sum()


HUMANOID_FIELDS = ("qpos", "qvel", "cinert", "cvel", "qfrc_actuator", "cfrc_ext")
