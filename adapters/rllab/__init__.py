"""rllab's API on today's Python, and the ways between it and Gymnasium."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import logger
    from .base import Env, EnvSpec, ProxyEnv, Step
    from .convert import from_rllab, to_rllab
    from .experiments.snapshots import load_policy
    from .goal_env import FlattenDictWrapper, GoalEnv
    from .gym_env import GymEnv, StockGymEnv
    from .monitor import CappedCubicVideoSchedule, FixedIntervalVideoSchedule, NoVideoSchedule
    from .normalized import NormalizedEnv, normalize
    from .paths import rollout
    from .seeding import set_seed
    from .serializable import Serializable
    from .space_conversion import convert_gym_space
    from .spaces import Box, Dict, Discrete, Product, Space

# Lazy, so that reading the table of old names loads neither NumPy nor Gymnasium.
_CONTENTS = {
    ".base": "Env EnvSpec ProxyEnv Step",
    ".convert": "from_rllab to_rllab",
    ".experiments.snapshots": "load_policy",
    ".goal_env": "FlattenDictWrapper GoalEnv",
    ".gym_env": "GymEnv StockGymEnv",
    ".monitor": "CappedCubicVideoSchedule FixedIntervalVideoSchedule NoVideoSchedule",
    ".normalized": "NormalizedEnv normalize",
    ".paths": "rollout",
    ".seeding": "set_seed",
    ".serializable": "Serializable",
    ".space_conversion": "convert_gym_space",
    ".spaces": "Box Dict Discrete Product Space",
}

__all__ = [
    "Box",
    "CappedCubicVideoSchedule",
    "Dict",
    "Discrete",
    "Env",
    "EnvSpec",
    "FixedIntervalVideoSchedule",
    "FlattenDictWrapper",
    "GoalEnv",
    "GymEnv",
    "NoVideoSchedule",
    "NormalizedEnv",
    "Product",
    "ProxyEnv",
    "Serializable",
    "Space",
    "Step",
    "StockGymEnv",
    "convert_gym_space",
    "from_rllab",
    "load_policy",
    "logger",
    "normalize",
    "rollout",
    "set_seed",
    "to_rllab",
]


def __getattr__(name: str) -> Any:
    if name == "logger":
        return importlib.import_module(".logger", __name__)
    for module, names in _CONTENTS.items():
        if name in names.split():
            return getattr(importlib.import_module(module, __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
