"""gym's env checkers. A fault is an `AssertionError`, and a doubt is a warning."""

import contextlib
import numbers
import warnings
from typing import Any

import numpy as np
from gymnasium.utils.env_checker import data_equivalence

from ..convention import render_takes_mode, reset_arguments
from ..drawing import new_metadata
from ..errors import ResetNeeded
from ..release import since
from ..spaces import space_kind
from . import spaces
from .core import Env, GoalEnv, Wrapper, gives_info

_STEPS_WATCHED_FOR_NAN = 10


def check_env(env: Any, warn: bool | None = True, skip_render_check: bool | None = None) -> None:
    """Check an env against the API that the stand-in speaks.

    Under 0.21 and 0.26 it resets and steps as often as gym's did, so seeded scripts go on alike.
    """
    _require(isinstance(env, Env), f"{type(env).__name__} must derive from gym.Env.")
    _check_spaces(env)
    if since("0.26"):
        _check_reset(env, env.reset(), {})
        check_reset_seed(env)
        _check_reset(env, env.reset(options={}), {})
    else:
        with contextlib.suppress(ResetNeeded, AssertionError):  # It has not been reset yet.
            env.step(env.action_space.sample())
    _check_reset(env, env.reset(), {})
    _check_step(env, env.step(env.action_space.sample()))
    if not (not since("0.26") if skip_render_check is None else skip_render_check):
        _check_rendering(env)
    kinds = {space_kind(env.observation_space), space_kind(env.action_space)}
    if not since("0.26") and not kinds & {"Dict", "Tuple"}:
        for _ in range(_STEPS_WATCHED_FOR_NAN):
            observation, reward, *_ = env.step(env.action_space.sample())
            if warn and not (_is_finite(observation) and _is_finite(reward)):
                warnings.warn(f"{env} gave NaN or infinity from step().", stacklevel=2)
    if since("0.22") and not since("0.26") and "seed" in reset_arguments(env):
        check_reset_seed(env)


def _require(holds: Any, fault: str) -> None:
    if not holds:
        raise AssertionError(fault)


def _is_finite(value: Any) -> bool:
    array = np.asarray(value)
    return array.dtype.kind != "f" or bool(np.isfinite(array).all())


def _check_spaces(env: Any) -> None:
    for name in "action_space", "observation_space":
        space = getattr(env, name, None)
        _require(isinstance(space, spaces.Space), f"{name} must be a gym.Space, not {space!r}.")
        if isinstance(space, spaces.Box):
            _require(not np.any(space.low > space.high), f"{name} has a low above its high.")


def _check_observation(env: Any, observation: Any, call: str) -> None:
    space = env.observation_space
    if isinstance(space, spaces.Box):
        _require(isinstance(observation, np.ndarray), f"{call} must give a NumPy array.")
    _require(space.contains(observation), f"{call} gave {observation!r}, which is not in {space}.")


def _check_reset(env: Any, result: Any, keywords: dict[str, Any]) -> None:
    if gives_info(keywords):
        is_pair = isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], dict)
        _require(is_pair, "reset() must give an observation and a dict of info.")
        result = result[0]
    _check_observation(env, result, "reset()")


def _check_step(env: Any, result: Any) -> None:
    counts = (5,) if since("0.26") else (4, 5) if since("0.25") else (4,)
    wanted = " or ".join(map(str, counts))
    _require(len(result) in counts, f"step() must give {wanted} results, not {len(result)}.")
    observation, reward, *ends, info = result
    _check_observation(env, observation, "step()")
    _require(isinstance(reward, numbers.Real), f"The reward must be a number, not {reward!r}.")
    for flag in ends:
        _require(isinstance(flag, bool | np.bool_), f"An end must be a bool, not {flag!r}.")
    _require(isinstance(info, dict), f"The info must be a dict, not {info!r}.")
    if isinstance(env, GoalEnv):
        goals = observation["achieved_goal"], observation["desired_goal"]
        _require(
            reward == env.compute_reward(*goals, info), "compute_reward() gives another reward."
        )


def check_reset_seed(env: Any) -> None:
    _require("seed" in reset_arguments(env), "reset() must take a seed.")
    first, again, _ = (env.reset(seed=seed) for seed in (123, 123, 456))
    if gives_info({}):
        first, again = first[0], again[0]
    if env.spec is not None and not env.spec.nondeterministic:
        _require(data_equivalence(first, again), "reset() gave two observations for one seed.")


def _check_rendering(env: Any) -> None:
    if env.render_mode is not None and since("0.25"):
        env.render()
    elif not since("0.26") and render_takes_mode(env):
        for mode in new_metadata(env)["render_modes"]:
            env.render(mode=mode)
        env.close()


class PassiveEnvChecker(Wrapper):
    """Looks at the first reset and the first step. It only warns, so it stops no env."""

    checked_reset = checked_step = checked_render = False

    def reset(self, **kwargs: Any) -> Any:
        result = self.env.reset(**kwargs)
        if not self.checked_reset:
            self.checked_reset = True
            _warn_of_faults(_check_reset, self.env, result, kwargs)
        return result

    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        if not self.checked_step:
            self.checked_step = True
            _warn_of_faults(_check_step, self.env, result)
        return result


def _warn_of_faults(check: Any, env: Any, *arguments: Any) -> None:
    try:
        if isinstance(env.observation_space, spaces.Space):
            check(env, *arguments)
    except AssertionError as fault:
        warnings.warn(f"In {env}, {fault}", stacklevel=3)
