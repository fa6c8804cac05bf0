"""What a GymEnv holds: the env as rllab's scripts found it under `env.env`."""

from typing import Any

import gymnasium

from ...gym.incoming import FromGym
from ...gym.installed_gym import host_gym
from ...gym.outgoing import ToGym21
from ...gym.wrapper_stack import layers
from ..bridge.time_limits import rewrapped, time_limit, without_time_limits


class _Unrounded(FromGym):
    """Leaves each observation as the old env gave it, whatever dtype its space declares."""

    def _bind(self) -> None:
        super()._bind()
        vars(self)["_cast_observation"] = lambda observation: observation


def with_exact_observations(env: gymnasium.Env) -> gymnasium.Env:
    """The stack, without the rounding to float32 that an old gym env never had in rllab."""
    *wrappers, core = layers(env)
    if not isinstance(core, FromGym):
        return env
    exact = _Unrounded(core.gym_env, core.render_mode)
    exact.spec = core.spec
    return rewrapped(wrappers, exact)


class GymLayer(ToGym21):
    """Has one `.env` below it for gym's monitor, and one for its time limit, as gym's stack had.

    All the layers of one stack share the seed that waits for the next reset.
    """

    _monitored = False
    _waiting: list[int | None] = []

    @classmethod
    def over(cls, env: gymnasium.Env, monitored: bool, waiting: Any = None) -> Any:
        layer = cls.on(host_gym().Env)(env)
        layer._monitored, layer._waiting = monitored, waiting or [None]
        return layer

    @property
    def _next_seed(self) -> int | None:
        return self._waiting[0]

    @_next_seed.setter
    def _next_seed(self, seed: int | None) -> None:
        self._waiting[0] = seed

    def __getattr__(self, name: str) -> Any:
        if name == "env" and self._monitored:
            return GymLayer.over(self.gymnasium_env, False, self._waiting)
        if name == "env" and time_limit(self.gymnasium_env) is not None:
            return GymLayer.over(without_time_limits(self.gymnasium_env), False, self._waiting)
        if name == "env" and isinstance(core := self.gymnasium_env.unwrapped, FromGym):
            return core.gym_env.env  # An old env that is itself a wrapper.
        return super().__getattr__(name)
