"""The tasks of the -v2 ids. They have no settings."""

from typing import Any

import numpy as np

from gymport.common.placeholders import Placeholder

from ... import changes
from ...old_ids import NO_MODEL
from ...release import had
from .task import HUMANOID_FIELDS, Task, centre_of_mass, joined, read, scatter, squares

StrikerEnv = ThrowerEnv = Placeholder(NO_MODEL)


def mass_center(model: Any, sim: Any = None) -> Any:
    """The x of the whole model's centre of mass."""
    return centre_of_mass(model, (sim or model).data)[0]


def _speed_during(env: Task, action: Any) -> Any:
    """Simulate one step, and return the speed along the first joint."""
    start = read(env, "qpos")[0]
    env.do_simulation(action, env.frame_skip)
    return (read(env, "qpos")[0] - start) / env.dt


class AntEnv(Task):
    _mj_file, _mj_frame_skip, _mj_view = "ant.xml", 5, {"zoom": 0.5}

    def step(self, a: Any) -> Any:
        start = self.get_body_com("torso")[0]
        self.do_simulation(a, self.frame_skip)
        speed = (self.get_body_com("torso")[0] - start) / self.dt
        effort = 0.5 * squares(a)
        contact = 5e-4 * squares(read(self, "cfrc_ext").clip(-1, 1))
        state = self.state_vector()
        return self._mj_finish(
            speed - effort - contact + 1.0,
            not (np.isfinite(state).all() and 0.2 <= state[2] <= 1.0),
            reward_forward=speed,
            reward_ctrl=-effort,
            reward_contact=-contact,
            reward_survive=1.0,
        )

    def _get_obs(self) -> Any:
        return np.concatenate(
            [joined(self, "qpos", "qvel")[2:], read(self, "cfrc_ext").clip(-1, 1)]
        )

    def reset_model(self) -> Any:
        return scatter(self, 0.1, normal_speeds=True)


class HalfCheetahEnv(Task):
    _mj_file, _mj_frame_skip, _mj_view = "half_cheetah.xml", 5, {"zoom": 0.5}

    def step(self, action: Any) -> Any:
        speed, effort = _speed_during(self, action), 0.1 * squares(action)
        return self._mj_finish(speed - effort, False, reward_run=speed, reward_ctrl=-effort)

    def _get_obs(self) -> Any:
        return joined(self, "qpos", "qvel")[1:]

    def reset_model(self) -> Any:
        return scatter(self, 0.1, normal_speeds=True)


class _Upright(Task):
    """A body in a plane, which must not fall."""

    _mj_frame_skip = 4

    def step(self, a: Any) -> Any:
        reward = _speed_during(self, a) + 1.0 - 1e-3 * squares(a)
        return self._mj_finish(reward, not self._mj_stands(self.state_vector()))

    def _mj_stands(self, state: Any) -> Any:
        raise NotImplementedError

    def _get_obs(self) -> Any:
        return np.concatenate([read(self, "qpos")[1:], read(self, "qvel").clip(-10, 10)])

    def reset_model(self) -> Any:
        return scatter(self, 0.005)


class HopperEnv(_Upright):
    _mj_file = "hopper.xml"
    _mj_view = {"trackbodyid": 2, "zoom": 0.75, "height": 1.15, "elevation": -20}

    def _mj_stands(self, state: Any) -> Any:
        is_sane = np.isfinite(state).all() and (np.abs(state[2:]) < 100).all()
        return is_sane and state[1] > 0.7 and abs(state[2]) < 0.2


class Walker2dEnv(_Upright):
    _mj_file = "walker2d.xml"
    _mj_view = {"trackbodyid": 2, "zoom": 0.5, "height": 1.15, "elevation": -20}

    def _mj_stands(self, state: Any) -> Any:
        return 0.8 < state[1] < 2.0 and abs(state[2]) < 1.0


class SwimmerEnv(Task):
    _mj_file, _mj_frame_skip = "swimmer.xml", 4

    def step(self, a: Any) -> Any:
        speed, effort = _speed_during(self, a), 1e-4 * squares(a)
        return self._mj_finish(speed - effort, False, reward_fwd=speed, reward_ctrl=-effort)

    def _get_obs(self) -> Any:
        return joined(self, "qpos", "qvel")[2:]

    def reset_model(self) -> Any:
        return scatter(self, 0.1)


class _Humanoid(Task):
    _mj_frame_skip = 5

    def _mj_costs(self) -> tuple[float, float]:
        """Those of the controls and of the impacts."""
        return 0.1 * squares(read(self, "ctrl")), min(5e-7 * squares(read(self, "cfrc_ext")), 10)

    def _get_obs(self) -> Any:
        return joined(self, *HUMANOID_FIELDS)[2:]

    def reset_model(self) -> Any:
        return scatter(self, 0.01)


class HumanoidEnv(_Humanoid):
    _mj_file = "humanoid.xml"
    _mj_view = {"trackbodyid": 1, "zoom": 1.0, "height": 2.0, "elevation": -20}

    def step(self, a: Any) -> Any:
        start = centre_of_mass(self.model, self._mj_data)[0]
        self.do_simulation(a, self.frame_skip)
        progress = 1.25 * (centre_of_mass(self.model, self._mj_data)[0] - start) / self.dt
        effort, impact = self._mj_costs()
        height = read(self, "qpos")[2]
        return self._mj_finish(
            progress - effort - impact + 5.0,
            height < 1.0 or height > 2.0,
            reward_linvel=progress,
            reward_quadctrl=-effort,
            reward_alive=5.0,
            reward_impact=-impact,
        )


