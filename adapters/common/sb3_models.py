"""Opens a model that Stable-Baselines3 saved, whatever its algorithm, and plays it as a policy."""

import os
import zipfile
from typing import Any

import numpy as np
from gymnasium import spaces

from gymport.envs.errors import UsageError, require

__all__ = ["ModelPolicy", "is_model_file", "load_model"]

# By the module of a policy class, an algorithm that loads it. A2C and TRPO share PPO's policies.
_ALGORITHMS = {
    "sb3_contrib.ars.policies": "ARS",
    "sb3_contrib.common.maskable.policies": "MaskablePPO",
    "sb3_contrib.common.recurrent.policies": "RecurrentPPO",
    "sb3_contrib.crossq.policies": "CrossQ",
    "sb3_contrib.qrdqn.policies": "QRDQN",
    "sb3_contrib.tqc.policies": "TQC",
    "stable_baselines3.common.policies": "PPO",
    "stable_baselines3.dqn.policies": "DQN",
    "stable_baselines3.sac.policies": "SAC",
    "stable_baselines3.td3.policies": "TD3",
}
# Only training needs these. Schedules are functions that another Python may not read, a buffer
# takes gigabytes, and a stored seed would reseed the caller's generators.
_UNUSED: dict[str, Any] = {
    "learning_rate": 0.0,
    "lr_schedule": None,
    "clip_range": 0.0,
    "clip_range_vf": None,
    "exploration_schedule": None,
    "buffer_size": 1,
    "replay_buffer_class": None,
    "replay_buffer_kwargs": {},
    "seed": None,
}


def is_model_file(path: str | os.PathLike[str]) -> bool:
    """Whether the file holds an SB3 model, whatever its name."""
    try:
        with zipfile.ZipFile(path) as archive:
            return {"data", "policy.pth"} <= set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return False


def load_model(path: str | os.PathLike[str]) -> Any:
    """The model, on the CPU, for playing and not for training. Opening it runs code in the file."""
    if not is_model_file(path):
        raise UsageError(f"{path} is missing, or is not a model that SB3 saved.")
    saving = require("stable_baselines3.common.save_util", "sb3")
    try:
        with open(path, "rb") as file:
            data = saving.load_from_zip_file(file, custom_objects=_UNUSED, device="cpu")[0]
            home = next(
                x.__module__ for x in data["policy_class"].__mro__ if x.__module__ in _ALGORITHMS
            )
            algorithm = getattr(require(home.partition(".")[0], "sb3"), _ALGORITHMS[home])
            return algorithm.load(file, device="cpu", custom_objects=_UNUSED)
    except ImportError:
        raise
    except Exception as error:  # A damaged pickle can raise nearly anything.
        raise UsageError(f"The SB3 model in {path} cannot be loaded: {error!r}") from error


def _outline(space: spaces.Space) -> Any:
    """What two spaces must share for one network to serve both."""
    if isinstance(space, spaces.Dict):
        return {key: _outline(part) for key, part in space.items()}
    if isinstance(space, spaces.Box):
        # SB3 moves an image's channels to the front by itself.
        return sorted(space.shape) if len(space.shape) == 3 else space.shape
    return type(space), np.ravel(getattr(space, "nvec", getattr(space, "n", ()))).tolist()


class ModelPolicy:
    """Takes the model's most likely action, or with `sample` draws one."""

    def __init__(self, model: Any, sample: bool = False) -> None:
        self.model, self.sample = model, sample
        self._takes_masks = type(model).__name__ == "MaskablePPO"
        self._memory: Any = None

    def fits(self, observation_space: spaces.Space, action_space: spaces.Space) -> bool:
        """Whether the model can play an env with these spaces."""
        own = self.model.observation_space, self.model.action_space
        return list(map(_outline, own)) == [_outline(observation_space), _outline(action_space)]

    def reset(self, seed: int | None = None) -> None:
        self._memory = None
        if self.sample and seed is not None:
            require("torch", "sb3").manual_seed(seed % 2**63)

    def __call__(self, observation: Any, action_mask: Any = None) -> Any:
        masks = {"action_masks": action_mask} if self._takes_masks else {}
        action, self._memory = self.model.predict(
            observation, self._memory, deterministic=not self.sample, **masks
        )
        return int(action) if isinstance(self.model.action_space, spaces.Discrete) else action
