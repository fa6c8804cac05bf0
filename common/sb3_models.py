"""Opens a model that Stable-Baselines3 saved, whatever its algorithm, and plays it as a policy."""

import base64
import contextlib
import io
import json
import os
import pickle
import re
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces

from .errors import UsageError, require
from .sb3_files import Statistics, read_classes, read_space, statistics_beside
from .trust import Untrusted, is_trusted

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
_READERS = {
    "policy_class": read_classes,
    "policy_kwargs": read_classes,
    "observation_space": read_space,
    "action_space": read_space,
}
_VERSION = "_stable_baselines3_version"


def is_model_file(path: str | os.PathLike[str]) -> bool:
    """Whether the file holds an SB3 model, whatever its name."""
    try:
        with zipfile.ZipFile(path) as archive:
            return {"data", "policy.pth"} <= set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return False


def _settings(path: Path) -> dict[str, Any]:
    """A value for each pickle in the model, so that SB3 opens none. Trust leaves it the unknown."""
    with zipfile.ZipFile(path) as archive:
        stored = json.loads(archive.read("data"))
        for name in archive.namelist():
            if name.endswith(".pth") and not is_trusted():
                _check_weights(archive.read(name), path)
    settings = dict(_UNUSED)
    for key, value in stored.items():
        if key in settings or not (isinstance(value, dict) and ":serialized:" in value):
            continue
        data = base64.b64decode(value[":serialized:"])
        if key in _READERS:
            with contextlib.suppress(*[Untrusted] * is_trusted()):
                settings[key] = _READERS[key](data, path)
            continue
        settings[key] = 1 if key == "train_freq" else None
        # Acting does without the others. Some are numbers that building the model takes.
        with contextlib.suppress(Exception):
            settings[key] = read_classes(data, path)
    return settings


def _check_weights(data: bytes, path: Path) -> None:
    """Some releases of SB3 let PyTorch run the code in these."""
    torch = require("torch", "sb3")
    scalar = np.float64().__reduce__()[0]  # A schedule's rate may be one.
    names = [(scalar, f"numpy.{core}.multiarray.scalar") for core in ("core", "_core")]
    try:
        with torch.serialization.safe_globals([*names, np.dtype, type(np.dtype(float))]):
            torch.load(io.BytesIO(data), map_location="cpu", weights_only=True)
    except pickle.UnpicklingError as error:
        named = re.search(r"GLOBAL (\S+)", str(error))
        raise Untrusted(path, named[1] if named else "more than tensors") from error


def load_model(path: str | os.PathLike[str]) -> Any:
    """The model, on the CPU, for playing and not for training."""
    if not is_model_file(path):
        raise UsageError(f"{path} is missing, or is not a model that SB3 saved.")
    saving = require("stable_baselines3.common.save_util", "sb3")
    try:
        settings = _settings(Path(path))
        with open(path, "rb") as file:
            data = saving.load_from_zip_file(file, custom_objects=settings, device="cpu")[0]
            home = next(
                x.__module__ for x in data["policy_class"].__mro__ if x.__module__ in _ALGORITHMS
            )
            algorithm = getattr(require(home.partition(".")[0], "sb3"), _ALGORITHMS[home])
            return algorithm.load(file, device="cpu", custom_objects=settings)
    except (ImportError, Untrusted):
        raise
    except Exception as error:  # A damaged pickle can raise nearly anything.
        raise UsageError(f"The SB3 model in {path} cannot be loaded: {error!r}") from error


def load_statistics(path: Path) -> Statistics | None:
    """The `VecNormalize` statistics that lie beside a model."""
    try:
        return statistics_beside(path)
    except Exception as error:
        raise UsageError(f"The statistics beside {path} cannot be read: {error!r}") from error


def pins_of(path: Path) -> dict[str, str]:
    """The releases that a model of SB3 1 was trained on, as far as its files tell."""
    with zipfile.ZipFile(path) as archive:
        is_dated = _VERSION in archive.namelist()
        found = re.match(rb"[01]\.\d+\.\d+|1\.0", archive.read(_VERSION)) if is_dated else None
    if not found:
        return {}
    pins = {"stable-baselines3": found[0].decode(), "gym": "0.21.0"}
    return pins | mujoco_pins(load_statistics(path))


def mujoco_pins(statistics: Statistics | None) -> dict[str, str]:
    variance = statistics.moments.get(None, ((), ()))[1] if statistics else ()
    # Under mujoco-py 2 the last 84 entries of Ant and Humanoid, the contact forces, were zero.
    if len(variance) in (111, 376) and np.max(variance[-84:]) < 1e-6:
        return {"mujoco-py": "2.0.2.13"}
    return {}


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

    def __init__(self, model: Any, sample: bool = False, scale: Statistics | None = None) -> None:
        self.model, self.sample, self.scale = model, sample, scale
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
        observation = self.scale(observation) if self.scale else observation
        masks = {"action_masks": action_mask} if self._takes_masks else {}
        action, self._memory = self.model.predict(
            observation, self._memory, deterministic=not self.sample, **masks
        )
        return int(action) if isinstance(self.model.action_space, spaces.Discrete) else action
