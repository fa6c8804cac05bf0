"""Lets the adapters find a policy by its name, although the agents lie above them."""

import os
from importlib.metadata import entry_points
from typing import Any

from .policy import Policy

__all__ = ["find_policy"]


def find_policy(name: str | os.PathLike[str], env: Any, role: Any = None) -> Policy:
    """The policy of this name, from the finder that `pyproject.toml` plugs in."""
    return entry_points(group="gymport.plugins")["find_policy"].load()(name, env, role)
