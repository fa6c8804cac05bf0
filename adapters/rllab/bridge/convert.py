"""The two directions between rllab and Gymnasium."""

import math
from numbers import Real
from typing import Any

import gymnasium

from ...gym.goals import has_goals
from ...inbound import bring_in
from .incoming import FromRllab
from .outgoing import GoalsToRllab, ToRllab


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
    if type(env) in (ToRllab, GoalsToRllab) or "_is_bare_bridge" in vars(type(env)):
        return bring_in(env.env, render_mode, max_episode_steps)
    stepping_class = next(kind for kind in type(env).__mro__ if "step" in vars(kind))
    adapter = FromRllab(
        env, render_mode, keep_dtype="_steps_in_gyms_dtypes" in vars(stepping_class)
    )
    limit = max_episode_steps or _horizon(env)
    return adapter if limit is None else gymnasium.wrappers.TimeLimit(adapter, limit)


def as_rllab(env: gymnasium.Env) -> Any:
    """A Gymnasium env with rllab's calls and spaces."""
    return GoalsToRllab(env) if has_goals(env.observation_space) else ToRllab(env)
