"""rllab's experiments: its launcher, TRPO and VPG, their policies, and snapshots."""

from typing import Any

__all__ = ["load_policy"]


def __getattr__(name: str) -> Any:
    # A task's process imports this package before it has set its thread limits.
    if name == "load_policy":
        from .snapshots import load_policy

        return load_policy
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
