"""The names under which RLlib finds the core envs and the platoon game."""

import functools
from collections.abc import Mapping
from typing import Any

import gymnasium

from gymport.common.errors import require
from gymport.envs.platoon.settings import GAME_IDS
from gymport.envs.registry import LISTINGS

from .cluster import ray_that_stays_off

GAME_SUFFIX = "-game"


def register_envs() -> list[str]:
    """Register every core id, and each platoon game as `<id>-game`. Return the names.

    This starts no Ray, and keeps Ray from starting itself. Call `start_ray` before or after it.
    """
    ray_that_stays_off()
    registry = require("ray.tune.registry", "ray")
    creators = {id: functools.partial(_make_env, id) for id in LISTINGS}
    for id, listing in LISTINGS.items():
        if (task := listing.alias_of or id) in GAME_IDS:
            creators[id + GAME_SUFFIX] = functools.partial(_make_game, task)
    # A worker imports this module to unpickle a creator, and with it registers the Gymnasium ids.
    for name, creator in creators.items():
        registry.register_env(name, creator)
    return list(creators)


def _make_env(id: str, env_config: Mapping[str, Any] | None) -> Any:
    settings = dict(env_config or {})
    # RLlib adds this key under gym_env_vectorize_mode="vector_entry_point".
    if "num_envs" in settings:
        return gymnasium.make_vec(id, **settings)
    return gymnasium.make(id, **settings)


def _make_game(id: str, env_config: Mapping[str, Any] | None) -> Any:
    from .game import PlatoonMultiAgentEnv

    return PlatoonMultiAgentEnv(id, **(env_config or {}))
