"""gym's wrappers around episodes, actions and rewards. Each takes four results or five."""

import time
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from ..errors import Error, ResetNeeded
from ..limits import mark_truncated
from .core import ActionWrapper, RewardWrapper, Wrapper
from .spaces import Box


class TimeLimit(Wrapper):
    def __init__(self, env: Any, max_episode_steps: int | None = None) -> None:
        super().__init__(env)
        if env.spec is not None:
            max_episode_steps = max_episode_steps or env.spec.max_episode_steps
            env.spec.max_episode_steps = max_episode_steps
        self._max_episode_steps = max_episode_steps
        self._elapsed_steps: int | None = None

    def reset(self, **kwargs: Any) -> Any:
        self._elapsed_steps = 0
        return self.env.reset(**kwargs)

    def step(self, action: Any) -> Any:
        if self._elapsed_steps is None:
            raise ResetNeeded("Call reset() before step().")
        result = self.env.step(action)
        self._elapsed_steps += 1
        if self._max_episode_steps is None or self._elapsed_steps < self._max_episode_steps:
            return result
        return mark_truncated(result)


class OrderEnforcing(Wrapper):
    def __init__(self, env: Any) -> None:
        super().__init__(env)
        self._has_reset = False

    def reset(self, **kwargs: Any) -> Any:
        self._has_reset = True
        return self.env.reset(**kwargs)

    def step(self, action: Any) -> Any:
        if not self._has_reset:
            raise ResetNeeded("Call reset() before step().")
        return self.env.step(action)


def is_vector(env: Any) -> bool:
    return getattr(env, "is_vector_env", False)


class RecordEpisodeStatistics(Wrapper):
    def __init__(self, env: Any, deque_size: int = 100) -> None:
        super().__init__(env)
        self.num_envs = getattr(env, "num_envs", 1)
        self.episode_count = 0
        self.return_queue: deque[Any] = deque(maxlen=deque_size)
        self.length_queue: deque[int] = deque(maxlen=deque_size)
        self._started = time.perf_counter()
        self._start_episode()

    def _start_episode(self) -> None:
        self.episode_returns = np.zeros(self.num_envs, np.float32)  # As gym summed them.
        self.episode_lengths = np.zeros(self.num_envs, np.int32)

    def reset(self, **kwargs: Any) -> Any:
        self._start_episode()
        return self.env.reset(**kwargs)

    def step(self, action: Any) -> Any:
        observation, reward, *ends, info = self.env.step(action)
        self.episode_returns += reward
        self.episode_lengths += 1
        infos = list(info) if is_vector(self.env) else [info]
        for index in np.flatnonzero(np.any(ends, axis=0)):
            total, length = self.episode_returns[index], self.episode_lengths[index]
            seconds = round(time.perf_counter() - self._started, 6)
            infos[index] = {**infos[index], "episode": {"r": total, "l": length, "t": seconds}}
            self.return_queue.append(total)
            self.length_queue.append(length)
            self.episode_count += 1
            self.episode_returns[index] = self.episode_lengths[index] = 0
        return observation, reward, *ends, infos if is_vector(self.env) else infos[0]


class ClipAction(ActionWrapper):
    def action(self, action: Any) -> Any:
        return np.clip(action, self.env.action_space.low, self.env.action_space.high)


class RescaleAction(ActionWrapper):
    def __init__(
        self, env: Any, min_action: Any = None, max_action: Any = None, **old: Any
    ) -> None:
        super().__init__(env)
        inner = env.action_space
        # The bounds were named a and b up to gym 0.18.
        bounds = old.get("a", min_action), old.get("b", max_action)
        self.action_space = Box(*bounds, inner.shape, inner.dtype)
        self.min_action, self.max_action = self.action_space.low, self.action_space.high

    def action(self, action: Any) -> Any:
        if np.any(action < self.min_action) or np.any(action > self.max_action):
            raise Error(f"The action {action} is outside {self.action_space}.")
        inner = self.env.action_space
        share = (action - self.min_action) / (self.max_action - self.min_action)
        return np.clip(inner.low + (inner.high - inner.low) * share, inner.low, inner.high)


class TransformReward(RewardWrapper):
    def __init__(self, env: Any, f: Callable[[Any], Any]) -> None:
        super().__init__(env)
        self.f = f

    def reward(self, reward: Any) -> Any:
        return self.f(reward)


def running_moments(shape: tuple[int, ...]) -> Any:
    try:
        from gymnasium.wrappers.utils import RunningMeanStd
    except ImportError:  # Before Gymnasium 1.0.
        from gymnasium.wrappers.normalize import RunningMeanStd  # type: ignore[no-redef]
    return RunningMeanStd(shape=shape)


class NormalizeReward(Wrapper):
    def __init__(self, env: Any, gamma: float = 0.99, epsilon: float = 1e-8) -> None:
        super().__init__(env)
        self.gamma, self.epsilon = gamma, epsilon
        self.return_rms = running_moments(())
        self.returns = np.zeros(getattr(env, "num_envs", 1))

    def step(self, action: Any) -> Any:
        observation, reward, *ends, info = self.env.step(action)
        discounted = self.gamma * self.returns + reward
        self.return_rms.update(discounted)
        self.returns = np.where(np.any(ends, axis=0), 0, discounted)
        return observation, reward / np.sqrt(self.return_rms.var + self.epsilon), *ends, info
