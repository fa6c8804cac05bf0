"""Tells which API an env speaks, and brings those of gym and DeepMind into Gymnasium."""

import inspect
from typing import Any

import gymnasium

from gymport.common.errors import UsageError

from .deepmind import from_deepmind
from .gym.convention import api_name, parameters
from .gym.incoming import FromGym
from .gym.standin.core import Env as StandInEnv
from .gym.wrapper_stack import assigned_method, held, layers, own_method


def bring_in(
    env: Any, render_mode: str | None = None, max_episode_steps: int | None = None
) -> gymnasium.Env:
    """A Gymnasium env for an env of any API but rllab's, whose bridge builds on this."""
    api = detect_api(env)
    if api == "gymnasium":
        if render_mode not in (None, env.render_mode):
            raise UsageError(
                f"{env} is a Gymnasium env, whose render mode is set when it is made. "
                f"Make it with render_mode={render_mode!r}."
            )
    elif api.startswith("gym "):
        env = _from_gym(env, render_mode)
    else:
        env = from_deepmind(env, api, render_mode)
    if max_episode_steps is None:
        return env
    if not isinstance(env, gymnasium.Env):
        raise UsageError("A game for several players takes no max_episode_steps. Leave it out.")
    return gymnasium.wrappers.TimeLimit(env, max_episode_steps)


def detect_api(env: Any) -> str:
    """The API that an env speaks. It is neither stepped nor reset.

    One of "gymnasium", "rllab", "dm_env", "dm_control", "openspiel", "gym 0.9" (underscore
    methods), "gym 0.21" (seed()), "gym 0.25" (`return_info`) and "gym 0.26".
    """
    if isinstance(env, str) or inspect.isclass(env):
        fix = "Make the env first" if isinstance(env, str) else "Call it to make an env first"
        raise UsageError(f"{env!r} is an id or a class, not an env. {fix}.")
    if any(cls.__name__ in ("VectorEnv", "VecEnv") for cls in type(env).__mro__):
        raise UsageError(
            f"{type(env).__name__} is a vector env. Convert each env, and then vectorise them."
        )
    if isinstance(env, gymnasium.Env) and not isinstance(env, StandInEnv):
        named, takes_any = parameters(env.reset)
        # Without a seed it is an old env whose import was changed, and nothing else.
        if "seed" in named or takes_any:
            return "gymnasium"
    if is_rllab_env(env):
        return "rllab"
    if _has_methods(env, "observation_spec", "action_spec", "reset", "step") and not hasattr(
        env, "action_space"
    ):
        if hasattr(env, "game") and hasattr(env, "get_time_step"):
            return "openspiel"
        return "dm_control" if hasattr(env, "physics") else "dm_env"
    if _has_methods(env, "new_initial_state", "num_players"):
        return "openspiel"
    _check_is_one_env(env)
    return api_name(env)


def is_rllab_env(env: Any) -> bool:
    """Whether this derives from rllab's Env, ours or a copy's, or at least has rllab's spaces."""
    kind = type(env)
    if hasattr(kind, "_speaks_rllab") or any(
        c.__module__ == "rllab.envs.base" for c in kind.__mro__
    ):
        return True
    has_methods = hasattr(kind, "step") and hasattr(kind, "reset")
    return has_methods and hasattr(getattr(env, "observation_space", None), "flat_dim")


def _from_gym(env: Any, render_mode: str | None) -> gymnasium.Env:
    original = held(env, "gymnasium_env")
    came_from_to_gym = original is not None and hasattr(type(env), "_gym_api")
    if came_from_to_gym and env._next_seed is None and render_mode in (None, original.render_mode):
        return original
    return FromGym(env, render_mode)


def _has_methods(env: Any, *names: str) -> bool:
    return all(callable(getattr(env, name, None)) for name in names)


def _check_is_one_env(env: Any) -> None:
    name = type(env).__name__
    if hasattr(env, "possible_agents"):
        raise UsageError(
            f"{name} is a PettingZoo game. Take one player's view of it with "
            "gymport.adapters.pettingzoo.seat(game, agent, opponent=policy)."
        )
    lacking = [
        f"{method}()"
        for method in ("reset", "step")
        if not (_is_written(env, method) or _is_written(env, f"_{method}"))
    ]
    lacking += [s for s in ("observation_space", "action_space") if getattr(env, s, None) is None]
    if lacking:
        raise UsageError(f"{name} is not an env that gymport knows: it lacks {', '.join(lacking)}.")


def _is_written(env: Any, method: str) -> bool:
    """Whether some layer has the method from elsewhere than gym's base class."""
    return any(own_method(layer, method) or assigned_method(layer, method) for layer in layers(env))
