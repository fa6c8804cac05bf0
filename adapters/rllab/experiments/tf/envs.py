"""`TfEnv`, and several copies of an env stepped side by side."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...api import tensor_utils
from ...api.base import ProxyEnv


def to_tf_space(space: Any) -> Any:
    """The same space: without symbolic variables, one kind serves both spellings."""
    return space


def _wrapped(wrapper: type, env_cls: type, /, *args: Any, **kwargs: Any) -> Any:
    return wrapper(env_cls(*args, **kwargs))


class TfEnv(ProxyEnv):
    """As in rllab, its spaces are those that the env had when they were first read."""

    @functools.cached_property
    def observation_space(self) -> Any:
        return self.wrapped_env.observation_space

    @functools.cached_property
    def action_space(self) -> Any:
        return self.wrapped_env.action_space

    @property
    def vectorized(self) -> bool:
        return getattr(self.wrapped_env, "vectorized", False)

    def vec_env_executor(self, n_envs: int, max_path_length: float) -> Any:
        return self.wrapped_env.vec_env_executor(n_envs=n_envs, max_path_length=max_path_length)

    @classmethod
    def wrap(cls, env_cls: type, **extra_kwargs: Any) -> Callable[..., "TfEnv"]:
        """A constructor of `env_cls` whose envs come wrapped."""
        return functools.partial(_wrapped, cls, env_cls, **extra_kwargs)


class VecEnvExecutor:
    """Steps all the envs, then resets those whose path has ended or is at its longest."""

    def __init__(self, envs: Sequence[Any], max_path_length: float | None) -> None:
        self.envs, self.max_path_length = envs, max_path_length
        self.num_envs = len(envs)
        self.observation_space, self.action_space = envs[0].observation_space, envs[0].action_space
        self.ts = np.zeros(len(envs), dtype=int)

    def reset(self) -> list[Any]:
        self.ts.fill(0)
        return [env.reset() for env in self.envs]

    def step_each(self, action_n: Any) -> tuple[list[Any], np.ndarray, np.ndarray, list[Any]]:
        """As `step`, but each env's info stays a dict of its own."""
        steps = [env.step(action) for env, action in zip(self.envs, action_n, strict=True)]
        observations, rewards, ended, infos = map(list, zip(*steps, strict=True))
        self.ts += 1
        dones = np.array(ended, dtype=bool) | (self.ts >= (self.max_path_length or np.inf))
        for index in np.flatnonzero(dones).tolist():
            observations[index] = self.envs[index].reset()
        self.ts[dones] = 0
        return observations, tensor_utils.stack_tensor_list(rewards), dones, infos

    def step(self, action_n: Any) -> tuple[list[Any], np.ndarray, np.ndarray, dict[Any, Any]]:
        observations, rewards, dones, infos = self.step_each(action_n)
        return observations, rewards, dones, tensor_utils.stack_tensor_dict_list(infos)

    def terminate(self) -> None:
        for env in self.envs:
            env.terminate()
