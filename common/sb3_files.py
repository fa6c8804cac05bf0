"""Reads the pickles in and beside a model of Stable-Baselines, and runs none of their code."""

import functools
import io
import pickle
import sys
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces

from .trust import Untrusted, is_plain, is_projects, is_within, known_class

_NETWORKS = [
    "stable_baselines3.common.policies",
    "stable_baselines3.common.torch_layers",
    "stable_baselines3.common.sb2_compat",
    "stable_baselines3.dqn.policies",
    "stable_baselines3.sac.policies",
    "stable_baselines3.td3.policies",
    "sb3_contrib.ars.policies",
    "sb3_contrib.common.maskable.policies",
    "sb3_contrib.common.recurrent.policies",
    "sb3_contrib.crossq.policies",
    "sb3_contrib.qrdqn.policies",
    "sb3_contrib.tqc.policies",
    "torch.nn.modules",
    "torch.optim",
]


class Shell:
    """Takes the place of any object, and keeps the state that the file gives it."""

    state: Any = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __call__(self, *args: Any) -> "Shell":
        return Shell()  # A stored function is built by what another call returns.

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _Reader(pickle.Unpickler):
    def __init__(self, data: bytes, path: Path, with_classes: bool) -> None:
        super().__init__(io.BytesIO(data))
        self._path, self._with_classes = path, with_classes

    def find_class(self, module: str, name: str) -> Any:
        if np.__version__.startswith("1."):
            module = module.replace("numpy._core", "numpy.core")
        load = functools.partial(super().find_class, module, name)
        if is_plain(module, name):
            return load()
        if not self._with_classes:
            return type(name, (Shell,), {"__module__": module})
        if is_projects(module, self._path) and str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        if found := known_class(module, name, load, self._is_known):
            return found
        raise Untrusted(self._path, f"{module}.{name}")

    def _is_known(self, module: str) -> bool:
        # gymport's own networks for retro games are among them.
        known = [*_NETWORKS, "gymport.adapters.retro.pipeline"]
        return is_within(module, known) or is_projects(module, self._path)


def read_classes(data: bytes, path: Path) -> Any:
    """Data, and the classes of networks and optimizers."""
    return _Reader(data, path, with_classes=True).load()


def read_shells(data: bytes, path: Path) -> Any:
    """Data, with a `Shell` for any other object and a subclass of it for any other name."""
    return _Reader(data, path, with_classes=False).load()


def read_space(data: bytes, path: Path) -> spaces.Space:
    """A space of any gym or Gymnasium, as today's."""
    shell = read_shells(data, path)
    space = space_of(shell, path)
    # The retro pipeline notes its controls there.
    vars(space).update({key: x for key, x in shell.state.items() if key.startswith("gymport_")})
    return space


def space_of(shell: Any, path: Path) -> spaces.Space:
    state = dict(shell.state)
    match type(shell).__name__:
        case "Box":
            return spaces.Box(state["low"], state["high"], dtype=state["dtype"])
        case "Discrete":
            return spaces.Discrete(state["n"], start=state.get("start", 0))
        case "MultiDiscrete":
            return spaces.MultiDiscrete(state["nvec"], dtype=state["dtype"])
        case "MultiBinary":
            return spaces.MultiBinary(state["n"])
        case "Dict":
            return spaces.Dict([(key, space_of(x, path)) for key, x in state["spaces"].items()])
    raise Untrusted(path, f"a space of the class {type(shell).__name__}")


class Statistics:
    """Scales observations as the `VecNormalize` that was saved in a file did."""

    def __init__(self, path: Path, state: dict[str, Any] | None = None) -> None:
        self.path = path
        state = state or read_shells(path.read_bytes(), path).state
        self._clip, self._epsilon = state["clip_obs"], state["epsilon"]
        moments = state["obs_rms"] if state["norm_obs"] else {}
        moments = moments if isinstance(moments, dict) else {None: moments}
        #: The mean and the variance, for each key of the observation or else under None.
        self.moments = {key: (x.state["mean"], x.state["var"]) for key, x in moments.items()}

    def __call__(self, observation: Any, key: Any = None) -> Any:
        if isinstance(observation, dict):
            return {name: self(part, name) for name, part in observation.items()}
        if key not in self.moments:
            return observation
        mean, variance = self.moments[key]
        scaled = (observation - mean) / np.sqrt(variance + self._epsilon)
        return np.clip(scaled, -self._clip, self._clip).astype(np.float32)


def statistics_beside(model: Path) -> Statistics | None:
    """As SB3's checkpoints, its zoo and its docs name them."""
    names = ["vecnormalize.pkl", "vec_normalize.pkl"]
    prefix, *steps = model.stem.rsplit("_", 2)
    files = [
        model.with_name("_".join([prefix, "vecnormalize", *steps]) + ".pkl"),
        model.with_name(f"{model.stem}_vecnormalize.pkl"),
        *(folder / name for folder in (model.with_suffix(""), model.parent) for name in names),
    ]
    return next((Statistics(file) for file in files if file.is_file()), None)
