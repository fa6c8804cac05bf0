"""gym's `SyncVectorEnv`, which steps its envs one after another."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from .base import VectorEnv, call_on, step_and_restart


class SyncVectorEnv(VectorEnv):
    def __init__(
        self,
        env_fns: Iterable[Callable[[], Any]],
        observation_space: Any = None,
        action_space: Any = None,
        copy: bool = True,
        new_step_api: bool = False,
    ) -> None:
        self.env_fns = list(env_fns)
        self.envs = [make() for make in self.env_fns]
        first = self.envs[0]
        self.metadata, self.copy = first.metadata, copy
        super().__init__(
            len(self.envs),
            first.observation_space if observation_space is None else observation_space,
            first.action_space if action_space is None else action_space,
            new_step_api,
        )
        for env in self.envs:
            self._check_spaces(env.observation_space, env.action_space)
        # Subclasses that write their own step_wait() use these.
        self._actions: Any = None
        self._rewards = np.zeros(self.num_envs)
        self._dones, self._terminateds, self._truncateds = np.zeros((3, self.num_envs), bool)

    def seed(self, seed: Any = None, seeds: Any = None) -> None:
        each = self._each_seed(seed if seeds is None else seeds)
        for env, own in zip(self.envs, each, strict=True):
            env.seed(own)

    def reset_wait(self, **keywords: Any) -> Any:
        self._dones[:] = self._terminateds[:] = self._truncateds[:] = False
        pairs = zip(self.envs, self._each_reset(keywords), strict=True)
        return self._joined_resets([env.reset(**own) for env, own in pairs], keywords)

    def step_async(self, actions: Any) -> None:
        self._actions = self._each_action(actions)

    def step_wait(self) -> Any:
        pairs = zip(self.envs, self._actions, strict=True)
        return self._joined_steps([step_and_restart(env, action) for env, action in pairs])

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        return tuple(call_on(env, name, args, kwargs) for env in self.envs)

    def set_attr(self, name: str, values: Any) -> None:
        for env, value in zip(self.envs, self._each_value(values), strict=True):
            setattr(env, name, value)

    def close_extras(self, **kwargs: Any) -> None:
        for env in self.envs:
            env.close()
