from .conformance import check_conformance
from .convert import to_gym, to_gymnasium, to_pettingzoo, to_rllab
from .goal import FlattenDict, check_goal_env
from .imports import legacy_imports
from .retro import to_retro

__all__ = [
    "FlattenDict",
    "check_conformance",
    "check_goal_env",
    "legacy_imports",
    "to_gym",
    "to_gymnasium",
    "to_pettingzoo",
    "to_retro",
    "to_rllab",
]
