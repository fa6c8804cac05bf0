"""The wrappers that Gymnasium 1.0 kept by name, as they were before it."""

import time
from collections import deque
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from gymnasium.utils import RecordConstructorArgs
from gymnasium.wrappers.utils import RunningMeanStd

from ...gym.standin.observations import opencv
from .early_changes import REWARDS_CLEARED_LATE, SPACE_NOT_RESCALED

__all__ = [
    "ClipAction",
    "NormalizeObservation",
    "NormalizeReward",
    "RecordEpisodeStatistics",
    "RescaleAction",
    "ResizeObservation",
    "TimeAwareObservation",
    "TransformObservation",
    "TransformReward",
]


class _Stock(gymnasium.Wrapper, RecordConstructorArgs):
    """Its arguments become attributes, and go into the spec."""

    env: Any

    def __init__(self, env: Any, **arguments: Any) -> None:
        RecordConstructorArgs.__init__(self, **arguments)
        gymnasium.Wrapper.__init__(self, env)
        vars(self).update(arguments)
        self.num_envs = getattr(env, "num_envs", 1)
        self.is_vector_env = getattr(env, "is_vector_env", False)


class ClipAction(_Stock, gymnasium.ActionWrapper):
    def action(self, action: Any) -> Any:
        return np.clip(action, self.env.action_space.low, self.env.action_space.high)


class RescaleAction(_Stock, gymnasium.ActionWrapper):
    def __init__(self, env: Any, min_action: Any, max_action: Any) -> None:
        super().__init__(env, min_action=min_action, max_action=max_action)
        inner = env.action_space
        space = Box(min_action, max_action, inner.shape, inner.dtype)
        self.action_space = inner if SPACE_NOT_RESCALED.applies else space
        self.min_action, self.max_action = space.low, space.high

    def action(self, action: Any) -> Any:
        low, high = self.env.action_space.low, self.env.action_space.high
        share = (action - self.min_action) / (self.max_action - self.min_action)
        return np.clip(low + (high - low) * share, low, high)


class TransformObservation(_Stock, gymnasium.ObservationWrapper):
    f: Callable[[Any], Any]

    def __init__(self, env: Any, f: Callable[[Any], Any], observation_space: Any = None) -> None:
        super().__init__(env, f=f)
        self.observation_space = observation_space  # With None, that of the env inside counts.

    def observation(self, observation: Any) -> Any:
        return self.f(observation)


class TransformReward(_Stock, gymnasium.RewardWrapper):
    f: Callable[[Any], Any]

    def __init__(self, env: Any, f: Callable[[Any], Any]) -> None:
        super().__init__(env, f=f)

    def reward(self, reward: Any) -> Any:
        return self.f(reward)


class ResizeObservation(_Stock, gymnasium.ObservationWrapper):
    def __init__(self, env: Any, shape: Any) -> None:
        super().__init__(env, shape=shape)
        self.shape = (shape, shape) if isinstance(shape, int) else tuple(shape)
        channels = env.observation_space.shape[2:]
        self.observation_space = Box(0, 255, self.shape + channels, np.uint8)

    def observation(self, observation: Any) -> Any:
        small = opencv().resize(observation, self.shape[::-1], interpolation=opencv().INTER_AREA)
        return small.reshape(self.observation_space.shape)


class TimeAwareObservation(_Stock, gymnasium.ObservationWrapper):
    t = 0

    def __init__(self, env: Any) -> None:
        super().__init__(env)
        inner = env.observation_space
        bounds = np.float32([*inner.low, 0]), np.float32([*inner.high, np.inf])  # type: ignore[arg-type]
        self.observation_space = Box(*bounds)

    def observation(self, observation: Any) -> Any:
        return np.append(observation, self.t)

    def reset(self, **kwargs: Any) -> Any:
        self.t = 0
        return super().reset(**kwargs)

    def step(self, action: Any) -> Any:
        self.t += 1
        return super().step(action)


class NormalizeObservation(_Stock, gymnasium.ObservationWrapper):
    """It works in float64, and leaves the space as it is."""

    epsilon: float

    def __init__(self, env: Any, epsilon: float = 1e-8) -> None:
        super().__init__(env, epsilon=epsilon)
        single = env.single_observation_space if self.is_vector_env else env.observation_space
        self.obs_rms = RunningMeanStd(shape=single.shape)

    def observation(self, observation: Any) -> Any:
        if self.is_vector_env:
            return self.normalize(observation)
        return self.normalize(np.array([observation]))[0]

    def normalize(self, obs: Any) -> Any:
        self.obs_rms.update(obs)
        return (obs - self.obs_rms.mean) / np.sqrt(self.obs_rms.var + self.epsilon)


class NormalizeReward(_Stock):
    gamma: float
    epsilon: float

    def __init__(self, env: Any, gamma: float = 0.99, epsilon: float = 1e-8) -> None:
        super().__init__(env, gamma=gamma, epsilon=epsilon)
        self.return_rms, self.returns = RunningMeanStd(shape=()), np.zeros(self.num_envs)

    def step(self, action: Any) -> Any:
        observation, reward, terminated, truncated, info = self.env.step(action)
        is_late = REWARDS_CLEARED_LATE.applies
        self.returns = self.returns * self.gamma * (1 if is_late else 1 - terminated) + reward
        scaled = self.normalize(np.atleast_1d(reward))
        if is_late:
            self.returns[np.logical_or(terminated, truncated)] = 0
        return observation, scaled if self.is_vector_env else scaled[0], terminated, truncated, info

    def normalize(self, rews: Any) -> Any:
        self.return_rms.update(self.returns)
        return rews / np.sqrt(self.return_rms.var + self.epsilon)


class RecordEpisodeStatistics(_Stock):
    """It sums in float32, and reports arrays even for a single env."""

    def __init__(self, env: Any, deque_size: int = 100) -> None:
        super().__init__(env, deque_size=deque_size)
        self.episode_count = 0
        self.return_queue: deque[Any] = deque(maxlen=deque_size)
        self.length_queue: deque[Any] = deque(maxlen=deque_size)

    def reset(self, **kwargs: Any) -> Any:
        self.episode_returns = np.zeros(self.num_envs, np.float32)
        self.episode_lengths = np.zeros(self.num_envs, np.int32)
        self.episode_start_times = np.full(self.num_envs, time.perf_counter())
        return super().reset(**kwargs)

    def step(self, action: Any) -> Any:
        _, reward, terminated, truncated, info = result = self.env.step(action)
        self.episode_returns += reward if self.is_vector_env else np.float32(reward)
        self.episode_lengths += 1
        ended = np.logical_or(terminated, truncated)
        if ended.any():
            seconds = (time.perf_counter() - self.episode_start_times).round(6)
            figures = {"r": self.episode_returns, "l": self.episode_lengths, "t": seconds}
            info["episode"] = {key: np.where(ended, x, 0) for key, x in figures.items()}
            if self.is_vector_env:
                info["_episode"] = ended
            self.return_queue.extend(self.episode_returns[ended])
            self.length_queue.extend(self.episode_lengths[ended])
            self.episode_count += ended.sum()
            self.episode_returns[ended] = self.episode_lengths[ended] = 0
            self.episode_start_times[ended] = time.perf_counter()
        return result
