"""The two directions between rllab and Gymnasium."""

import math
from numbers import Real
from typing import Any

import gymnasium

from .base import Env


def is_rllab_env(env: Any) -> bool:
    """Whether this derives from rllab's Env, ours or a copy's, or at least has rllab's spaces."""
    if isinstance(env, Env) or any(c.__module__ == "rllab.envs.base" for c in type(env).__mro__):
        return True
    has_methods = hasattr(type(env), "step") and hasattr(type(env), "reset")
    return has_methods and hasattr(getattr(env, "observation_space", None), "flat_dim")


def _horizon(env: Any) -> int | None:
    try:
        horizon = env.horizon
    except (NotImplementedError, AttributeError):
        return None
    steps = float(horizon) if isinstance(horizon, Real) else math.inf
    return math.ceil(steps) if 0 < steps < math.inf else None


def from_rllab(
    env: Any, render_mode: str | None = None, max_episode_steps: int | None = None
) -> gymnasium.Env:
    """A Gymnasium env that truncates at `max_episode_steps`, or else at the env's `horizon`."""
    # Imported late: these modules use `to_gymnasium`, which uses this one.
    from ..convert import to_gymnasium
    from .gym_env import GymEnv
    from .incoming import FromRllab
    from .outgoing import GoalsToRllab, ToRllab

    if type(env) in (ToRllab, GoalsToRllab):
        return to_gymnasium(env.env, render_mode, max_episode_steps)
    adapter = FromRllab(env, render_mode, keep_dtype=type(env).step is GymEnv.step)
    limit = max_episode_steps or _horizon(env)
    return adapter if limit is None else gymnasium.wrappers.TimeLimit(adapter, limit)


def to_rllab(env: Any) -> Any:
    """An rllab env for an env of any supported API. An rllab env is returned as it is.

    A truncated episode ends with `done` and `info["TimeLimit.truncated"]`. Seed it with
    `seed(s)` or `set_seed(s)`.
    """
    from ..convert import to_gymnasium
    from ..goal import has_goals
    from .outgoing import GoalsToRllab, ToRllab

    if is_rllab_env(env):
        return env
    env = to_gymnasium(env)
    return GoalsToRllab(env) if has_goals(env.observation_space) else ToRllab(env)
