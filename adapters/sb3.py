"""gymport's native vector envs as a Stable-Baselines3 `VecEnv`."""

import functools
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np

from gymport.common.errors import UsageError, require, unknown_name
from gymport.envs.registry import LISTINGS
from gymport.envs.vector import DISABLED, SAME_STEP, NativeVectorEnv

require("stable_baselines3", "sb3")

from stable_baselines3.common.vec_env import VecEnv, VecMonitor  # noqa: E402

__all__ = ["NativeVecEnv", "make_vec_env"]

# These take all that they need as arguments, so any env of the batch gives the same answer.
_STATELESS_METHODS = (
    "compute_reward",
    "compute_terminated",
    "compute_truncated",
    "get_action_meanings",
)
_FIXED_BY_SETTINGS = ("get_action_meanings", "metadata", "num_vehicles", "spec")
_ONE_ROW_EACH = ("action_masks", "render", "state")
_BATCH_SETTINGS = ("autoreset_mode", "num_envs", "vectorization_mode")


class NativeVecEnv(VecEnv):
    """Gives what `DummyVecEnv` gives over single envs, with the vector env's lighter `info`."""

    def __init__(self, env: Any) -> None:
        if not isinstance(env, NativeVectorEnv):
            raise UsageError(
                "NativeVecEnv takes what gymnasium.make_vec gives for a core env, without "
                f"wrappers, not {type(env).__name__}. For other envs use SB3's own make_vec_env."
            )
        if getattr(env.autoreset_mode, "value", env.autoreset_mode) == SAME_STEP:
            raise UsageError("NativeVecEnv restarts episodes itself. Leave autoreset_mode out.")
        self.env = env
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)
        self.metadata["render_fps"] = env.metadata["render_fps"]

    def reset(self) -> Any:
        options = self._options[0]
        if any(other != options for other in self._options):
            raise UsageError("A native vector env takes one dict of reset options for all envs.")
        observations, info = self.env.reset(seed=self._seeds, options=options)
        self.reset_infos = self._by_env(info)
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, info = self.env.step(self._actions)
        infos = self._by_env(info | {"TimeLimit.truncated": truncated & ~terminated})
        ended = terminated | truncated
        if ended.any():
            reached = observations
            observations, reset_info = self.env.reset(options={"reset_mask": ended})
            for index in np.flatnonzero(ended):
                infos[index]["terminal_observation"] = _row(reached, index)
                self.reset_infos[index] = _row(_public(reset_info), index)
        return observations, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.env.close()

    def get_images(self) -> Sequence[np.ndarray | None]:
        frames = self.env.render() if self.render_mode == "rgb_array" else None
        return frames or [None] * self.num_envs

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        """What each single env would give. The state of an episode is in `info` instead."""
        chosen = list(self._get_indices(indices))
        if attr_name == "np_random":
            return [self.env._generators[index] for index in chosen]
        if attr_name in ("observation_space", "action_space"):
            return [getattr(self.env, f"single_{attr_name}")] * len(chosen)
        if attr_name in _FIXED_BY_SETTINGS and self.env.spec is not None:
            return [getattr(self._single, attr_name)] * len(chosen)
        if not hasattr(self.env, attr_name):
            raise AttributeError(
                f"A native vector env has no {attr_name!r} for each env. If the single env has "
                "it, use SB3's own make_vec_env."
            )
        return [getattr(self.env, attr_name)] * len(chosen)

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        self._require_whole_batch(attr_name, indices)
        setattr(self.env, attr_name, value)

    def env_method(
        self, method_name: str, *method_args: Any, indices: Any = None, **method_kwargs: Any
    ) -> list[Any]:
        """One answer for each chosen env. A method that changes settings acts on all of them."""
        chosen = list(self._get_indices(indices))
        given = [*method_args, *method_kwargs.values()]
        match method_name:
            case "get_wrapper_attr":
                return self.get_attr(given[0], chosen)
            case "has_wrapper_attr":
                return [self.has_attr(given[0])] * len(chosen)
            case "set_wrapper_attr":
                self.set_attr(given[0], given[1], indices)
                return [True] * len(chosen)
            case "reset":
                return self._reset_some(chosen, **method_kwargs)
            case "step":
                raise UsageError("A native vector env steps all envs at once. Call its step().")
        (method,) = self.get_attr(method_name, 0)
        if method_name not in (*_STATELESS_METHODS, *_ONE_ROW_EACH):
            self._require_whole_batch(method_name, indices)
        answer = method(*method_args, **method_kwargs)
        if method_name in _ONE_ROW_EACH and answer is not None:
            return [answer[index] for index in chosen]
        return [answer] * len(chosen)

    @functools.cached_property
    def _single(self) -> Any:
        """One env with the batch's settings. It is never reset."""
        spec: Any = self.env.spec
        settings = {key: value for key, value in spec.kwargs.items() if key not in _BATCH_SETTINGS}
        return gymnasium.make(spec.id, **settings).unwrapped

    def _reset_some(self, chosen: list[int], seed: Any = None, options: Any = None) -> list[Any]:
        mask = np.zeros(self.num_envs, bool)
        mask[chosen] = True
        observations, info = self.env.reset(
            seed=[seed] * self.num_envs, options={**(options or {}), "reset_mask": mask}
        )
        infos = self._by_env(info)
        return [(_row(observations, index), infos[index]) for index in chosen]

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _require_whole_batch(self, name: str, indices: Any) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise UsageError(f"In a native vector env, {name} applies to all envs. Drop `indices`.")

    def _by_env(self, info: dict[str, np.ndarray]) -> list[dict[str, Any]]:
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for key, column in _public(info).items():
            for one, value in zip(
                infos, column.tolist() if column.ndim == 1 else column, strict=True
            ):
                one[key] = value
        return infos


def _public(info: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Without the `_key` arrays, in which Gymnasium marks the envs that have each key."""
    return {key: column for key, column in info.items() if not key.startswith("_")}


def _row(batch: Any, index: Any) -> Any:
    if isinstance(batch, dict):
        return {key: part[index].copy() for key, part in batch.items()}
    return batch[index].copy()


def make_vec_env(env_id: str, n_envs: int = 1, seed: int | None = None, **settings: Any) -> VecEnv:
    """A core env's native vector env for SB3, monitored. Env i is seeded `seed + i`."""
    name = env_id.removeprefix("gymport.envs:")
    native = [id for id, listing in LISTINGS.items() if listing.vectorized]
    if name not in native:
        if name in gymnasium.registry:
            raise UsageError(f"{name} has no native vector env. Use SB3's own make_vec_env.")
        raise unknown_name("core env", name, native)
    env = NativeVecEnv(gymnasium.make_vec(name, n_envs, autoreset_mode=DISABLED, **settings))
    if seed is not None:
        env.seed(seed)
    return VecMonitor(env)
