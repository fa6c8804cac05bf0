"""A block in a valley."""

from typing import Any

import numpy as np

from ...api.serializable import Serializable
from .base import Box2DTask, push


class MountainCarEnv(Box2DTask):
    """Rock the block up the right slope. Each step costs 1, less `height_bonus` per unit height."""

    max_cart_pos, _view = 2, (0.0, 1.0, 6.0)
    _strength, _observation_size, _position_ids = 1.0, 2, [0]

    def __init__(
        self, height_bonus: float = 1.0, goal_cart_pos: float = 0.6, *args: Any, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.height_bonus, self.goal_cart_pos = height_bonus, goal_cart_pos
        Serializable.quick_init(self, locals())

    def _build(self, varied: bool) -> None:
        width = 4 + np.random.uniform(-1, 1) if varied else 4
        self.cart = self._add_body("cart", (0, 0.05))
        self.cart.CreatePolygonFixture(box=(0.2, 0.1), density=5, friction=5e-4)
        along = np.arange(-100, 101) * 0.01
        slope = np.column_stack([along * width / 2, np.sin((along - 0.5) * np.pi)])
        valley = self._add_body("track", (0, 1), moves=False)
        valley.CreateChainFixture(vertices_chain=slope.tolist())

    def _scatter(self) -> None:
        self.cart.linearVelocity = np.random.uniform(-1, 1), 0

    def _act(self, action: Any) -> None:
        push(self.cart, (action[0], 0))

    def _observe(self) -> list[float]:
        return [self.cart.position.x, self.cart.linearVelocity.x]

    def _reward(self, action: Any) -> Any:
        return self.height_bonus * self.cart.position.y - 1

    def is_current_done(self) -> Any:
        x = self.cart.position.x
        return x >= self.goal_cart_pos or abs(x) >= self.max_cart_pos
