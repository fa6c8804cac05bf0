"""The tasks of the -v3 ids, whose weights and limits are settings."""

from typing import Any

import numpy as np
from gymnasium.utils import EzPickle

from .base import MujocoEnv
from .task import HUMANOID_FIELDS, Task, centre_of_mass, joined, read, scatter, squares


def mass_center(model: Any, sim: Any) -> Any:
    """The x and y of the whole model's centre of mass."""
    return centre_of_mass(model, sim.data)[:2]


class _Adjustable(Task):
    """Keeps each setting as a private attribute, such as `_ctrl_cost_weight`, as gym did."""

    _mj_settings: dict[str, Any]  # With their defaults, in the order of gym's arguments.
    _mj_positions: int  # How many entries of qpos say where on the floor it is.
    _mj_normal_speeds = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        EzPickle.__init__(self, *args, **kwargs)
        chosen = {"xml_file": self._mj_file, **self._mj_settings}
        chosen["exclude_current_positions_from_observation"] = True
        if len(args) > len(chosen):
            raise TypeError(f"{type(self).__name__} takes at most {len(chosen)} arguments.")
        chosen.update(zip(list(chosen), args, strict=False))
        chosen.update({name: kwargs.pop(name) for name in kwargs.keys() & chosen.keys()})
        xml_file = chosen.pop("xml_file")
        vars(self).update({f"_{name}": value for name, value in chosen.items()})
        MujocoEnv.__init__(self, xml_file, self._mj_frame_skip, **kwargs)

    def control_cost(self: Any, action: Any) -> Any:
        return self._ctrl_cost_weight * squares(action)

    def reset_model(self: Any) -> Any:
        return scatter(self, self._reset_noise_scale, self._mj_normal_speeds)

    def _get_obs(self: Any) -> Any:
        is_hidden = self._exclude_current_positions_from_observation
        return self._mj_readings()[self._mj_positions if is_hidden else 0 :]

    def _mj_readings(self) -> Any:
        return joined(self, "qpos", "qvel")

    def _mj_place(self) -> Any:
        return read(self, "qpos")[: self._mj_positions]

    def _mj_move(self, action: Any) -> dict[str, Any]:
        """Simulate one step, and return the info about place and velocity."""
        start = self._mj_place()
        self.do_simulation(action, self.frame_skip)
        end = self._mj_place()
        velocity = (end - start) / self.dt
        info = {"x_position": end[0], "x_velocity": velocity[0]}
        if len(end) > 1:
            far = np.linalg.norm(end)
            info.update(y_position=end[1], y_velocity=velocity[1], distance_from_origin=far)
        return info


class _Mortal(_Adjustable):
    @property
    def is_healthy(self) -> Any:
        raise NotImplementedError

    @property
    def healthy_reward(self: Any) -> Any:
        return float(self.is_healthy or self._terminate_when_unhealthy) * self._healthy_reward

    @property
    def done(self: Any) -> Any:
        return self._terminate_when_unhealthy and not self.is_healthy

    @property
    def terminated(self) -> Any:
        """The name of `done` from gym 0.25."""
        return self.done


def _within(bounds: tuple[float, float], values: Any) -> bool:
    return bool(np.all((bounds[0] < values) & (values < bounds[1])))


class AntEnv(_Mortal):
    _mj_file, _mj_frame_skip, _mj_view = "ant.xml", 5, {"distance": 4.0}
    _mj_positions, _mj_normal_speeds = 2, True
    _mj_settings = {
        "ctrl_cost_weight": 0.5,
        "contact_cost_weight": 5e-4,
        "healthy_reward": 1.0,
        "terminate_when_unhealthy": True,
        "healthy_z_range": (0.2, 1.0),
        "contact_force_range": (-1.0, 1.0),
        "reset_noise_scale": 0.1,
    }

    @property
    def contact_forces(self: Any) -> Any:
        return self._mj_data.cfrc_ext.clip(*self._contact_force_range)

    @property
    def contact_cost(self: Any) -> Any:
        return self._contact_cost_weight * squares(self.contact_forces)

    @property
    def is_healthy(self: Any) -> Any:
        state, (lowest, highest) = self.state_vector(), self._healthy_z_range
        return np.isfinite(state).all() and lowest <= state[2] <= highest

    def step(self, action: Any) -> Any:
        info = self._mj_move(action)
        speed, alive = info["x_velocity"], self.healthy_reward
        effort, contact = self.control_cost(action), self.contact_cost
        info.update(reward_forward=speed, forward_reward=speed, reward_survive=alive)
        info.update(reward_ctrl=-effort, reward_contact=-contact)
        return self._mj_finish(speed + alive - (effort + contact), self.done, **info)

    def _mj_place(self) -> Any:
        return self.get_body_com("torso")[:2].copy()

    def _mj_readings(self) -> Any:
        return np.concatenate([joined(self, "qpos", "qvel"), self.contact_forces.ravel()])


