"""The classic control tasks, in gym's order of operations and in float64, as NumPy 1 had them.

These systems are unstable, so a difference in the last bit grows until it ends an episode.
"""

import math
from typing import Any

import numpy as np
from gymnasium.envs.classic_control.pendulum import angle_normalize

from ... import changes
from .. import spaces
from .base import Builtin


def _symmetric(*high: float) -> Any:
    return spaces.Box(-np.array(high), np.array(high), dtype=np.float64)


class _ObservesState(Builtin):
    def _begin(self: Any, options: Any) -> Any:
        _, info = super()._begin(options)
        return self._observed(self.state), info


class CartPole(_ObservesState):
    _sutton_barto_reward, kinematics_integrator = False, "euler"

    def _amend(self: Any) -> None:
        # Scripts cut these bounds into bins, which Gymnasium's infinite ones would make NaN.
        most = float(np.finfo(np.float32).max)
        limits = 2 * self.x_threshold, most, 2 * self.theta_threshold_radians, most
        self.observation_space = _symmetric(*limits)

    def step(self: Any, action: Any) -> Any:
        if not self.action_space.contains(action):
            raise AssertionError(f"{action!r} is not in {self.action_space}.")
        if self.state is None:
            raise AssertionError("Call reset() before step().")
        x, speed, angle, spin = map(float, self.state)
        push, turn = self._accelerations(self.force_mag if action == 1 else -self.force_mag)
        new_speed, new_spin = speed + self.tau * push, spin + self.tau * turn
        if self.kinematics_integrator != "euler":
            speed, spin = new_speed, new_spin
        x, angle = x + self.tau * speed, angle + self.tau * spin
        self.state = np.array([x, new_speed, angle, new_spin])
        ended = bool(abs(x) > self.x_threshold or abs(angle) > self.theta_threshold_radians)
        if ended:
            earlier = self.steps_beyond_terminated
            self.steps_beyond_terminated = 0 if earlier is None else earlier + 1
        reward = 0.0 if ended and self.steps_beyond_terminated else 1.0
        if self._sutton_barto_reward:
            reward = -1.0 if ended else 0.0
        self._show_if_human()
        return self._results(self._observed(self.state), reward, ended, {})

    def _accelerations(self: Any, force: float) -> tuple[float, float]:
        angle, spin = map(float, self.state[2:])
        sine, cosine, mass = math.sin(angle), math.cos(angle), self.total_mass
        if self._had(changes.CARTPOLE_PRODUCTS):
            outward, share = self.polemass_length * spin * spin, self.masspole * cosine * cosine
        else:
            outward, share = self.polemass_length * spin**2, self.masspole * cosine**2
        push = (force + outward * sine) / mass
        turn = (self.gravity * sine - cosine * push) / (self.length * (4.0 / 3.0 - share / mass))
        return push - self.polemass_length * turn * cosine / mass, turn


class _Car(_ObservesState):
    _resets_when_built = True

    def _begin(self, options: Any) -> Any:
        wide = {"high": 0.4} if self._had(changes.CARS_START_ANYWHERE) else {}
        return super()._begin({**wide, **(options or {})})


class MountainCar(_Car):
    def step(self: Any, action: Any) -> Any:
        _, *rest = super().step(action)
        return self._observed(self.state), *rest


class ContinuousMountainCar(_Car):
    def step(self: Any, action: Any) -> Any:
        position, speed = (float(np.asarray(x).item()) for x in self.state)
        wanted = float(np.ravel(action)[0])
        force = min(max(wanted, self.min_action), self.max_action)
        speed += force * self.power - 0.0025 * math.cos(3 * position)
        speed = min(max(speed, -self.max_speed), self.max_speed)
        position = min(max(position + speed, self.min_position), self.max_position)
        if position == self.min_position:
            speed = max(speed, 0.0)
        ended = position >= self.goal_position and speed >= self.goal_velocity
        self.state = self._observed([position, speed]).reshape(2, *np.shape(action)[1:])
        self._show_if_human()
        return self._results(self.state, 100.0 * ended - wanted**2 * 0.1, bool(ended), {})


class Pendulum(Builtin):
    def step(self: Any, u: Any) -> Any:
        angle, speed = self.state
        # An action with an axis too many gives the state and the reward one more, as it did.
        self.last_u = torque = np.clip(np.asarray(u, float), -self.max_torque, self.max_torque)[0]
        cost = angle_normalize(angle) ** 2 + 0.1 * speed**2 + 0.001 * torque**2
        is_v0 = self._had(changes.PENDULUM_CLIPS_LATE)
        sine = -np.sin(angle + np.pi) if is_v0 else np.sin(angle)
        pull = 3 * self.g / (2 * self.l) * sine
        speed = speed + (pull + 3.0 / (self.m * self.l**2) * torque) * self.dt
        clipped = np.minimum(np.maximum(speed, -self.max_speed), self.max_speed)
        self.state = np.array([angle + (speed if is_v0 else clipped) * self.dt, clipped])
        self._show_if_human()
        return self._results(self._get_obs(), -cost, False, {})

    def _get_obs(self: Any) -> Any:
        angle, speed = self.state
        return self._observed([np.cos(angle), np.sin(angle), speed])


class Acrobot(Builtin):
    def _amend(self: Any) -> None:
        self.observation_space = _symmetric(1, 1, 1, 1, self.MAX_VEL_1, self.MAX_VEL_2)

    def _begin(self: Any, options: Any) -> Any:
        if options or not self._had(changes.FLOAT64_OBSERVATIONS):
            return super()._begin(options)
        self.state = self.np_random.uniform(-0.1, 0.1, 4)
        self._show_if_human()
        return self._get_ob(), {}

    def _get_ob(self: Any) -> Any:
        if not self._had(changes.FLOAT64_OBSERVATIONS):
            return self._new._get_ob(self)
        angles = [wave(angle) for angle in self.state[:2] for wave in (math.cos, math.sin)]
        return np.array([*angles, *self.state[2:]])
