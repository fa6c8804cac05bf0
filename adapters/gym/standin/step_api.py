"""Converts a step's results between the four of early gym and the five of gym 0.26."""

from typing import Any

import numpy as np

from .. import changes
from ..limits import TRUNCATED, as_dict
from ..release import had, since


def with_five_results(step_returns: Any, is_vector_env: bool = False) -> Any:
    """`done` split into `terminated` and `truncated`, by the time limit's mark in the info."""
    if len(step_returns) == 5:
        return step_returns
    observation, reward, done, info = step_returns
    if not is_vector_env:
        info = as_dict(info)
        cut_short = info.pop(TRUNCATED, False)
        return observation, reward, done and not cut_short, done and cut_short, info
    if isinstance(info, dict):
        cut_short = np.asarray(info.pop(TRUNCATED, False), bool)
        info.pop(f"_{TRUNCATED}", None)
    else:
        cut_short = np.array([one.pop(TRUNCATED, False) for one in info], bool)
    done = np.asarray(done, bool)
    return observation, reward, done & ~cut_short, done & cut_short, info


def with_four_results(step_returns: Any, is_vector_env: bool = False) -> Any:
    """The two flags joined into `done`. The info of an episode's last step says which it was."""
    if len(step_returns) == 4:
        return step_returns
    observation, reward, terminated, truncated, info = step_returns
    done = np.logical_or(terminated, truncated) if is_vector_env else terminated or truncated
    is_marked = truncated if had(changes.UNMARKED_END) else done
    if not is_vector_env:
        if is_marked:
            info[TRUNCATED] = truncated and not terminated
        return observation, reward, done, info
    cut_short = done & np.logical_not(terminated)
    if not isinstance(info, dict):
        for index in np.flatnonzero(is_marked):
            info[index][TRUNCATED] = cut_short[index]
    elif np.any(is_marked):
        info[TRUNCATED] = cut_short
    return observation, reward, done, info


def step_api_compatibility(
    step_returns: Any,
    output_truncation_bool: bool | None = None,
    is_vector_env: bool = False,
    new_step_api: bool | None = None,
) -> Any:
    """Five results or four, as asked. gym 0.25 and 0.26 differ in the flag's name and default."""
    flags = output_truncation_bool, new_step_api, since("0.26")
    five = next(flag for flag in flags if flag is not None)
    return (with_five_results if five else with_four_results)(step_returns, is_vector_env)


def is_vector(env: Any) -> bool:
    return getattr(env, "is_vector_env", False)
