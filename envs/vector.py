"""What every native vector env shares: seeding, autoreset, time limits and checks on actions."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import VectorEnv
from gymnasium.vector.utils import batch_space, create_empty_array

from gymport.common.arguments import one_of, whole_number
from gymport.common.errors import UsageError

from .compiled import generator_list
from .registry import HAS_NATIVE_VECTORS

MAX_ENVS = 262_144
MAX_OBSERVATION_VALUES = 500_000_000
NEXT_STEP, SAME_STEP, DISABLED = "NextStep", "SameStep", "Disabled"

Info = dict[str, Any]
Seeds = int | Sequence[int | None] | None


class NativeVectorEnv(VectorEnv):
    """Steps a whole batch in compiled loops. Sub-env i equals the single env seeded `seed + i`.

    A subclass keeps its state in arrays and supplies `_reset_envs` and `_step_envs`. They draw from
    `generators[i]` and write row i of `observations`, `rewards`, `terminated` and `truncated`.
    """

    def __init__(
        self,
        num_envs: int,
        observation_space: gymnasium.Space,
        action_space: gymnasium.spaces.Discrete,
        autoreset_mode: Any = NEXT_STEP,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        render_fps: int = 4,
    ) -> None:
        if not HAS_NATIVE_VECTORS:
            raise UsageError("Native vector envs need Gymnasium 1.0 or later. Use SyncVectorEnv.")
        fitting = MAX_OBSERVATION_VALUES // gymnasium.spaces.flatdim(observation_space)
        self.num_envs = whole_number("num_envs", num_envs, 1, min(MAX_ENVS, fitting))
        mode = getattr(autoreset_mode, "value", autoreset_mode)
        self._mode = one_of("autoreset_mode", mode, (NEXT_STEP, SAME_STEP, DISABLED))
        # Gymnasium 1.0 has no enum for the modes.
        self.autoreset_mode = getattr(gymnasium.vector, "AutoresetMode", str)(mode)
        self.render_mode = one_of("render_mode", render_mode, (None, "rgb_array", "ansi"))
        self.metadata = {
            "autoreset_mode": self.autoreset_mode,
            "render_modes": ["rgb_array", "ansi"],
            "render_fps": render_fps,
        }
        self._time_limit = None
        if max_episode_steps not in (None, -1):
            self._time_limit = whole_number("max_episode_steps", max_episode_steps, 1, 2**62)

        self.single_observation_space = observation_space
        self.single_action_space = action_space
        self.observation_space = batch_space(observation_space, num_envs)
        self.action_space = batch_space(action_space, num_envs)
        self._action_count = int(action_space.n)

        self.observations: Any = create_empty_array(observation_space, num_envs)
        self.rewards = np.zeros(num_envs)
        self.terminated = np.zeros(num_envs, bool)
        self.truncated = np.zeros(num_envs, bool)
        self._elapsed = np.zeros(num_envs, np.int64)
        self._ended = np.zeros(num_envs, bool)
        self._everyone = np.ones(num_envs, bool)
        self._started = False

        self._generators = [np.random.default_rng() for _ in range(num_envs)]
        self.generators = generator_list(self._generators)

    def _reset_envs(self, chosen: np.ndarray, seeded: np.ndarray, options: Info) -> None:
        """Start an episode in each chosen env. Those in `seeded` have just been given a seed."""
        raise NotImplementedError

    def _step_envs(self, chosen: np.ndarray, actions: np.ndarray) -> None:
        raise NotImplementedError

    def _new_observations(self) -> Any:
        """The batch's observations, in arrays that the caller may keep or change."""
        return _copy(self.observations)

    def _info(self) -> dict[str, np.ndarray]:
        """New arrays with one row for each env, about the latest step or reset."""
        return {}

    def _render_env(self, index: int) -> Any:
        raise NotImplementedError

    def reset(self, *, seed: Seeds = None, options: Info | None = None) -> tuple[Any, Info]:
        options = dict(options or {})
        chosen = self._checked_reset_mask(options.pop("reset_mask", self._everyone))
        self._restart(chosen, self._seed(chosen, seed), options)
        self._started = True
        return self._new_observations(), self._masked_info(chosen)

    def step(self, actions: Any) -> tuple[Any, np.ndarray, np.ndarray, np.ndarray, Info]:
        self._require_reset("step")
        actions = checked_actions(actions, self.num_envs, self._action_count)
        waiting = self._ended
        any_waiting = waiting.any()
        if any_waiting and self._mode == DISABLED:
            raise ResetNeeded(
                f"Envs {np.flatnonzero(waiting)} have ended and autoreset is disabled. "
                'Call reset(options={"reset_mask": ended}) first.'
            )
        self._step_envs(~waiting, actions)
        if self._time_limit is not None:
            self._elapsed += 1
            self.truncated |= self._elapsed >= self._time_limit
        if any_waiting:
            self._restart(waiting.copy(), ~self._everyone, {})
        outcome = self.rewards.copy(), self.terminated.copy(), self.truncated.copy()
        self._ended = self.terminated | self.truncated
        final = self._finish_episodes() if self._mode == SAME_STEP and self._ended.any() else {}
        return self._new_observations(), *outcome, self._masked_info(self._everyone) | final

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode is None:
            return None
        self._require_reset("render")
        return tuple(self._render_env(index) for index in range(self.num_envs))

    def _require_reset(self, call: str) -> None:
        if not self._started:
            raise ResetNeeded(f"Call reset() before {call}().")

    def _restart(self, chosen: np.ndarray, seeded: np.ndarray, options: Info) -> None:
        self._reset_envs(chosen, seeded, options)
        rows = np.flatnonzero(chosen)
        for column in self.rewards, self.terminated, self.truncated, self._elapsed, self._ended:
            column[rows] = 0

    def _finish_episodes(self) -> Info:
        """Reset the envs that have just ended, and return what they last showed."""
        ended = self._ended.copy()
        last_observations = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(ended):
            last_observations[index] = _copy(self.observations, index)
        final = {"final_obs": last_observations, "final_info": self._masked_info(ended)}
        self._restart(ended, ~self._everyone, {})
        return final | {"_final_obs": ended, "_final_info": ended.copy()}

    def _masked_info(self, present: np.ndarray) -> Info:
        """Gymnasium pairs each key with a `_key` array that says which envs have it."""
        info = self._info()
        masks = {f"_{key}": present.copy() for key in info if not key.startswith("_")}
        return masks | info

    def _checked_reset_mask(self, mask: Any) -> np.ndarray:
        mask = np.array(mask)
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise UsageError(f"reset_mask must be an array of {self.num_envs} booleans.")
        if not self._started and not mask.all():
            raise ResetNeeded("Reset every env once before resetting some with reset_mask.")
        return mask

    def _seed(self, chosen: np.ndarray, seed: Seeds) -> np.ndarray:
        """Seed the chosen envs, and return which of them had a seed."""
        if seed is None:
            return ~self._everyone
        given: Any = seed.tolist() if isinstance(seed, np.ndarray) else seed
        seeds: Sequence[int | None]
        if isinstance(given, Sequence):
            seeds = [one if one is None else _checked_seed(one) for one in given]
        else:
            first = _checked_seed(given)
            seeds = range(first, first + self.num_envs)
            super().reset(seed=first)
        if len(seeds) != self.num_envs:
            raise UsageError(f"Give one seed, or {self.num_envs} of them, not {len(seeds)}.")
        seeded = chosen & [one is not None for one in seeds]
        for index in np.flatnonzero(seeded).tolist():
            # In place, because the compiled list points at these very generators.
            self._generators[index].bit_generator.state = np.random.PCG64(seeds[index]).state
        return seeded

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "generators"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.generators = generator_list(self._generators)


def checked_actions(actions: Any, num_envs: int, count: int) -> np.ndarray:
    """The batch as int64, if each action is in `Discrete(count)`. Kernels check no bounds."""
    batch = np.asarray(actions)
    if batch.shape != (num_envs,) or batch.dtype.kind not in "iu":
        raise UsageError(
            f"Actions must be {num_envs} whole numbers, not {batch.dtype} of shape {batch.shape}."
        )
    batch = batch.astype(np.int64)
    # Read as unsigned, a negative action is huge, so one pass checks both bounds.
    if batch.view(np.uint64).max() >= count:
        index = int(np.argmax((batch < 0) | (batch >= count)))
        raise UsageError(f"Action {batch[index]} of env {index} is outside Discrete({count}).")
    return batch


def _checked_seed(seed: Any) -> int:
    return whole_number("seed", seed, 0, 2**128)


def _copy(batch: Any, rows: Any = ...) -> Any:
    if isinstance(batch, dict):
        return {key: part[rows].copy() for key, part in batch.items()}
    return batch[rows].copy()
