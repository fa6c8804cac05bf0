"""rllab's `normalize` wrapper."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gymport.common.errors import UsageError

from ..api.base import ProxyEnv, StepResult
from ..api.serializable import Serializable
from ..api.spaces import Box

_STATISTICS = ("_obs_mean", "_obs_var", "_reward_mean", "_reward_var")


def _moved(mean: Any, variance: Any, sample: Any, alpha: float) -> tuple[Any, Any]:
    """Running statistics after one more sample. The variance is taken about the new mean."""
    mean = (1 - alpha) * mean + alpha * sample
    return mean, (1 - alpha) * variance + alpha * np.square(sample - mean)


def _check_spaces(env: Any, normalize_obs: bool) -> None:
    observations, actions = env.observation_space, env.action_space
    if not hasattr(observations, "flat_dim"):
        raise UsageError(
            f"normalize needs an env with rllab's spaces, and {type(env).__name__} has others. "
            "Wrap a gym or Gymnasium env first: normalize(GymEnv(env))."
        )
    if isinstance(actions, Box) and not np.isfinite(actions.bounds).all():
        raise UsageError(
            f"normalize cannot scale actions to the infinite bounds of {type(env).__name__}. "
            "Give its action space finite bounds, or leave normalize out."
        )
    if normalize_obs and not isinstance(observations, Box):
        raise UsageError(f"normalize_obs=True needs a Box of observations, not {observations}.")


class NormalizedEnv(ProxyEnv, Serializable):
    """Takes Box actions in [-1, 1], and can scale observations and rewards as it goes."""

    _bounds: Any = None

    def __init__(
        self,
        env: Any,
        scale_reward: float = 1.0,
        normalize_obs: bool = False,
        normalize_reward: bool = False,
        obs_alpha: float = 0.001,
        reward_alpha: float = 0.001,
    ) -> None:
        Serializable.quick_init(self, locals())
        super().__init__(env)
        _check_spaces(env, normalize_obs)
        self._scale_reward = scale_reward
        self._normalize_obs, self._obs_alpha = normalize_obs, obs_alpha
        self._normalize_reward, self._reward_alpha = normalize_reward, reward_alpha
        size = env.observation_space.flat_dim
        self._obs_mean, self._obs_var = np.zeros(size), np.ones(size)
        self._reward_mean, self._reward_var = 0.0, 1.0

    @property
    def action_space(self) -> Any:
        inner = self._wrapped_env.action_space
        return Box(-1, 1, inner.shape) if isinstance(inner, Box) else inner

    # These four have rllab's names, since scripts override them to freeze the statistics.
    def _update_obs_estimate(self, obs: Any) -> None:
        flat = np.ravel(obs)
        self._obs_mean, self._obs_var = _moved(self._obs_mean, self._obs_var, flat, self._obs_alpha)

    def _update_reward_estimate(self, reward: Any) -> None:
        self._reward_mean, self._reward_var = _moved(
            self._reward_mean, self._reward_var, np.float64(reward), self._reward_alpha
        )

    def _apply_normalize_obs(self, obs: Any) -> np.ndarray:
        self._update_obs_estimate(obs)
        scaled = (np.ravel(obs) - self._obs_mean) / (np.sqrt(self._obs_var) + 1e-8)
        return scaled.reshape(np.shape(obs) or -1)

    def _apply_normalize_reward(self, reward: Any) -> Any:
        self._update_reward_estimate(reward)
        return reward / (np.sqrt(self._reward_var) + 1e-8)

    def reset(self, **kwargs: Any) -> Any:
        observation = self._wrapped_env.reset(**kwargs)
        return self._apply_normalize_obs(observation) if self._normalize_obs else observation

    def step(self, action: Any) -> StepResult:
        space = self._wrapped_env.action_space  # Read each time: an env may move its bounds.
        if isinstance(space, Box):
            low, high = space.low, space.high
            bounds = low.tobytes(), high.tobytes(), low.shape
            if bounds != self._bounds:
                self._bounds, self._half_range = bounds, 0.5 * (high - low)
            action = np.minimum(np.maximum(low + np.add(action, 1.0) * self._half_range, low), high)
        observation, reward, done, info = self._wrapped_env.step(action)
        if self._normalize_obs:
            observation = self._apply_normalize_obs(observation)
        if self._normalize_reward:
            reward = self._apply_normalize_reward(reward)
        elif type(reward) is np.float32:
            reward = np.float64(reward)  # Before NumPy 2, scaling it gave double precision.
        # The info is copied, since an env may use one dict for every step.
        return StepResult(observation, reward * self._scale_reward, done, dict(info))

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {name: getattr(self, name) for name in _STATISTICS}

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        super().__setstate__(state)
        vars(self).update({name: state[name] for name in _STATISTICS if name in state})

    def __str__(self) -> str:
        return f"Normalized: {self._wrapped_env}"


normalize = NormalizedEnv
