"""What the Box2D tasks share. The methods that subclasses override have rllab's names."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from gymport.common.errors import UsageError, require
from gymport.envs.window import Window

from ...api.base import Env, Step, StepResult
from ...api.serializable import Serializable
from ...api.spaces import Box
from .picture import draw

GHOST = -1  # Fixtures in this collision group pass through each other.
_BIG = 1e6


class Box2DTask(Env, Serializable):
    """`obs_noise` and `action_noise` are standard deviations, the second in action bounds."""

    metadata = {"render_modes": ["human", "rgb_array"]}
    timestep = 0.05
    _iterations = 8, 3  # Of velocity and of position.
    _gravity = 0, -10
    _view = 0.0, 1.0, 8.0  # The picture's centre and width.
    _strength: float
    _observation_size: int
    _position_ids: list[int]

    def __init__(
        self,
        frame_skip: int = 1,
        position_only: bool = False,
        obs_noise: float = 0.0,
        action_noise: float = 0.0,
        template_string: None = None,
        template_args: Mapping[str, Any] | None = None,
    ) -> None:
        if template_string is not None:
            raise UsageError("The built-in tasks read no XML. Use a clone, with --rllab PATH.")
        self.frame_skip, self.position_only = frame_skip, position_only
        self.obs_noise, self.action_noise = obs_noise, action_noise
        self.world = require("Box2D", "box2d").b2World(gravity=self._gravity)
        self._build(varied=bool((template_args or {}).get("noise")))
        self.initial_state = self._state
        self._cached_obs: Any = None
        self._window = Window(type(self).__name__, 1 / (self.timestep * frame_skip))

    def _build(self, varied: bool) -> None:
        """Fill the world. The order of bodies and joints is the order in which Box2D solves."""
        raise NotImplementedError

    def _add_body(self, name: str, position: tuple[float, float], moves: bool = True) -> Any:
        body = self.world.CreateDynamicBody() if moves else self.world.CreateStaticBody()
        body.userData, body.position = {"name": name}, position
        return body

    def _scatter(self) -> None:
        """Draw the start of an episode."""
        raise NotImplementedError

    def _act(self, action: Any) -> None:
        raise NotImplementedError

    def _observe(self) -> list[float]:
        raise NotImplementedError

    def _reward(self, action: Any) -> Any:
        raise NotImplementedError

    def is_current_done(self) -> Any:
        return False

    @cached_property
    def action_space(self) -> Box:
        return Box(np.array([-self._strength]), np.array([self._strength]))

    @cached_property
    def observation_space(self) -> Box:
        size = len(self._position_ids) if self.position_only else self._observation_size
        return Box(np.full(size, -_BIG), np.full(size, _BIG))

    @property
    def action_bounds(self) -> Any:
        return self.action_space.bounds

    @property
    def _state(self) -> Any:
        rows = [
            (*body.position, body.angle, *body.linearVelocity, body.angularVelocity)
            for body in self.world.bodies
        ]
        return np.ravel(rows)

    def _set_state(self, state: Any) -> None:
        for body, row in zip(self.world.bodies, np.reshape(state, (-1, 6)).tolist(), strict=False):
            body.position, body.angle = row[:2], row[2]
            body.linearVelocity, body.angularVelocity = row[3:5], row[5]

    def _invalidate_state_caches(self) -> None:
        self._cached_obs = None

    def seed(self, seed: Any = None) -> None:
        """Clear the solver's memory, which outlives reset(). `to_gymnasium` calls this.

        The random numbers come from `np.random`, as in all rllab envs.
        """
        world, warm = self.world, self.world.warmStarting
        world.warmStarting = False
        world.Step(self.timestep, 0, 0)
        world.warmStarting = warm
        self._set_state(self.initial_state)
        for body in world.bodies:
            if body.mass:
                body.active = body.awake = False  # This drops its contacts and its time at rest.
                body.active = body.awake = True

    def reset(self) -> Any:
        self._set_state(self.initial_state)
        self._invalidate_state_caches()
        self._scatter()
        return self.get_current_obs()

    def step(self, action: Any) -> StepResult:
        action = np.asarray(action)
        low, high = self.action_bounds
        # Noise is drawn even at scale 0, or later draws would differ from rllab's.
        noise = self.action_noise * np.random.normal(size=action.shape)
        noisy = action + 0.5 * (high - low) * noise
        for _ in range(self.frame_skip):
            self.forward_dynamics(noisy)
        stages = self.compute_reward(action)
        next(stages)
        reward = next(stages)
        self._invalidate_state_caches()
        done = self.is_current_done()
        return Step(self.get_current_obs(), reward, done)

    def forward_dynamics(self, action: Any) -> None:
        low, high = self.action_bounds
        if len(action) != len(low):
            raise ValueError(f"An action has {len(low)} entries, not {len(action)}.")
        action = np.minimum(np.maximum(action, low), high)
        self._act(action.tolist())
        self.before_world_step(action)
        self.world.Step(self.timestep, *self._iterations)

    def before_world_step(self, action: Any) -> None:
        """Called with the clipped action, once its forces are applied."""

    def compute_reward(self, action: Any) -> Iterator[Any]:
        """A generator whose second value is the reward. Both are taken after the simulation."""
        yield None
        yield self._reward(action)

    def get_raw_obs(self) -> Any:
        if self._cached_obs is None:
            self._cached_obs = np.array(self._observe())
        return self._cached_obs

    def get_obs_noise_scale_factor(self, obs: Any) -> Any:
        return 1.0

    def get_current_obs(self) -> Any:
        exact = self.get_raw_obs()
        scale = self.get_obs_noise_scale_factor(exact) * self.obs_noise
        seen = exact + scale * np.random.normal(size=exact.shape)
        return seen[self._position_ids] if self.position_only else seen

    def render(self, mode: str = "human", close: bool = False) -> Any:
        if close:
            return self._window.close()
        if mode == "rgb_array":
            return draw(self.world, *self._view)
        return self._window.show_if_possible(lambda: draw(self.world, *self._view))

    def terminate(self) -> None:
        self._window.close()


def add_rod(body: Any, height: float, **traits: float) -> None:
    """A ghost rod from the body's origin. A negative height points down."""
    corners = [(-0.05, 0), (0.05, 0), (0.05, height), (-0.05, height)]
    body.CreatePolygonFixture(vertices=corners, groupIndex=GHOST, **traits)


def length(x: float, y: float) -> float:
    """Written out, since the last bit of NumPy's norm depends on the processor."""
    return math.sqrt(x * x + y * y)


def push(body: Any, force: tuple[float, float]) -> None:
    """Apply a force, given in the body's frame, at its origin."""
    body.ApplyForce(body.GetWorldVector(force), body.GetWorldPoint((0, 0)), True)
