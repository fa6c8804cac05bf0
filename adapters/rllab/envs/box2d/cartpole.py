"""A pole on a cart, to be balanced or first swung up."""

import math
from typing import Any

import numpy as np

from ...api.serializable import Serializable
from .base import GHOST, Box2DTask, add_rod, push


class _CartAndPole(Box2DTask):
    _strength, _observation_size, _position_ids = 10.0, 4, [0, 2]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        Serializable.__init__(self, *args, **kwargs)

    def _build(self, varied: bool) -> None:
        width, height, slick = 4 / 12**0.5, 3 / 12**0.5, 2e-6
        self.cart = self._add_body("cart", (0, height / 2))
        self.cart.CreatePolygonFixture(box=(width / 2, height / 2), density=1, friction=5e-4)
        self.pole = self._add_body("pole", (0, height))
        length = 1 + (np.random.rand() - 0.5) if varied else 1
        add_rod(self.pole, length, density=1, friction=slick)
        rail = self._add_body("track", (0, height / 2), moves=False)
        rail.CreatePolygonFixture(box=(100, 0.1), friction=slick, groupIndex=GHOST)
        self.world.CreateRevoluteJoint(bodyA=self.cart, bodyB=self.pole, anchor=(0, height))
        self.world.CreatePrismaticJoint(bodyA=rail, bodyB=self.cart)

    def _start_within(self, low: Any, high: Any) -> None:
        x, speed, self.pole.angle, self.pole.angularVelocity = np.random.uniform(low, high)
        self.cart.position, self.cart.linearVelocity = (x, self.cart.position.y), (speed, 0)

    def _act(self, action: Any) -> None:
        push(self.cart, (action[0], 0))

    def _observe(self) -> list[float]:
        cart, pole = self.cart, self.pole
        return [cart.position.x, cart.linearVelocity.x, pole.angle, pole.angularVelocity]


class CartpoleEnv(_CartAndPole):
    """Keep the pole upright and the cart near the middle."""

    max_cart_pos, max_cart_speed, max_pole_angle, max_pole_speed = 2.4, 4.0, 0.2, 4.0
    reset_range = 0.05

    def _scatter(self) -> None:
        limits = self.max_cart_pos, self.max_cart_speed, self.max_pole_angle, self.max_pole_speed
        spread = self.reset_range * np.array(limits)
        self._start_within(-spread, spread)

    def _reward(self, action: Any) -> Any:
        if self.is_current_done():
            return 0.0
        return 10 - (1 - math.cos(self.pole.angle)) - 1e-5 * float((action**2).sum())

    def is_current_done(self) -> Any:
        has_left = abs(self.cart.position.x) > self.max_cart_pos
        return has_left or abs(self.pole.angle) > self.max_pole_angle


class CartpoleSwingupEnv(_CartAndPole):
    """The pole starts hanging down. The reward is the cosine of its angle."""

    max_cart_pos = max_reward_cart_pos = 3

    def _scatter(self) -> None:
        self._start_within([-1, -2, np.pi - 1, -3], [1, 2, np.pi + 1, 3])

    def _reward(self, action: Any) -> Any:
        if self.is_current_done():
            return -100
        is_far = abs(self.cart.position.x) > self.max_reward_cart_pos
        return -1 if is_far else math.cos(self.pole.angle)

    def is_current_done(self) -> Any:
        return abs(self.cart.position.x) > self.max_cart_pos