class HalfCheetahEnv(_Adjustable):
    _mj_file, _mj_frame_skip, _mj_view = "half_cheetah.xml", 5, {"distance": 4.0}
    _mj_positions, _mj_normal_speeds = 1, True
    _mj_settings = {"forward_reward_weight": 1.0, "ctrl_cost_weight": 0.1, "reset_noise_scale": 0.1}

    def step(self: Any, action: Any) -> Any:
        info = self._mj_move(action)
        run, effort = self._forward_reward_weight * info["x_velocity"], self.control_cost(action)
        return self._mj_finish(run - effort, False, **info, reward_run=run, reward_ctrl=-effort)


class SwimmerEnv(_Adjustable):
    _mj_file, _mj_frame_skip, _mj_positions = "swimmer.xml", 4, 2
    _mj_settings = {
        "forward_reward_weight": 1.0,
        "ctrl_cost_weight": 1e-4,
        "reset_noise_scale": 0.1,
    }

    def step(self: Any, action: Any) -> Any:
        info = self._mj_move(action)
        run, effort = self._forward_reward_weight * info["x_velocity"], self.control_cost(action)
        info.update(reward_fwd=run, forward_reward=run, reward_ctrl=-effort)
        return self._mj_finish(run - effort, False, **info)


class _Upright(_Mortal):
    _mj_frame_skip, _mj_positions = 4, 1

    @property
    def is_healthy(self: Any) -> Any:
        height, angle = read(self, "qpos")[1:3]
        return _within(self._healthy_z_range, height) and _within(self._healthy_angle_range, angle)

    def step(self: Any, action: Any) -> Any:
        info = self._mj_move(action)
        gain = self._forward_reward_weight * info["x_velocity"] + self.healthy_reward
        return self._mj_finish(gain - self.control_cost(action), self.done, **info)

    def _mj_readings(self) -> Any:
        return np.concatenate([read(self, "qpos"), read(self, "qvel").clip(-10, 10)])


_UPRIGHT_SETTINGS = {
    "forward_reward_weight": 1.0,
    "ctrl_cost_weight": 1e-3,
    "healthy_reward": 1.0,
    "terminate_when_unhealthy": True,
}


class HopperEnv(_Upright):
    _mj_file = "hopper.xml"
    _mj_view = {"trackbodyid": 2, "distance": 3.0, "height": 1.15, "elevation": -20}
    _mj_settings = {
        **_UPRIGHT_SETTINGS,
        "healthy_state_range": (-100.0, 100.0),
        "healthy_z_range": (0.7, np.inf),
        "healthy_angle_range": (-0.2, 0.2),
        "reset_noise_scale": 5e-3,
    }

    @property
    def is_healthy(self: Any) -> Any:
        return super().is_healthy and _within(self._healthy_state_range, self.state_vector()[2:])


class Walker2dEnv(_Upright):
    _mj_file = "walker2d.xml"
    _mj_view = {"trackbodyid": 2, "distance": 4.0, "height": 1.15, "elevation": -20}
    _mj_settings = {
        **_UPRIGHT_SETTINGS,
        "healthy_z_range": (0.8, 2.0),
        "healthy_angle_range": (-1.0, 1.0),
        "reset_noise_scale": 5e-3,
    }


class HumanoidEnv(_Mortal):
    _mj_file, _mj_frame_skip, _mj_positions = "humanoid.xml", 5, 2
    _mj_view = {"trackbodyid": 1, "distance": 4.0, "height": 2.0, "elevation": -20}
    _mj_settings = {
        "forward_reward_weight": 1.25,
        "ctrl_cost_weight": 0.1,
        "contact_cost_weight": 5e-7,
        "contact_cost_range": (-np.inf, 10.0),
        "healthy_reward": 5.0,
        "terminate_when_unhealthy": True,
        "healthy_z_range": (1.0, 2.0),
        "reset_noise_scale": 1e-2,
    }

    def control_cost(self, action: Any) -> Any:
        return super().control_cost(read(self, "ctrl"))

    @property
    def contact_cost(self: Any) -> Any:
        cost = self._contact_cost_weight * squares(read(self, "cfrc_ext"))
        return np.clip(cost, *self._contact_cost_range)

    @property
    def is_healthy(self: Any) -> Any:
        return _within(self._healthy_z_range, read(self, "qpos")[2])

    def step(self: Any, action: Any) -> Any:
        info = self._mj_move(action)
        run, alive = self._forward_reward_weight * info["x_velocity"], self.healthy_reward
        effort, impact = self.control_cost(action), self.contact_cost
        info.update(reward_linvel=run, forward_reward=run, reward_alive=alive)
        info.update(reward_quadctrl=-effort, reward_impact=-impact)
        return self._mj_finish(run + alive - (effort + impact), self.done, **info)

    def _mj_place(self) -> Any:
        return centre_of_mass(self.model, self._mj_data)[:2]

    def _mj_readings(self) -> Any:
        return joined(self, *HUMANOID_FIELDS)
