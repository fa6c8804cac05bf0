"""A car seen from above."""

import math
from typing import Any

import numpy as np

from ...api.serializable import Serializable
from .base import GHOST, Box2DTask, length, push

_WHEELS = {
    "left_front_wheel": (-0.3, 0.2),
    "right_front_wheel": (0.3, 0.2),
    "left_rear_wheel": (-0.3, -0.3),
    "right_rear_wheel": (0.3, -0.3),
}


class CarParkingEnv(Box2DTask):
    """Stop the car within the circle. An action is a force and a steering angle in degrees.

    As in rllab, `action_space` has only one dimension. A single number is taken for both.
    """

    max_deg, goal_radius, vel_thres, start_radius = 30.0, 1.0, 0.1, 5.0
    _gravity, _view = (0, 0), (0.0, 0.0, 18.0)
    _strength, _observation_size, _position_ids = 10.0, 5, [2, 3, 4]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        Serializable.__init__(self, *args, **kwargs)
        self.random_start = kwargs.pop("random_start", True)
        self.random_start_range = kwargs.pop("random_start_range", 1.0)
        super().__init__(*args, **kwargs)

    @property
    def action_dim(self) -> int:
        return 2

    @property
    def action_bounds(self) -> Any:
        high = np.array([self._strength, self.max_deg])
        return -high, high

    def _build(self, varied: bool) -> None:
        self.goal = self._add_body("goal", (0, 0), moves=False)
        self.goal.CreateCircleFixture(radius=1, groupIndex=GHOST)
        self.car = self._add_body("car", (3, 4))
        self.car.CreatePolygonFixture(box=(0.3, 0.5), density=5 / 3, groupIndex=GHOST)
        self.wheels = []
        for name, (x, y) in _WHEELS.items():
            wheel = self._add_body(name, (3 + x, 4 + y))
            wheel.CreatePolygonFixture(box=(0.05, 0.15), density=10 / 3, groupIndex=GHOST)
            self.wheels.append(wheel)
        for wheel, offset in zip(self.wheels, _WHEELS.values(), strict=True):
            anchors = {"localAnchorA": offset, "localAnchorB": (0, 0)}
            self.world.CreateRevoluteJoint(bodyA=self.car, bodyB=wheel, enableLimit=True, **anchors)
        self.front_wheels = self.wheels[:2]

    def _scatter(self) -> None:
        if self.random_start:
            bearing, heading = np.random.rand(2) * np.pi * 2 * self.random_start_range
            place = self.start_radius * math.cos(bearing), self.start_radius * math.sin(bearing)
            for wheel in self.wheels:
                wheel.angle = heading
                wheel.position = wheel.position - self.car.position + place
            self.car.angle, self.car.position = heading, place
            self.world.Step(self.timestep, *self._iterations)  # The joints pull the wheels round.

    def _act(self, action: Any) -> None:
        for wheel in self.front_wheels:
            push(wheel, (0, action[0]))

    def before_world_step(self, action: Any) -> None:
        for wheel in self.front_wheels:
            wheel.angle, wheel.angularVelocity = self.car.angle + action[-1] / 180 * np.pi, 0
        for wheel in self.wheels:
            axle = wheel.GetWorldVector((1, 0))
            skid = wheel.linearVelocity.dot(axle) * axle
            wheel.ApplyLinearImpulse(wheel.mass * -skid, wheel.worldCenter, True)
            velocity = wheel.linearVelocity
            if squared := velocity.dot(velocity):
                drag = 0.1 * wheel.mass * -velocity / squared**0.5
                wheel.ApplyLinearImpulse(drag, wheel.worldCenter, True)

    def _observe(self) -> list[float]:
        way = self.goal.position - self.car.position
        distance = length(*way)
        angle = self.car.angle + math.acos(way.y / distance if distance else 1)
        return [*self.car.linearVelocity, distance, math.cos(angle), math.sin(angle)]

    def _reward(self, action: Any) -> Any:
        # The observation is still that of the step before, with fresh noise.
        return -1 * (not self.is_current_done()) - 2 * self.get_current_obs()[-3]

    def is_current_done(self) -> Any:
        is_inside = length(*self.car.position) <= self.goal_radius
        return bool(is_inside and length(*self.car.linearVelocity) <= self.vel_thres)
