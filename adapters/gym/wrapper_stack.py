"""Looks through a stack of wrappers, in releases that forward attributes and those that do not."""

import inspect
from typing import Any

_ABSENT = object()
_BASE_MODULES = ("gym.core", "gymnasium.core", f"{__package__}.standin.core")
_WRAPPER_MODULES = ("gym.wrappers.", f"{__package__}.standin.")
# What `gym.make` adds. None of them changes an observation, a reward or a random draw.
ADDED_BY_MAKE = ("TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "StepAPICompatibility")
# Code that follows `.env` down a stack must stop where the API changes, and the other name
# promises an argument of step().
_NOT_FORWARDED = ("env", "supports_want_render")


def held(layer: Any, name: str, default: Any = None) -> Any:
    """An attribute of this very layer, not one that it forwards.

    Looking in `__dict__` would do, but makes CPython slower at all of that object's attributes.
    """
    try:
        return object.__getattribute__(layer, name)
    except AttributeError:
        return default


def assigned_method(layer: Any, name: str) -> Any:
    """A function that was set on the instance, or None."""
    method = held(layer, name)
    from_class = getattr(method, "__func__", method) is getattr(type(layer), name, None)
    return method if callable(method) and not from_class else None


def layers(env: Any) -> list[Any]:
    """The env and all that it wraps, from the outside in."""
    found = [env]
    while True:
        inner = held(found[-1], "env")
        if not hasattr(inner, "observation_space") or any(inner is layer for layer in found):
            return found
        found.append(inner)


def base_env(env: Any) -> Any:
    """The first layer that is no wrapper. It may still keep another env, as a part, in `env`."""
    stack = layers(env)
    return next((layer for layer in stack if held(layer, "unwrapped") is layer), stack[-1])


def own_method(layer: Any, name: str) -> Any:
    """The method as the layer's class defines it, or None if it is only gym's default."""
    method = getattr(type(layer), name, None)
    # gym 0.25 hides every render() behind a catch-all that warns.
    if getattr(method, "__qualname__", "").startswith("_deprecate_mode"):
        method = inspect.getclosurevars(method).nonlocals["render_func"]  # type: ignore[arg-type]
    if not callable(method) or getattr(method, "__module__", None) in _BASE_MODULES:
        return None
    return method.__get__(layer) if hasattr(method, "__get__") else method


def peel(env: Any) -> tuple[Any, list[Any]]:
    """The env under the outer wrappers that `gym.make` added, and those wrappers."""
    peeled = []
    while (
        type(env).__name__ in ADDED_BY_MAKE
        and type(env).__module__.startswith(_WRAPPER_MODULES)
        and vars(env).get("_max_episode_seconds") is None
    ):
        peeled.append(env)
        env = env.env
    return env, peeled


def step_counters(stack: list[Any]) -> list[Any]:
    """The time limits among these layers: gym's, and the copies of it that projects carry."""
    return [x for x in stack if _defines(x, "_elapsed_steps") and _defines(x, "_max_episode_steps")]


def shortest_limit(stack: list[Any]) -> int | None:
    limits = [counter._max_episode_steps for counter in step_counters(stack)]
    return min((limit for limit in limits if limit is not None), default=None)


def without_time_limit(env: Any) -> tuple[Any, int | None]:
    """An old env without the outer wrappers that `gym.make` added, and the limit that they held."""
    bare, peeled = peel(env)
    return bare, shortest_limit(peeled)


class Forwarding:
    """Reads and writes the attributes of the env inside, at the layer that has them."""

    _inner_name: str

    def _inner_layers(self) -> list[Any]:
        inner = vars(self).get(self._inner_name)
        return [] if inner is None else layers(inner)

    def __getattr__(self, name: str) -> Any:
        if name not in _NOT_FORWARDED and not name.startswith("__"):
            for layer in self._inner_layers():
                if _defines(layer, name):
                    return getattr(layer, name)
            for innermost in self._inner_layers()[-1:]:
                return getattr(innermost, name)
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        stack = [] if _defines(self, name) else self._inner_layers()
        if stack:
            holder = next((layer for layer in stack if _defines(layer, name)), None)
            setattr(base_env(stack[0]) if holder is None else holder, name, value)
        else:
            object.__setattr__(self, name, value)


def _defines(layer: Any, name: str) -> bool:
    return hasattr(type(layer), name) or held(layer, name, _ABSENT) is not _ABSENT
