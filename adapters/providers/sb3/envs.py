"""An old env as SB3 sees it, and one of SB3's wrappers as old code sees it."""

import functools
import sys
from typing import Any

import gymnasium

from ...gym.convention import api_name, fixed_render_mode
from ...gym.drawing import new_metadata
from ...gym.incoming import FromGym
from ...gym.limits import TRUNCATED
from ...gym.release import since
from ...gym.reseeding import seed_method
from ...gym.standin import core
from ...gym.wrapper_stack import held, layers


def is_old(env: Any) -> bool:
    real_base = getattr(sys.modules.get("gym.core"), "Env", core.Env)
    return isinstance(env, core.Env | real_base)


class ForSb3(FromGym):
    """Changes the calls and nothing else: SB3 1 met the env's own values, spaces and attributes."""

    gave_five = gave_info = False

    def __init__(self, env: Any) -> None:
        super().__init__(env)
        for name in "observation_space", "action_space":
            if isinstance(getattr(env, name), gymnasium.Space):
                setattr(self, name, getattr(env, name))  # So it keeps its random stream.
        # SB3 1 could ask any env for a picture, and SB3 2 only one that is in this mode.
        if fixed_render_mode(env) is None and "rgb_array" in new_metadata(env)["render_modes"]:
            self.render_mode = "rgb_array"

    def _bind(self) -> None:
        super()._bind()
        self._cast_observation = lambda observation: observation
        if self._gym_api in ("0.9", "0.21") and seed_method(self._bare):
            self._reset_arguments.discard("seed")  # SB3 1 called seed(), which wrappers override.

    @property
    def _gym_api(self) -> str:
        return api_name(self.gym_env).removeprefix("gym ")

    def __getattr__(self, name: str) -> Any:
        if name in ("env", "seed") and "gym_env" in vars(self):
            return getattr(self.gym_env, name)
        return super().__getattr__(name)

    @property
    def unwrapped(self) -> Any:
        return self.gym_env.unwrapped

    def _split_reset_result(self, result: Any) -> tuple[Any, dict[str, Any]]:
        observation, info = super()._split_reset_result(result)
        was_asked = "return_info" in self._reset_arguments
        self.gave_info = since("0.26") if was_asked else observation is not result
        return observation, info

    def _translate(self, result: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        self.gave_five = len(result) == 5 and not self._is_cut_to_four()
        return super()._translate(result)

    def _is_cut_to_four(self) -> bool:
        """The wrappers of gym 0.25's `make`, which are passed by here, gave four unless asked."""
        converts = any(type(x).__name__ == "StepAPICompatibility" for x in self._peeled)
        return converts and not getattr(self.gym_env.spec, "new_step_api", False)

    def render(self, mode: str | None = None) -> Any:
        return super().render() if mode is None else self.render_as(mode)


class Unseeded(FromGym):
    """For SB3's checker, which seeds the env. That of SB3 1 left the user's seed alone."""

    def reset(self, *, seed: Any = None, options: Any = None) -> Any:
        return super().reset(options=options)


class OldCalls(gymnasium.Wrapper):
    """Comes before one of SB3's wrappers among the bases, where that wraps an old env."""

    _classes: tuple[type, type]

    @property
    def _view(self) -> Any:
        return layers(self)[-1]

    metadata: Any = property(lambda self: self._view.gym_env.metadata)
    render_mode: Any = property(lambda self: getattr(self._view.gym_env, "render_mode", None))
    spec: Any = property(lambda self: self._view.gym_env.spec)

    def reset(self, return_info: bool = False, **kwargs: Any) -> Any:
        observation, info = super().reset(**kwargs)
        return (observation, info) if return_info or self._view.gave_info else observation

    def step(self, action: Any) -> Any:
        result = super().step(action)
        if self._view.gave_five:
            return result
        observation, reward, terminated, truncated, info = result
        if truncated:
            info[TRUNCATED] = not terminated
        return observation, reward, terminated or truncated, info

    def seed(self, seed: Any = None) -> Any:
        return self._view.gym_env.seed(seed)

    def render(self, *args: Any, **kwargs: Any) -> Any:
        return self._view.gym_env.render(*args, **kwargs)

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank, self._classes, vars(self)


@functools.cache
def _old_version(sb3_class: type) -> type:
    return type(sb3_class.__name__, (OldCalls, sb3_class, core.Wrapper), {"__module__": __name__})


@functools.cache
def _speaking_old(own_class: Any, sb3_class: Any) -> type:
    """The class for an instance of SB3's wrapper, or of a subclass, that holds an old env."""
    old = _old_version(sb3_class)
    bases = (old,) if own_class is sb3_class else (own_class, old)
    body = {"__module__": __name__, "_classes": (own_class, sb3_class)}
    return type(own_class.__name__, bases, body)


def make_old(wrapper: Any, sb3_class: Any) -> None:
    """Give the old calls to one of SB3's wrappers, which has or gets a `ForSb3` inside."""
    own_class: Any = type(wrapper)
    wrapper.__class__ = _speaking_old(own_class, sb3_class)


def _blank(own_class: Any, sb3_class: Any) -> Any:
    return object.__new__(_speaking_old(own_class, sb3_class))


def all_layers(env: Any) -> list[Any]:
    """The env and all that it wraps, through every change of API."""
    stack = layers(env)
    inner = held(stack[-1], "gym_env")
    return stack if inner is None else [*stack, *all_layers(inner)]
