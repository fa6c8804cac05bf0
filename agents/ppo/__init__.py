"""Proximal policy optimisation on PyTorch. `PPOConfig` and `read_config` work without it."""

from typing import Any

from gymport.common.errors import require

from .config import PPOConfig
from .config_file import read_config

__all__ = ["PPOConfig", "PPO_Agent", "read_config"]


def __getattr__(name: str) -> Any:
    if name != "PPO_Agent":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    require("torch", "torch")
    from .agent import PPO_Agent

    return PPO_Agent