class HumanoidStandupEnv(_Humanoid):
    _mj_file = "humanoidstandup.xml"
    _mj_view = {"trackbodyid": 1, "zoom": 1.0, "height": 0.8925, "elevation": -20}

    def step(self, a: Any) -> Any:
        self.do_simulation(a, self.frame_skip)
        rise = read(self, "qpos")[2] / self.model.opt.timestep
        effort, impact = self._mj_costs()
        parts = {"reward_linup": rise, "reward_quadctrl": -effort, "reward_impact": -impact}
        return self._mj_finish(rise - effort - impact + 1, False, **parts)


class InvertedPendulumEnv(Task):
    _mj_file, _mj_frame_skip = "inverted_pendulum.xml", 2
    _mj_view = {"trackbodyid": 0, "zoom": 1.0}

    def step(self, a: Any) -> Any:
        self.do_simulation(a, self.frame_skip)
        seen = self._get_obs()
        self._show_if_human()
        return self._results(seen, 1.0, not (np.isfinite(seen).all() and abs(seen[1]) <= 0.2), {})

    def _get_obs(self) -> Any:
        return joined(self, "qpos", "qvel")

    def reset_model(self) -> Any:
        return scatter(self, 0.01)


class InvertedDoublePendulumEnv(Task):
    _mj_file, _mj_frame_skip = "inverted_double_pendulum.xml", 5
    _mj_view = {"trackbodyid": 0, "zoom": 0.5, "height": 0.1225}

    def step(self, action: Any) -> Any:
        self.do_simulation(action, self.frame_skip)
        x, _, height = read(self, "site_xpos")[:3]
        lower, upper = read(self, "qvel")[1:3]
        distance, spin = 0.01 * x**2 + (height - 2) ** 2, 1e-3 * lower**2 + 5e-3 * upper**2
        return self._mj_finish(10 - distance - spin, height <= 1)

    def _get_obs(self) -> Any:
        cart, angles = np.split(read(self, "qpos"), [1])
        rates = joined(self, "qvel", "qfrc_constraint").clip(-10, 10)
        return np.concatenate([cart, np.sin(angles), np.cos(angles), rates])

    def reset_model(self) -> Any:
        return scatter(self, 0.1, normal_speeds=True)


def _distance(env: Task, first: str, second: str) -> Any:
    return np.linalg.norm(env.get_body_com(first) - env.get_body_com(second))


def _start_at(env: Task, qpos: Any, resting: int) -> Any:
    """Start with small speeds, but none in the last joints, which hold the goal."""
    qvel = env.init_qvel + env.np_random.uniform(-0.005, 0.005, env.model.nv)
    qvel[-resting:] = 0
    env.set_state(qpos, qvel)
    return env._get_obs()


class ReacherEnv(Task):
    _mj_file, _mj_frame_skip, _mj_view = "reacher.xml", 2, {"trackbodyid": 0}

    def step(self, a: Any) -> Any:
        miss, effort = _distance(self, "fingertip", "target"), squares(a)
        self.do_simulation(a, self.frame_skip)
        return self._mj_finish(-miss - effort, False, reward_dist=-miss, reward_ctrl=-effort)

    def _get_obs(self) -> Any:
        angles, target = np.split(read(self, "qpos"), [2])
        offset = self.get_body_com("fingertip") - self.get_body_com("target")
        spins = read(self, "qvel")[:2]
        return np.concatenate([np.cos(angles), np.sin(angles), target, spins, offset])

    def reset_model(self) -> Any:
        qpos = self.init_qpos + self.np_random.uniform(-0.1, 0.1, self.model.nq)
        self.goal = self.np_random.uniform(-0.2, 0.2, 2)
        has_corners = self._mj_is_early or had(changes.REACHER_CORNERS)
        while not has_corners and np.linalg.norm(self.goal) >= 0.2:
            self.goal = self.np_random.uniform(-0.2, 0.2, 2)
        qpos[-2:] = self.goal
        return _start_at(self, qpos, resting=2)


class PusherEnv(Task):
    _mj_file, _mj_frame_skip, _mj_view = "pusher.xml", 5, {"trackbodyid": -1, "distance": 4.0}

    def step(self, a: Any) -> Any:
        reach, miss = _distance(self, "object", "tips_arm"), _distance(self, "object", "goal")
        effort = squares(a)
        self.do_simulation(a, self.frame_skip)
        reward = -miss - 0.1 * effort - 0.5 * reach
        return self._mj_finish(reward, False, reward_dist=-miss, reward_ctrl=-effort)

    def _get_obs(self) -> Any:
        places = [self.get_body_com(name) for name in ("tips_arm", "object", "goal")]
        return np.concatenate([read(self, "qpos")[:7], read(self, "qvel")[:7], *places])

    def reset_model(self) -> Any:
        self.goal_pos = self.cylinder_pos = np.zeros(2)
        while np.linalg.norm(self.cylinder_pos) <= 0.17:
            self.cylinder_pos = self.np_random.uniform([-0.3, -0.2], [0, 0.2])
        qpos = np.concatenate([self.init_qpos[:-4], self.cylinder_pos, self.goal_pos])
        return _start_at(self, qpos, resting=4)
