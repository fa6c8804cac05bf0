"""Ways into and out of Gymnasium. Each adapter is imported when it is first used."""

import importlib
from typing import TYPE_CHECKING, Any

from . import moved

if TYPE_CHECKING:
    from .conformance import check_conformance
    from .convert import to_gym, to_gymnasium, to_rllab
    from .goal import FlattenDict, check_goal_env
    from .imports import legacy_imports
    from .multi_agent import to_pettingzoo
    from .retro import to_retro

_HOMES = {
    "FlattenDict": ".goal",
    "check_conformance": ".conformance",
    "check_goal_env": ".goal",
    "legacy_imports": ".imports",
    "to_gym": ".convert",
    "to_gymnasium": ".convert",
    "to_pettingzoo": ".multi_agent",
    "to_retro": ".retro",
    "to_rllab": ".convert",
}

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

moved.keep_importable()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name], __name__), name)
