"""gym's wrappers around episodes, actions and rewards. Each takes four results or five."""

import time
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

try:
    from gymnasium.wrappers.utils import RunningMeanStd
except ImportError:  # Before Gymnasium 1.0.
    from gymnasium.wrappers.normalize import RunningMeanStd  # type: ignore[no-redef]

from .. import changes
from ..errors import Error, ResetNeeded
from ..limits import TRUNCATED, mark_truncated
from ..release import had, since
from .core import ActionWrapper, RewardWrapper, Wrapper, gives_info
from .monitor import AttachedMonitor
from .spaces import Box
from .step_api import is_vector


class _Outermost(Wrapper):
    """What `gym.make` may return."""

    def __getattr__(self, name: str) -> Any:
        if name == "monitor" and not hasattr(self.unwrapped, name):
            return vars(self).setdefault(name, AttachedMonitor(self))
        return super().__getattr__(name)


class TimeLimit(_Outermost):
    def __init__(
        self, env: Any, max_episode_steps: int | None = None, new_step_api: bool = False
    ) -> None:
        super().__init__(env, new_step_api)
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
        result = super().step(action)
        self._elapsed_steps += 1
        if self._max_episode_steps is None or self._elapsed_steps < self._max_episode_steps:
            return result
        if had(changes.UNMARKED_LIMIT) and len(result) == 4:
            return *result[:2], True, result[3]
        return mark_truncated(result)


class OrderEnforcing(_Outermost):
    _disable_render_order_enforcing = False

    def __init__(self, env: Any, disable_render_order_enforcing: bool = False) -> None:
        super().__init__(env)
        self._has_reset = False
        self._disable_render_order_enforcing = disable_render_order_enforcing

    @property
    def has_reset(self) -> bool:
        return self._has_reset

    def render(self, *args: Any, **kwargs: Any) -> Any:
        if since("0.25") and not (self._has_reset or self._disable_render_order_enforcing):
            raise ResetNeeded("Call reset() before render().")
        return super().render(*args, **kwargs)

    def reset(self, **kwargs: Any) -> Any:
        self._has_reset = True
        return self.env.reset(**kwargs)

    def step(self, action: Any) -> Any:
        if not self._has_reset:
            raise ResetNeeded("Call reset() before step().")
        return self.env.step(action)


class AutoResetWrapper(Wrapper):
    def step(self, action: Any) -> Any:
        observation, reward, *ends, info = result = super().step(action)
        if not any(ends):
            return result
        first, new_info = self.env.reset(**{} if since("0.26") else {"return_info": True})
        last = "final" if since("0.25") else "terminal"
        new_info.update({f"{last}_observation": observation, f"{last}_info": info})
        if since("0.25") and TRUNCATED in info:
            new_info[TRUNCATED] = info[TRUNCATED]
        return first, reward, *ends, new_info


def SkipWrapper(repeat_count: int) -> type:
    """gym 0.9's factory of wrappers that repeat each action so many more times."""
    return type("SkipWrapper", (_Skip,), {"repeat_count": repeat_count})


class _Skip(Wrapper):
    repeat_count = stepcount = 0

    def reset(self, **kwargs: Any) -> Any:
        self.stepcount = 0
        return self.env.reset(**kwargs)

    def step(self, action: Any) -> Any:
        total = 0
        for _ in range(self.repeat_count + 1):
            observation, reward, *ends, info = self.env.step(action)
            total += reward
            self.stepcount += 1
            if any(ends):
                break
        return observation, total, *ends, {**info, "skip.stepcount": self.stepcount}


def add_vector_episode_statistics(
    info: dict[str, Any], episode_info: dict[str, Any], num_envs: int, env_num: int
) -> dict[str, Any]:
    """Enter one env's episode in the dict of arrays that a vector env gives from gym 0.24."""
    info.setdefault("_episode", np.zeros(num_envs, bool))[env_num] = True
    for key, value in episode_info.items():
        info.setdefault("episode", {}).setdefault(key, np.zeros(num_envs))[env_num] = value
    return info


