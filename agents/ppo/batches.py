"""Many envs stepped together, in the one shape that PPO needs on every Gymnasium version."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from ..evaluation import MaskReader, win_of
from .spaces import flat_row


class Outcome(NamedTuple):
    """One step of every env. `reached` holds the flat observations from before any reset."""

    rewards: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    reached: np.ndarray
    wins: np.ndarray | None


class EnvBatch:
    """An env that ends restarts at once, so `observations` and `masks` can always be acted on."""

    num_envs: int
    observation_space: gymnasium.Space
    action_space: gymnasium.Space
    observations: np.ndarray
    masks: np.ndarray | None

    def reset(self, seed: int) -> None:
        raise NotImplementedError

    def step(self, actions: Any) -> Outcome:
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError


class SerialBatch(EnvBatch):
    """Ordinary Gymnasium envs, stepped one after another."""

    def __init__(
        self, envs: Sequence[gymnasium.Env], first_options: Sequence[Any] | None = None
    ) -> None:
        self._first_options = first_options or [None] * len(envs)
        self.envs, self.num_envs = envs, len(envs)
        self.observation_space = envs[0].observation_space
        self.action_space = envs[0].action_space
        self._mask_readers = [MaskReader(env) for env in envs]

    def reset(self, seed: int) -> None:
        starts = [
            env.reset(seed=seed + index, options=self._first_options[index])
            for index, env in enumerate(self.envs)
        ]
        self.observations = np.stack([flat_row(self.observation_space, one) for one, _ in starts])
        self._read_masks([info for _, info in starts])

    def step(self, actions: Any) -> Outcome:
        steps = [env.step(action) for env, action in zip(self.envs, actions, strict=True)]
        observations, rewards, terminated, truncated, infos = zip(*steps, strict=True)
        wins = [win_of(info) for info in infos]
        # Copied before the resets, since an env may write every observation into one array.
        reached = np.stack([flat_row(self.observation_space, one) for one in observations])
        self.observations, infos_now = reached.copy(), list(infos)
        for index in np.flatnonzero(np.logical_or(terminated, truncated)).tolist():
            observation, infos_now[index] = self.envs[index].reset()
            self.observations[index] = flat_row(self.observation_space, observation)
        self._read_masks(infos_now)
        return Outcome(
            np.array([np.asarray(reward).item() for reward in rewards], float),
            np.array(terminated, bool),
            np.array(truncated, bool),
            reached,
            None if all(win is None for win in wins) else np.array(wins, bool),
        )

    def close(self) -> None:
        for env in self.envs:
            env.close()

    def _read_masks(self, infos: list[dict[str, Any]]) -> None:
        masks: list[Any] = [read(one) for read, one in zip(self._mask_readers, infos, strict=True)]
        self.masks = None if masks[0] is None else np.stack(masks).astype(bool)


class NativeBatch(EnvBatch):
    """One of gymport's native vector envs, made with autoreset disabled."""

    def __init__(self, env: Any, first_options: dict[str, Any] | None = None) -> None:
        self.env, self.num_envs, self._first_options = env, env.num_envs, first_options
        self.observation_space = env.single_observation_space
        self.action_space = env.single_action_space

    def reset(self, seed: int) -> None:
        self._show(self.env.reset(seed=seed, options=self._first_options)[0])

    def step(self, actions: Any) -> Outcome:
        observations, rewards, terminated, truncated, info = self.env.step(actions)
        reached = self._flat(observations)
        ended = terminated | truncated
        self._show(self.env.reset(options={"reset_mask": ended})[0] if ended.any() else reached)
        return Outcome(rewards, terminated, truncated, reached, win_of(info))

    def close(self) -> None:
        self.env.close()

    def _show(self, observations: Any) -> None:
        self.observations = self._flat(observations)
        self.masks = self.env.action_masks() if hasattr(self.env, "action_masks") else None

    def _flat(self, observations: Any) -> np.ndarray:
        if isinstance(observations, dict):
            parts = self.env.single_observation_space.spaces
            return np.hstack([self._flat(observations[key]) for key in parts])
        return observations.reshape(self.num_envs, -1).astype(np.float32, copy=False)
