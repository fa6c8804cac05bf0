"""gym 0.21's `SyncVectorEnv`: it resets on the step that ends an episode, and lists the infos."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array

from ...legacy.settings import gym_api
from ..errors import Error
from ..spaces import rebuilt_for_gym, to_gymnasium_space
from . import spaces
from .core import Env


class VectorEnv(Env):
    is_vector_env = True

    def __init__(self, num_envs: int, observation_space: Any, action_space: Any) -> None:
        if gym_api() != "0.21":
            raise Error(
                "The stand-in has only gym 0.21's vector env. "
                "Use Gymnasium's over gymport.adapters.to_gymnasium(env)."
            )
        self.num_envs = num_envs
        self.single_observation_space, self.single_action_space = observation_space, action_space
        self._plain_space = to_gymnasium_space(observation_space)
        self.observation_space = rebuilt_for_gym(
            batch_space(self._plain_space, num_envs), spaces, spaces.Space
        )
        self.action_space = spaces.Tuple((action_space,) * num_envs)


class SyncVectorEnv(VectorEnv):
    """Observations are always new arrays, so `copy` has nothing to do."""

    def __init__(
        self,
        env_fns: Iterable[Callable[[], Any]],
        observation_space: Any = None,
        action_space: Any = None,
        copy: bool = True,
    ) -> None:
        self.envs = [make() for make in env_fns]
        first = self.envs[0]
        self.metadata = first.metadata
        super().__init__(
            len(self.envs),
            first.observation_space if observation_space is None else observation_space,
            first.action_space if action_space is None else action_space,
        )

    def seed(self, seeds: Any = None) -> None:
        if seeds is None or np.ndim(seeds) == 0:
            seeds = [None if seeds is None else seeds + index for index in range(self.num_envs)]
        for env, seed in zip(self.envs, seeds, strict=True):
            env.seed(seed)

    def reset(self) -> Any:  # type: ignore[override]
        return self._batch([env.reset() for env in self.envs])

    def step(self, actions: Any) -> tuple[Any, np.ndarray, np.ndarray, list[Any]]:
        observations, infos = [], []
        rewards, dones = np.zeros(self.num_envs), np.zeros(self.num_envs, bool)
        for index, (env, action) in enumerate(zip(self.envs, actions, strict=True)):
            observation, reward, done, info = env.step(action)
            rewards[index], dones[index] = np.squeeze(reward), done
            observations.append(env.reset() if done else observation)
            infos.append(info)
        return self._batch(observations), rewards, dones, infos

    def close(self) -> None:
        for env in self.envs:
            env.close()

    def _batch(self, observations: list[Any]) -> Any:
        batch: Any = create_empty_array(self._plain_space, self.num_envs)
        return concatenate(self._plain_space, observations, batch)
