"""The vector envs of Gymnasium 0.2x. They were envs, so any wrapper could go around them."""

import functools
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import async_vector_env, sync_vector_env

from gymport.common.errors import UsageError

__all__ = ["AsyncVectorEnv", "SyncVectorEnv", "make"]


class _SameStep:
    is_vector_env = True

    def __init__(
        self, env_fns: Any, observation_space: Any = None, action_space: Any = None, **options: Any
    ) -> None:
        if not hasattr(gymnasium.vector, "AutoresetMode"):
            raise UsageError(
                "This program needs vector envs that reset as in Gymnasium 0.29, which 1.0 cannot "
                "do. Install Gymnasium 0.29, or 1.1 or later."
            )
        if observation_space is not None:
            batched = gymnasium.vector.utils.batch_space(observation_space, len(env_fns))
            options["observation_mode"] = batched, observation_space
        options.setdefault("autoreset_mode", gymnasium.vector.AutoresetMode.SAME_STEP)
        super().__init__(list(env_fns), **options)  # type: ignore[call-arg]
        if action_space is not None:
            self.single_action_space = action_space
            self.action_space = gymnasium.vector.utils.batch_space(action_space, len(env_fns))

    def _add_info(self: Any, infos: Any, info: Any, index: int) -> Any:
        """Each key has one array. What is not a number, even a dict, goes into it as an object."""
        for key, value in info.items():
            key = "final_observation" if key == "final_obs" else key
            if key not in infos:
                is_number = type(value) in (int, float, bool) or isinstance(value, np.number)
                empty = type(value)(0) if is_number else None
                infos[key] = np.full(self.num_envs, empty, type(value) if is_number else object)
                infos[f"_{key}"] = np.zeros(self.num_envs, bool)
            infos[key][index], infos[f"_{key}"][index] = value, True
        return infos


class SyncVectorEnv(_SameStep, sync_vector_env.SyncVectorEnv, gymnasium.Env):  # type: ignore[misc]
    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> Any:
        return self.step(self._actions)


class AsyncVectorEnv(_SameStep, async_vector_env.AsyncVectorEnv, gymnasium.Env):  # type: ignore[misc]
    pass


def make(
    id: str, num_envs: int = 1, asynchronous: bool = True, wrappers: Any = None, **kwargs: Any
) -> Any:
    layers = [wrappers] if callable(wrappers) else wrappers or []
    create = functools.partial(_make_one, id, layers, kwargs)
    return (AsyncVectorEnv if asynchronous else SyncVectorEnv)([create] * num_envs)


def _make_one(env_id: str, wrappers: Any, settings: dict[str, Any]) -> Any:
    return functools.reduce(
        lambda env, wrap: wrap(env), wrappers, gymnasium.make(env_id, **settings)
    )


def make_vec(
    id: Any, num_envs: int = 1, vectorization_mode: Any = "async", *rest: Any, **kwargs: Any
) -> Any:
    """Today's default is an env's own vector class, which has another random stream."""
    mode = "vector_entry_point" if vectorization_mode == "custom" else vectorization_mode
    return gymnasium.envs.registration.make_vec(id, num_envs, mode, *rest, **kwargs)
