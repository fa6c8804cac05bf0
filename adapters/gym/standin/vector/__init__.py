"""gym's vector envs. They reset an env on the very step that ends its episode."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from .. import registration
from .base import VectorEnv, VectorEnvWrapper
from .parallel import AsyncVectorEnv
from .sync import SyncVectorEnv

__all__ = ["AsyncVectorEnv", "SyncVectorEnv", "VectorEnv", "VectorEnvWrapper", "make"]


def make(
    id: str, num_envs: int = 1, asynchronous: bool = True, wrappers: Any = None, **kwargs: Any
) -> VectorEnv:
    """Several envs of one id, each inside the wrapper or the list of wrappers."""
    if not isinstance(wrappers, Iterable):
        wrappers = [] if wrappers is None else [wrappers]
    wrappers = list(wrappers)
    unchecked = {**kwargs, "disable_env_checker": True}  # Checking the first env is enough.
    env_fns = [
        partial(_make_one, id, wrappers, unchecked if n else kwargs) for n in range(num_envs)
    ]
    kind = AsyncVectorEnv if asynchronous else SyncVectorEnv
    return kind(env_fns, new_step_api=kwargs.get("new_step_api", False))


def _make_one(env_id: str, wrappers: list[Any], kwargs: dict[str, Any]) -> Any:
    env = registration.make(env_id, **kwargs)
    for wrapper in wrappers:
        env = wrapper(env)
    return env
