"""What kind of thing a user has named: a path, a piece of code, or a policy."""

import os
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from .policy import Policy

__all__ = ["existing_path", "find_policy", "names_code"]


def existing_path(name: str | os.PathLike[str]) -> Path | None:
    """The file or folder of this name, with `~` expanded, if there is one."""
    return next((Path(x) for x in (name, os.path.expanduser(name)) if os.path.exists(x)), None)


def names_code(target: str) -> bool:
    """Whether this is `file.py:Name` or `module:Name`. Gymnasium's `module:Id-v0` is an id."""
    if path := existing_path(target):
        return path.suffix == ".py" and path.is_file()
    source, _, name = target.rpartition(":")
    return target.endswith(".py") or (bool(source) and name.isidentifier())


def find_policy(name: str | os.PathLike[str], env: Any, role: Any = None) -> Policy:
    """The policy of this name, from the finder that `pyproject.toml` plugs in."""
    return entry_points(group="gymport.plugins")["find_policy"].load()(name, env, role)
