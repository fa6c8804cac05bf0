"""The Box2D tasks. Box2D is imported only when one is built."""

import functools
import math
from typing import Any

import gymnasium
import numpy as np

from ... import changes
from .base import Builtin

_FPS = 50
# The screen, in Box2D's metres.
_WIDTH, _HEIGHT = 600 / 30, 400 / 30


class _Task(Builtin):
    _resets_when_built = True
    #: The constructor's first option, which up to gym 0.21 a subclass set as a class attribute.
    _variant: str

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if args and not self._since("0.25") and not isinstance(args[0], str | None):
            args = (kwargs.pop("render_mode", None), *args)
        if len(args) < 2 and getattr(self, self._variant, False):
            kwargs.setdefault(self._variant, True)
        super().__init__(*args, **kwargs)

    def _amend(self) -> None:
        if self._had(changes.UNBOUNDED_BOX2D):
            shape = self.observation_space.shape
            self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, shape)

    def __getstate__(self) -> dict[str, Any]:
        return {**self._new.__getstate__(self), "_release": self._release}


class Lander(_Task):
    _variant = "continuous"
    _is_resetting, _has_exhaust = False, True

    def _amend(self: Any) -> None:
        high = np.array([1.5, 1.5, 5, 5, math.pi, 5, 1, 1], np.float32)
        self.observation_space = gymnasium.spaces.Box(np.r_[-high[:6], 0 * high[6:]], high)
        super()._amend()
        # The wind came with the bounds. Gymnasium 0.2x has drawn it already.
        if not (self._had(changes.UNBOUNDED_BOX2D) or hasattr(self, "wind_idx")):
            self.wind_idx, self.torque_idx = np.random.randint(-9999, 9999, 2)

    @property
    def world(self) -> Any:
        return vars(self)["world"]

    @world.setter
    def world(self, world: Any) -> None:
        """One world served all episodes, and its past decides the order of the contacts."""
        if not self._is_resetting:
            vars(self)["world"] = world

    def _begin(self: Any, options: Any) -> Any:
        # Gymnasium draws the wind anew. gym let it blow on.
        self._is_resetting, self._has_wind, self.enable_wind = True, self.enable_wind, False
        try:
            return super()._begin(options)
        finally:
            self._is_resetting, self.enable_wind = False, self._has_wind

    def step(self: Any, action: Any) -> Any:
        if self._is_resetting:
            self.enable_wind = self._has_wind
        is_early, before = self._had(changes.LANDER_HEIGHT), self.prev_shaping
        if self.continuous:
            action = np.asarray(action, np.float64 if is_early else np.float32)
        # Gymnasium leaves out the exhaust unless it draws, and that too is in the world's past.
        mode = self.render_mode
        self.render_mode = mode or ("rgb_array" if self._has_exhaust else None)
        try:
            observation, reward, ended, _, info = self._new.step(self, action)
        finally:
            self.render_mode = mode
        if is_early:
            observation = self._early_observation()
            self.prev_shaping = _shaping(*observation)
            if not ended:
                gain = 0 if before is None else self.prev_shaping - before
                main, side = self._powers(action)
                reward = gain - main * 0.3 - side * 0.03
        return self._results(observation, reward, ended, info)

    def _early_observation(self: Any) -> np.ndarray:
        body, half = self.lander, _WIDTH / 2
        return np.array(
            [
                (body.position.x - half) / half,
                (body.position.y - (self.helipad_y + 18 / 30)) / half,
                body.linearVelocity.x * half / _FPS,
                body.linearVelocity.y * (_HEIGHT / 2) / _FPS,
                body.angle,
                20.0 * body.angularVelocity / _FPS,
                *(leg.ground_contact for leg in self.legs),
            ]
        )

    def _powers(self: Any, action: Any) -> tuple[float, float]:
        """Of the main engine, and of the one at a side."""
        if not self.continuous:
            return float(action == 2), float(action in (1, 3))
        main, side = min(action[0], 1), min(abs(action[1]), 1)
        return (main + 1) / 2 if main > 0 else 0, side if side > 0.5 else 0


def _shaping(x: float, y: float, vx: float, vy: float, angle: float, _: float, *legs: float) -> Any:
    distance, speed = np.sqrt(x * x + y * y), np.sqrt(vx * vx + vy * vy)
    return -100 * distance - 100 * speed - 100 * abs(angle) + 10 * legs[0] + 10 * legs[1]


class Walker(_Task):
    _variant = "hardcore"

    def step(self: Any, action: Any) -> Any:
        if self._had(changes.FIRST_LIDAR_HIT) and not isinstance(self.lidar[0], _first_hit()):
            self.lidar = [_first_hit()() for _ in self.lidar]
        observation, *rest = super().step(np.asarray(action, np.float64))
        if self._had(changes.FLOAT64_OBSERVATIONS):
            observation = self._unrounded(observation.astype(np.float64))
        return observation, *rest

    def _unrounded(self: Any, observation: np.ndarray) -> np.ndarray:
        """Box2D's own numbers are float32, so only those that are scaled have lost digits."""
        x, y = self.hull.linearVelocity
        spin = 2.0 * self.hull.angularVelocity / _FPS
        observation[1:4] = spin, 0.3 * x * _WIDTH / _FPS, 0.3 * y * _HEIGHT / _FPS
        for knee, at in zip(self.joints[1::2], (6, 11), strict=True):
            observation[at : at + 2] = knee.angle + 1.0, knee.speed / 6
        return observation


@functools.cache
def _first_hit() -> type:
    from Box2D.b2 import rayCastCallback

    class FirstHit(rayCastCallback):
        def ReportFixture(self, fixture: Any, point: Any, normal: Any, fraction: float) -> int:
            is_ground = fixture.filterData.categoryBits & 1
            if is_ground:
                self.p2, self.fraction = point, fraction
            return 0 if is_ground else 1  # Box2D stops the ray at 0.

    return FirstHit


class Racing(Builtin):
    def step(self, action: Any) -> Any:
        observation, reward, ended, cut, info = self._new.step(self, action)
        if info.pop("lap_finished", False):  # gym truncated at the finishing line.
            ended, cut = False, True
        return self._results(observation, reward, ended, info, cut)
