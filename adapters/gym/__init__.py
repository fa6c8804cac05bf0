"""Old gym in both directions. Each part is imported when it is first used."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..convert import to_gym
    from .ids import resolve_id
    from .layers import without_time_limit
    from .making import make_gymnasium, register_in_gym

_HOMES = {
    "make_gymnasium": ".making",
    "register_in_gym": ".making",
    "resolve_id": ".ids",
    "to_gym": "..convert",
    "without_time_limit": ".layers",
}

__all__ = ["make_gymnasium", "register_in_gym", "resolve_id", "to_gym", "without_time_limit"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name], __name__), name)
