"""Finds and removes the time limit in a stack of wrappers, of Gymnasium or any gym."""

from typing import Any

from ...gym.incoming import FromGym
from ...gym.wrapper_stack import layers, shortest_limit, step_counters


def time_limit(env: Any) -> int | None:
    """The number of steps after which the env's wrappers end an episode."""
    stack = layers(env)
    if isinstance(stack[-1], FromGym):
        stack += layers(stack[-1].gym_env)
    return shortest_limit(stack)


def without_time_limits(env: Any) -> Any:
    """The stack without its time limits. The caller's own stack keeps them."""
    stack = layers(env)
    counters = step_counters(stack[:-1])
    inner = stack[-1]
    if isinstance(inner, FromGym) and time_limit(inner) is not None:
        inner = type(inner)(without_time_limits(inner.gym_env), inner.render_mode)
    return rewrapped([x for x in stack[:-1] if not any(x is c for c in counters)], inner)


def rewrapped(wrappers: list[Any], inner: Any) -> Any:
    """The wrappers, outermost first, around `inner`. A twin serves for one that holds another."""
    for wrapper in reversed(wrappers):
        inner = wrapper if wrapper.env is inner else _around(wrapper, inner)
    return inner


def _around(wrapper: Any, env: Any) -> Any:
    """A twin of the wrapper, around another env."""
    twin = object.__new__(type(wrapper))
    vars(twin).update(vars(wrapper), env=env)
    if "_cached_spec" in vars(twin):
        twin._cached_spec = None  # It names the limit.
    return twin
