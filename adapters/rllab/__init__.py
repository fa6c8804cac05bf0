"""rllab's API on today's Python, and the ways between it and Gymnasium."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..convert import to_rllab
    from .api import logger
    from .api.base import Env, EnvSpec, ProxyEnv, Step
    from .api.paths import rollout
    from .api.seeding import set_seed
    from .api.serializable import Serializable
    from .api.spaces import Box, Dict, Discrete, Product, Space
    from .bridge.convert import from_rllab
    from .bridge.space_conversion import convert_gym_space
    from .envs.goal_env import FlattenDictWrapper, GoalEnv
    from .envs.gym_env import GymEnv, StockGymEnv
    from .envs.monitor import CappedCubicVideoSchedule, FixedIntervalVideoSchedule, NoVideoSchedule
    from .envs.normalized import NormalizedEnv, normalize
    from .experiments.snapshots import load_policy

# Lazy, so that importing the provider loads neither NumPy nor Gymnasium.
_CONTENTS = {
    ".api.base": "Env EnvSpec ProxyEnv Step",
    ".bridge.convert": "from_rllab",
    "..convert": "to_rllab",
    ".experiments.snapshots": "load_policy",
    ".envs.goal_env": "FlattenDictWrapper GoalEnv",
    ".envs.gym_env": "GymEnv StockGymEnv",
    ".envs.monitor": "CappedCubicVideoSchedule FixedIntervalVideoSchedule NoVideoSchedule",
    ".envs.normalized": "NormalizedEnv normalize",
    ".api.paths": "rollout",
    ".api.seeding": "set_seed",
    ".api.serializable": "Serializable",
    ".bridge.space_conversion": "convert_gym_space",
    ".api.spaces": "Box Dict Discrete Product Space",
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
        return importlib.import_module(".api.logger", __name__)
    for module, names in _CONTENTS.items():
        if name in names.split():
            return getattr(importlib.import_module(module, __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
