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
]