class RecordEpisodeStatistics(Wrapper):
    t0 = 0.0  # For pickles that lack it.
    episode_return = property(lambda self: self.episode_returns.item())
    episode_length = property(lambda self: self.episode_lengths.item())

    def __init__(self, env: Any, deque_size: int = 100, new_step_api: bool = False) -> None:
        super().__init__(env, new_step_api)
        self.num_envs = getattr(env, "num_envs", 1)
        self.episode_count = 0
        self.return_queue: deque[Any] = deque(maxlen=deque_size)
        self.length_queue: deque[int] = deque(maxlen=deque_size)
        self.t0 = time.perf_counter()
        self._start_episode()

    def _start_episode(self) -> None:
        dtype = np.float64 if had(changes.STATISTICS_FLOAT64) else np.float32
        self.episode_returns = np.zeros(self.num_envs, dtype)
        self.episode_lengths = np.zeros(self.num_envs, np.int32)

    def reset(self, **kwargs: Any) -> Any:
        self._start_episode()
        return self.env.reset(**kwargs)

    def step(self, action: Any) -> Any:
        observation, reward, *ends, info = super().step(action)
        # NumPy 1 rounded a single reward to the sum's dtype before it added.
        self.episode_returns += (
            reward if np.ndim(reward) else self.episode_returns.dtype.type(reward)
        )
        self.episode_lengths += 1
        for index in np.flatnonzero(np.any(ends, axis=0)):
            total, length = self.episode_returns[index], self.episode_lengths[index]
            if had(changes.STATISTICS_FLOAT64):
                total, length = float(total), int(length)
            seconds = round(time.perf_counter() - self.t0, 6)
            info = self._with_episode(info, index, {"r": total, "l": length, "t": seconds})
            self.return_queue.append(total)
            self.length_queue.append(length)
            self.episode_count += 1
            self.episode_returns[index] = self.episode_lengths[index] = 0
        return observation, reward, *ends, info

    def _with_episode(self, info: Any, index: Any, episode: dict[str, Any]) -> Any:
        if not is_vector(self.env):
            return {**info, "episode": episode}
        if isinstance(info, dict):
            return add_vector_episode_statistics(info, episode, self.num_envs, index)
        return [*info[:index], {**info[index], "episode": episode}, *info[index + 1 :]]


class VectorListInfo(Wrapper):
    """Gives a vector env's infos as a list, as releases before 0.24 did."""

    def __init__(self, env: Any, new_step_api: bool = False) -> None:
        if not is_vector(env):
            raise AssertionError(f"VectorListInfo wraps a vector env, and {env} is none.")
        super().__init__(env, new_step_api)

    def reset(self, **kwargs: Any) -> Any:
        result = self.env.reset(**kwargs)
        return (result[0], listed_infos(result[1], self.num_envs)) if gives_info(kwargs) else result

    def step(self, action: Any) -> Any:
        *rest, infos = super().step(action)
        return *rest, listed_infos(infos, self.num_envs)


def listed_infos(infos: Any, count: int) -> Any:
    if not isinstance(infos, dict):
        return infos
    listed: list[dict[str, Any]] = [{} for _ in range(count)]
    for key in (key for key in infos if not key.startswith("_")):
        column = infos[key]
        for index in np.flatnonzero(infos.get(f"_{key}", np.ones(count))):
            if isinstance(column, dict):
                listed[index][key] = {name: part[index] for name, part in column.items()}
            else:
                listed[index][key] = column[index]
    return listed


class ClipAction(ActionWrapper):
    def action(self, action: Any) -> Any:
        return np.clip(action, self.env.action_space.low, self.env.action_space.high)


class _BadAction(Error, AssertionError):
    """gym asserted these things."""


class RescaleAction(ActionWrapper):
    def __init__(
        self, env: Any, min_action: Any = None, max_action: Any = None, **old: Any
    ) -> None:
        super().__init__(env)
        inner = env.action_space
        if not isinstance(inner, Box):
            raise _BadAction(f"RescaleAction needs a Box of actions, not {inner}.")
        # The bounds were named a and b up to gym 0.18.
        bounds = old.get("a", min_action), old.get("b", max_action)
        self.action_space = Box(*bounds, inner.shape, inner.dtype)
        if np.any(self.action_space.low > self.action_space.high):
            raise _BadAction(f"The bounds {bounds} are the wrong way round.")
        self.min_action, self.max_action = self.action_space.low, self.action_space.high

    def action(self, action: Any) -> Any:
        if np.any(action < self.min_action) or np.any(action > self.max_action):
            raise _BadAction(f"The action {action} is outside {self.action_space}.")
        inner = self.env.action_space
        share = (action - self.min_action) / (self.max_action - self.min_action)
        return np.clip(inner.low + (inner.high - inner.low) * share, inner.low, inner.high)


class TransformReward(RewardWrapper):
    def __init__(self, env: Any, f: Callable[[Any], Any]) -> None:
        super().__init__(env)
        self.f = f

    def reward(self, reward: Any) -> Any:
        return self.f(reward)


class NormalizeReward(Wrapper):
    def __init__(
        self, env: Any, gamma: float = 0.99, epsilon: float = 1e-8, new_step_api: bool = False
    ) -> None:
        super().__init__(env, new_step_api)
        self.gamma, self.epsilon = gamma, epsilon
        self.return_rms = RunningMeanStd(shape=())
        self.returns = np.zeros(getattr(env, "num_envs", 1))

    def step(self, action: Any) -> Any:
        observation, reward, *ends, info = super().step(action)
        discounted = self.gamma * self.returns + reward
        self.return_rms.update(discounted)
        self.returns = np.where(np.any(ends, axis=0), 0, discounted)
        return observation, reward / np.sqrt(self.return_rms.var + self.epsilon), *ends, info
