"""gym's base classes. They take subclasses written for any release."""

import inspect
import math
from collections.abc import Callable
from types import GenericAlias
from typing import Any, TypeVar

from .. import seeding
from ..env_source import is_helper
from ..errors import Error
from ..goals import GOAL_KEYS
from ..release import since
from .step_api import is_vector, step_api_compatibility

__all__ = [
    "ActType",
    "ActionWrapper",
    "Env",
    "GoalEnv",
    "ObsType",
    "ObservationWrapper",
    "RenderFrame",
    "RewardWrapper",
    "Wrapper",
]

ObsType = TypeVar("ObsType")
ActType = TypeVar("ActType")
RenderFrame = TypeVar("RenderFrame")

_STAND_IN = f"{__package__}."
_ONCE_UNDERSCORED = ("step", "reset", "seed", "render", "close", "observation", "reward", "action")
# gym passed these on even where the caller gave none, so early methods could do without defaults.
_ALWAYS_GIVEN = {"seed": None, "mode": "human", "close": False}
# Where gym kept a wrapper's own values, and so where its pickles have them.
_KEPT_AS = {x: f"_{x}" for x in ("action_space", "metadata", "observation_space", "reward_range")}


def gives_info(reset_keywords: dict[str, Any]) -> bool:
    """Whether a reset() with these keywords returns an info beside the observation."""
    return since("0.26") or bool(reset_keywords.get("return_info"))


