"""The conversions that take an env of any API. The bridges below them take Gymnasium's."""

import sys
from typing import Any

import gymnasium

from gymport.common.arguments import whole_number
from gymport.common.errors import UsageError

from .gym.outgoing import as_gym
from .hook.activation import is_active
from .hook.rllab_choice import hosted_rllab
from .inbound import bring_in, detect_api, is_rllab_env
from .rllab.bridge.convert import as_rllab, from_rllab

__all__ = ["detect_api", "to_gym", "to_gymnasium", "to_pettingzoo", "to_rllab"]


def to_gymnasium(
    env: Any, render_mode: str | None = None, max_episode_steps: int | None = None
) -> gymnasium.Env:
    """A Gymnasium env for an env of any gym era, rllab, dm_env, dm_control or OpenSpiel.

    A Gymnasium env is returned as it is. `max_episode_steps` adds a time limit to any that the env
    has. An OpenSpiel game for several players gives a PettingZoo env, as Shimmy makes it.
    """
    if max_episode_steps is not None:
        max_episode_steps = whole_number("max_episode_steps", max_episode_steps, 1, sys.maxsize)
    way_in = from_rllab if detect_api(env) == "rllab" else bring_in
    return way_in(env, render_mode, max_episode_steps)


def to_gym(env: Any, api: str = "0.21") -> Any:
    """An env for old training code: a `gym.Env` with gym's spaces, or the stand-in's without gym.

    `api="0.21"` has seed(), a bare observation from reset() and four results from step().
    `api="0.26"` has reset(seed=) and five results.
    """
    if api not in ("0.21", "0.26"):
        raise UsageError(f'api must be "0.21" (four results) or "0.26" (five), not {api!r}.')
    return as_gym(to_gymnasium(env), api)


def to_rllab(env: Any) -> Any:
    """An rllab env for an env of any supported API. An rllab env is returned as it is.

    A truncated episode ends with `done` and `info["TimeLimit.truncated"]`. Seed it with
    `seed(s)` or `set_seed(s)`. Under a hosted rllab it has that copy's base class and spaces.
    """
    if is_rllab_env(env):
        return env
    if is_active() and hosted_rllab():
        from .rllab.envs.hosted import as_hosted

        return as_hosted(to_gymnasium(env))
    return as_rllab(to_gymnasium(env))


def to_pettingzoo(
    env: Any, render_mode: str | None = None, max_episode_steps: int | None = None, **options: Any
) -> Any:
    """A PettingZoo parallel env for a gym env that gives lists or dicts with a result per agent.

    `gymport.adapters.pettingzoo.to_pettingzoo` describes the further options.
    """
    from .pettingzoo import to_pettingzoo  # Late, since PettingZoo is an extra.

    return to_pettingzoo(env, render_mode, max_episode_steps, **options)
