"""A Gymnasium env, seen as an env of gym 0.21 or 0.26."""

import secrets
from typing import Any

import gymnasium
import numpy as np

from gymport.common.errors import UsageError

from ..moved import moved_names
from .casting import caster, holds_graph
from .convention import api_name
from .drawing import ModeSwitch, old_metadata
from .goals import has_goals
from .incoming import FromGym
from .installed_gym import host_gym, to_gym_space
from .late_base import Hosted
from .limits import TRUNCATED, CutShort
from .reseeding import seed_method
from .seeding import RandomNumberGenerator
from .standin.registration import EnvSpec
from .wrapper_stack import Forwarding, layers

__getattr__ = moved_names(__name__)


def as_gym(env: gymnasium.Env, api: str) -> Any:
    """A Gymnasium env with the calls of gym "0.21" or "0.26"."""
    gym = host_gym()
    if isinstance(env, FromGym) and _can_go_back(env, api, gym.Env):
        return env.gym_env
    if api == "0.21" and hasattr(gym, "GoalEnv") and _is_goal_env(env):
        return ToGoalEnv.on(gym.GoalEnv)(env)
    return (ToGym21 if api == "0.21" else ToGym26).on(gym.Env)(env)


def _is_goal_env(env: gymnasium.Env) -> bool:
    rewards_goals = any(hasattr(layer, "compute_reward") for layer in layers(env))
    return rewards_goals and has_goals(env.observation_space)


def _can_go_back(env: FromGym, api: str, base: type) -> bool:
    """Whether the old env inside is already all that `to_gym` promises."""
    old = env.gym_env
    # Wrappers of gym 0.10 and earlier mark no time limit, and those of 0.26 want five results.
    wrappers_fit = all(
        hasattr(type(wrapper), "__getattr__") and (api == "0.26" or hasattr(type(wrapper), "seed"))
        for wrapper in layers(old)[:-1]
    )
    unchanged = env.render_mode is None and env._streams is None
    can_seed = api == "0.26" or seed_method(old) is not None
    return (
        isinstance(old, base)
        and api_name(old) == f"gym {api}"
        and wrappers_fit
        and unchanged
        and can_seed
    )


class ToGym(Forwarding, Hosted):
    """What both APIs share. The Gymnasium env is `gymnasium_env`; its attributes show through."""

    _inner_name = "gymnasium_env"
    # Else gym.make takes helpers named _step and _reset for the methods of an early env.
    _gym_disable_underscore_compat = True
    _next_seed: int | None = None
    spec: Any = None  # Read-only on the base class of gym 0.9.

    def __init__(self, env: gymnasium.Env) -> None:
        self.observation_space = to_gym_space(env.observation_space)
        self.action_space = to_gym_space(env.action_space)
        self.metadata = old_metadata(env.metadata)
        self.spec = env.spec and EnvSpec.from_gymnasium(env.spec)
        self._has_graphs = holds_graph(env.observation_space) or holds_graph(env.action_space)
        self._modes = ModeSwitch(env.unwrapped)
        self._was_truncated = False
        self.gymnasium_env = env
        vars(self)["reward_range"] = getattr(env.unwrapped, "reward_range", (-np.inf, np.inf))

    @property
    def np_random(self) -> Any:
        return self.gymnasium_env.np_random

    @np_random.setter
    def np_random(self, generator: Any) -> None:
        self.gymnasium_env.np_random = generator

    _np_random = np_random  # gym's checker reads it by this name.

    @property
    def render_mode(self) -> str | None:
        return self.gymnasium_env.render_mode

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        self.gymnasium_env.unwrapped.render_mode = mode

    def _reset_inner(self, seed: Any, options: Any) -> tuple[Any, dict[str, Any]]:
        seed = self._next_seed if seed is None else int(seed)
        observation, info = self.gymnasium_env.reset(seed=seed, options=options)
        self._next_seed = None
        return self._observed(observation), info

    def _step_inner(self, action: Any) -> Any:
        env = self.gymnasium_env
        if not self._has_graphs:
            return env.step(action)
        observation, *rest = env.step(caster(env.action_space)(action))
        return self._observed(observation), *rest

    def _observed(self, observation: Any) -> Any:
        return caster(self.observation_space)(observation) if self._has_graphs else observation

    def close(self) -> None:
        self._modes.window.close()
        self.gymnasium_env.close()

    def __del__(self) -> None:
        """Early releases close an env when it is collected, but the one inside may be in use."""

    def __str__(self) -> str:
        return f"<{type(self).__name__}{self.gymnasium_env}>"


class ToGym21(ToGym):
    _gym_api = "0.21"
    _made_by_gym = False

    @property
    def np_random(self) -> Any:
        """The env's own stream, with the `randint` that old wrappers call."""
        generator = self.gymnasium_env.np_random
        is_plain = type(generator) is np.random.Generator
        return RandomNumberGenerator(generator.bit_generator) if is_plain else generator

    @np_random.setter
    def np_random(self, generator: Any) -> None:
        self.gymnasium_env.np_random = generator

    def seed(self, seed: int | None = None) -> list[int]:
        """`np_random` is seeded at once. Gymnasium seeds all else at a reset, so at the next."""
        if seed is not None and not (isinstance(seed, int | np.integer) and seed >= 0):
            raise UsageError(f"A seed is a whole number from 0 up, or None, not {seed!r}.")
        self._next_seed = chosen = secrets.randbits(32) if seed is None else int(seed)
        gymnasium.Env.reset(self.gymnasium_env.unwrapped, seed=chosen)
        return [chosen]

    def reset(self, *, seed: Any = None, return_info: bool = False, options: Any = None) -> Any:
        """The keywords are those of gym 0.22 to 0.25, which also gave four results."""
        observation, info = self._reset_inner(seed, options)
        return (observation, info) if return_info else observation

    def step(self, action: Any) -> tuple[Any, Any, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self._step_inner(action)
        # Lets to_gymnasium tell, through any wrappers, that both ends came on one step.
        vars(self)["_was_truncated"] = truncated
        if truncated:
            info = {**info, TRUNCATED: not terminated}
            info = CutShort(info) if self._made_by_gym and not terminated else info
        return observation, reward, bool(terminated or truncated), info

    def render(self, mode: str | None = None, close: bool = False) -> Any:
        if close:
            return self._modes.window.close()
        inner = self.gymnasium_env.unwrapped
        mode = mode or self.render_mode or "human"
        if isinstance(inner, FromGym) and inner is self.gymnasium_env:
            return inner.render_as(mode)
        return self._modes.render(mode, self.gymnasium_env.render)


class ToGoalEnv(ToGym21):
    """Old HER code asks `isinstance(env, gym.GoalEnv)`."""

    def compute_reward(self, *args: Any, **kwargs: Any) -> Any:
        return self.__getattr__("compute_reward")(*args, **kwargs)


class ToGym26(ToGym):
    _gym_api = "0.26"

    def reset(self, *, seed: Any = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        return self._reset_inner(seed, options)

    def step(self, action: Any) -> Any:
        return self._step_inner(action)

    def render(self) -> Any:
        return self.gymnasium_env.render()