class Env:
    metadata: Any = {"render.modes": [], "render_modes": []}
    reward_range: Any = (-math.inf, math.inf)
    render_mode: Any = None
    spec: Any = None
    action_space: Any = None
    observation_space: Any = None
    _np_random: Any = None
    _brought_generator = False

    __class_getitem__: Any = classmethod(GenericAlias)

    def __init_subclass__(cls, **kwargs: Any) -> None:
        """Let `_step` and its kin answer to their public names, as they did up to gym 0.9.4."""
        super().__init_subclass__(**kwargs)
        if cls.__module__.startswith(_STAND_IN):
            _add_underscore_names(cls)
            return
        is_early = not (_is_users(cls, "step") or _is_users(cls, "reset"))
        for name in _ONCE_UNDERSCORED:
            if _is_users(cls, name) or not (hasattr(cls, name) and _is_users(cls, f"_{name}")):
                continue
            # Beside a public step(), `_reset` may be a helper to a reset() that is inherited.
            inherited = name in ("step", "reset") and getattr(cls, name) is not getattr(Env, name)
            if is_early or not (inherited and is_helper(cls, f"_{name}")):
                setattr(cls, name, _calling_underscore(name))

    @property
    def np_random(self) -> Any:
        if self._np_random is None and "np_random" in vars(self):  # As gym 0.21 pickled it.
            self.np_random = vars(self).pop("np_random")
        # Only gym 0.22 and later gave an env a generator unasked, so theirs is the stream.
        if self._np_random is None:
            self._np_random, _ = seeding.modern_random(None)
        return self._np_random

    @np_random.setter
    def np_random(self, generator: Any) -> None:
        self._np_random, self._brought_generator = generator, generator is not None

    @property
    def unwrapped(self) -> Any:
        return self

    def step(self, action: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no step().")

    def reset(self, *, seed: Any = None, return_info: bool = False, options: Any = None) -> Any:
        if seed is not None:
            self._np_random, _ = seeding.modern_random(seed)

    def seed(self, seed: Any = None) -> Any:
        if self._brought_generator and not since("0.22"):
            return []  # gym 0.21 left it alone.
        self._np_random, seed = seeding.modern_random(seed)
        return [seed]

    def render(self, mode: str = "human", close: bool = False) -> Any:
        if not close:
            raise NotImplementedError(f"{type(self).__name__} has no render().")

    def close(self) -> None:
        # Early envs shut their window when asked to render with close=True.
        draw: Any = getattr(type(self), "_render", None)
        if _is_users(type(self), "_render") and "close" in inspect.signature(draw).parameters:
            _calling_underscore("render")(self, close=True)

    def __enter__(self) -> "Env":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __str__(self) -> str:
        return f"<{type(self).__name__}{f'<{self.spec.id}>' if self.spec else ' instance'}>"


def _is_users(cls: type, name: str) -> bool:
    method = getattr(cls, name, None)
    module = str(getattr(method, "__module__", ""))
    return callable(method) and not module.startswith((_STAND_IN, "gymnasium."))


def _calling_underscore(name: str) -> Callable[..., Any]:
    def public(self: Env, *args: Any, **kwargs: Any) -> Any:
        method = getattr(type(self), f"_{name}")
        if name in ("seed", "render"):
            unfilled = list(inspect.signature(method).parameters)[1 + len(args) :]
            kwargs = {
                **{key: _ALWAYS_GIVEN[key] for key in _ALWAYS_GIVEN.keys() & unfilled},
                **kwargs,
            }
        return method(self, *args, **kwargs)

    return public


def _add_underscore_names(cls: type) -> None:
    """For early subclasses that call `super()._step`."""
    for name in ("step", "reset", "seed", "render", "close"):
        if name in vars(cls):
            setattr(cls, f"_{name}", vars(cls)[name])


_add_underscore_names(Env)


class GoalEnv(Env):
    def reset(self, **kwargs: Any) -> Any:
        super().reset(**kwargs)
        if missing := set(GOAL_KEYS) - set(getattr(self.observation_space, "spaces", ())):
            raise Error(f"A GoalEnv needs a Dict observation space with {sorted(missing)}.")

    def compute_reward(self, achieved_goal: Any, desired_goal: Any, info: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no compute_reward().")


class FromInner:
    """The wrapped env's attribute, until the wrapper is given one of its own."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, wrapper: Any, owner: Any = None) -> Any:
        if wrapper is None:
            return getattr(Env, self.name, None)
        own = vars(wrapper).get(_KEPT_AS[self.name]) if self.name in _KEPT_AS else None
        return getattr(wrapper.env, self.name) if own is None else own


class Wrapper(Env):
    action_space = FromInner()
    observation_space = FromInner()
    reward_range = FromInner()
    metadata = FromInner()
    render_mode = FromInner()
    spec = FromInner()
    new_step_api = False

    def __init__(self, env: Any, new_step_api: bool = False) -> None:
        self.env, self.new_step_api = env, new_step_api

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "env":
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
        return getattr(self.env, name)

    @classmethod
    def class_name(cls) -> str:
        return cls.__name__

    @property
    def np_random(self) -> Any:
        own = self._np_random or vars(self).get("np_random")  # gym 0.21 pickled it by that name.
        return self.env.np_random if own is None else own

    @np_random.setter
    def np_random(self, generator: Any) -> None:
        if since("0.24"):
            self.env.np_random = generator
        else:
            self._np_random = generator  # In gym 0.21 the env inside kept its own.

    @property
    def unwrapped(self) -> Any:
        return self.env.unwrapped

    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        if since("0.25") and not since("0.26"):  # There, each wrapper chose for itself.
            return step_api_compatibility(result, self.new_step_api, is_vector(self.env))
        return result

    def reset(self, **kwargs: Any) -> Any:
        return self.env.reset(**kwargs)

    def seed(self, seed: Any = None) -> Any:
        return self.env.seed(seed)

    def render(self, *args: Any, **kwargs: Any) -> Any:
        if not args and "mode" not in kwargs and _needs_mode(self.env):
            args = ("human",)
        return self.env.render(*args, **kwargs)

    def close(self) -> Any:
        return self.env.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}{self.env}>"

    __str__ = __repr__


def _needs_mode(env: Any) -> bool:
    """gym 0.21's wrappers always named a mode, so envs could do without a default."""
    code = getattr(env.render, "__code__", None)
    takes_mode = code is not None and code.co_varnames[1:2] == ("mode",)
    return takes_mode and not since("0.25") and getattr(env, "render_mode", None) is None


class ObservationWrapper(Wrapper):
    def reset(self, **kwargs: Any) -> Any:
        result = self.env.reset(**kwargs)
        if gives_info(kwargs):
            return self.observation(result[0]), result[1]
        return self.observation(result)

    def step(self, action: Any) -> Any:
        observation, *rest = self.env.step(action)
        return self.observation(observation), *rest

    def observation(self, observation: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no observation().")


class RewardWrapper(Wrapper):
    def step(self, action: Any) -> Any:
        observation, reward, *rest = self.env.step(action)
        return observation, self.reward(reward), *rest

    def reward(self, reward: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no reward().")


class ActionWrapper(Wrapper):
    def step(self, action: Any) -> Any:
        return self.env.step(self.action(action))

    def action(self, action: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no action().")

    def reverse_action(self, action: Any) -> Any:
        if hasattr(type(self), "_reverse_action"):
            return self._reverse_action(action)
        raise NotImplementedError(f"{type(self).__name__} has no reverse_action().")
