"""Two rods with a motor between them."""

import math
from typing import Any

import numpy as np

from ...api.serializable import Serializable
from .base import GHOST, Box2DTask, add_rod, length


class DoublePendulumEnv(Box2DTask):
    """Swing the tip up. The reward is minus its distance from the highest point."""

    timestep, _iterations, _view = 0.01, (20, 20), (0.0, 0.0, 8.0)
    _strength, _observation_size, _position_ids = 50.0, 6, [0, 1, 3, 4]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **(kwargs if args else {"frame_skip": 2, **kwargs}))
        Serializable.__init__(self, *args, **kwargs)

    def _build(self, varied: bool) -> None:
        self.link_len = rod_length = (np.random.rand() - 0.5) + 1 if varied else 1
        self.link1 = self._add_body("link1", (0, 0))
        add_rod(self.link1, -rod_length, density=5)
        self.link2 = self._add_body("link2", (0, -rod_length))
        add_rod(self.link2, -rod_length, density=5)
        beam = self._add_body("track", (0, -0.1), moves=False)
        beam.CreatePolygonFixture(box=(100, 0.1), groupIndex=GHOST)
        hinge = self.world.CreateRevoluteJoint
        hinge(bodyA=beam, bodyB=self.link1, anchor=(0, 0))
        self._elbow = hinge(bodyA=self.link1, bodyB=self.link2, anchor=(0, -rod_length))

    def _scatter(self) -> None:
        first, second = self.link1, self.link2
        drawn = np.random.randn(4) * [0.1, 0.1, 0.01, 0.01]
        first.angle, second.angle, first.angularVelocity, second.angularVelocity = drawn

    def _act(self, action: Any) -> None:
        # A motor that can never reach its speed always gives the torque at which it is capped.
        self._elbow.motorEnabled = True
        self._elbow.motorSpeed = 1e5 if action[0] > 0 else -1e5
        self._elbow.maxMotorTorque = abs(action[0])

    def _observe(self) -> list[float]:
        rods = self.link1, self.link2
        return [
            x
            for rod in rods
            for x in (math.sin(rod.angle), math.cos(rod.angle), rod.angularVelocity)
        ]

    def get_tip_pos(self) -> tuple[float, float]:
        """The tip as the reward sees it, which is mirrored in x about the second joint."""
        (x, y), angle = self.link2.position, self.link2.angle
        return x - self.link_len * math.sin(angle), y - self.link_len * math.cos(angle)

    def _reward(self, action: Any) -> Any:
        x, y = self.get_tip_pos()
        return -length(x, y - 2 * self.link_len)
