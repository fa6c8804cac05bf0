"""Opens a model that stable-baselines 2 saved, as a zip or a pickle, and runs none of its code."""

import ast
import base64
import io
import json
import re
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from gymnasium import spaces

from .errors import UsageError
from .sb2_networks import Network, UnknownNetworkError
from .sb3_files import Statistics, read_shells, space_of
from .sb3_models import ModelPolicy, load_statistics, mujoco_pins

_SPACES = "observation_space", "action_space"
_NEEDED = {*_SPACES, "policy", "policy_kwargs", "observation_range"}
_STARTS_WITH_A_DICT = re.compile(rb"\x80[\x02-\x05](\x95.{8})?\}", re.DOTALL)
# The settings come before the weights, and only an image's bounds take room among them.
_ROOM_FOR_SETTINGS = 2**25


def is_sb2_file(path: Path) -> bool:
    """Whether the file holds such a model, whatever its name."""
    try:
        with path.open("rb") as file:
            if _STARTS_WITH_A_DICT.match(file.read(12)):
                return b"_vectorize_action" in file.read(_ROOM_FOR_SETTINGS)
            return {"data", "parameters"} <= set(zipfile.ZipFile(file).namelist())
    except (OSError, zipfile.BadZipFile):
        return False


def _read(path: Path) -> tuple[dict[str, Any], Any]:
    """The settings, and the weights as a dict or, before release 2.6, a list."""
    content = path.read_bytes()
    if _STARTS_WITH_A_DICT.match(content):
        return read_shells(content, path)
    archive = zipfile.ZipFile(io.BytesIO(content))
    data = json.loads(archive.read("data"))
    for key in _NEEDED & data.keys():
        if isinstance(data[key], dict) and ":serialized:" in data[key]:
            data[key] = read_shells(base64.b64decode(data[key][":serialized:"]), path)
    arrays = np.load(io.BytesIO(archive.read("parameters")), allow_pickle=False)
    return data, {name: arrays[name] for name in json.loads(archive.read("parameter_list"))}


def _damaged(path: Path, error: Exception) -> UsageError:
    return UsageError(f"The stable-baselines model in {path} cannot be loaded: {error!r}")


def sb2_pins(path: Path) -> dict[str, str]:
    """The gym of the model's time. The file names no release, but its layout dates it."""
    try:
        data, weights = _read(path)
        space = data["observation_space"].state
    except Exception as error:  # A damaged pickle can raise nearly anything.
        raise _damaged(path, error) from error
    if "_shape" in space:
        gym = "0.21.0"
    elif "n_cpu_tf_sess" in data:  # Release 2.9 and later.
        gym = "0.17.3"
    else:
        gym = "0.10.9" if isinstance(weights, list) else "0.14.0"
    return {"gym": gym} | mujoco_pins(load_statistics(path) or _running_average(path))


def _running_average(model: Path) -> Statistics | None:
    """What `save_running_average` wrote. It leaves out the arguments, which the zoo keeps."""
    files = (folder / "obs_rms.pkl" for folder in (model.with_suffix(""), model.parent))
    file = next(filter(Path.is_file, files), None)
    if file is None:
        return None
    state = {"norm_obs": True, "clip_obs": 10.0, "epsilon": 1e-8}
    config = file.with_name("config.yml")
    try:
        stored = yaml.load(config.read_bytes(), yaml.BaseLoader) if config.is_file() else {}
        settings = dict(stored[0]) if isinstance(stored, list) else stored or {}  # An OrderedDict.
        given = settings.get("normalize", "true")
        if given.lower() in ("true", "false"):
            given = {"norm_obs": given.lower() == "true"}
        state |= ast.literal_eval(given) if isinstance(given, str) else given
        return Statistics(file, state | {"obs_rms": read_shells(file.read_bytes(), file)})
    except Exception as error:
        raise UsageError(f"{file}, or the config.yml there, cannot be read: {error!r}") from error


class Sb2Policy(ModelPolicy):
    """Draws its actions if the model's `predict` does so by default."""

    def __init__(self, path: Path) -> None:
        try:
            data, weights = _read(path)
            data |= {key: space_of(data[key], path) for key in _SPACES}
            weights = weights.values() if isinstance(weights, dict) else weights
            network = Network(data, list(map(np.asarray, weights)))
        except UnknownNetworkError as error:
            raise UsageError(
                f"gymport cannot tell how {path} acts: {error}. Load it with stable-baselines in a "
                "script of your own, under `gymport run`."
            ) from error
        except Exception as error:
            raise _damaged(path, error) from error
        scale = load_statistics(path) or _running_average(path)
        shape = network.observation_space.shape
        if scale and any(np.shape(mean) != shape for mean, _ in scale.moments.values()):
            raise UsageError(
                f"{path} observes the shape {shape}, which the statistics in {scale.path} do not "
                "have. If frames were stacked after scaling, move that file away, and give a "
                "function that makes the env with both wrappers."
            )
        super().__init__(network, network.draws, scale)

    def fits(self, observation_space: spaces.Space, action_space: spaces.Space) -> bool:
        is_same_way_up = observation_space.shape == self.model.observation_space.shape
        return is_same_way_up and super().fits(observation_space, action_space)

    def reset(self, seed: int | None = None) -> None:
        if seed is not None:
            # The env gets the same seed, and the two streams must not be one.
            self.model.random = np.random.default_rng([seed, 1])
