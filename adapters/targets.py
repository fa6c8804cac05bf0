"""From a `Target` to its env.

It may be an id, a retro game, `file.py:Name`, `module:Name`, or the path of an rllab snapshot.
"""

import functools
from collections.abc import Mapping
from typing import Any

import gymnasium

from gymport.common.errors import UsageError
from gymport.common.sides import ROLES, sides_of
from gymport.envs.platoon.env import PlatoonEnv
from gymport.envs.platoon.settings import TASKS

from . import makers
from .makers import Factory
from .naming import Target

__all__ = ["find_factory", "is_emulated", "make_target"]


def is_emulated(name: str) -> bool:
    """Whether this names one of stable-retro's games."""
    return Target.of(name).ask(_is_emulated)


def _is_emulated(target: Target) -> bool:
    from .retro import is_retro_game

    # A game's states and movies may lie in a folder of its name.
    return (target.path is None or target.path.is_dir()) and is_retro_game(target)


def _make_console(game: str, /, **settings: Any) -> Any:
    from .retro import make_retro

    return make_retro(game=game, **settings)


def find_factory(target: Target) -> Factory | None:
    """The class or function that makes the named env in its own API, or None for an id."""
    if is_emulated(target):
        return functools.partial(_make_console, target)
    return makers.find_factory(target)


def make_target(
    name: str,
    settings: Mapping[str, Any] | None = None,
    render_mode: str | None = None,
    role: str | None = None,
    opponent: Any = None,
) -> gymnasium.Env:
    """The named env, of any supported API, as a Gymnasium env.

    A game for several players gives the seat `role`, by default the first. `opponent` plays the
    other seats, and is whatever `seat` takes. A platoon id gives a seat only if one of the two is
    given.
    """
    target, wants_seat = Target.of(name), role is not None or opponent is not None
    settings, id = dict(settings or {}), target.removeprefix("gymport.envs:")
    if wants_seat and any(id in (task.id, task.alias) for task in TASKS):
        from .pettingzoo import platoon

        env = platoon.parallel_env(id, **{"render_mode": render_mode, **settings})
    elif target not in gymnasium.registry and is_emulated(target):
        env = _make_console(target, **settings)
    else:
        env = makers.make_env_or_game(target, settings, render_mode)
    if wants_seat and isinstance(getattr(env, "unwrapped", env), PlatoonEnv):
        from .pettingzoo import platoon

        env = platoon.parallel_env(env)
    if not isinstance(env, gymnasium.Env):
        return _seat(env, role, opponent)
    if wants_seat:
        env.close()
        raise UsageError(f"{target} has one player. Leave the role and the opponent out.")
    return env


def _seat(game: Any, role: str | None, opponent: Any) -> gymnasium.Env:
    from .pettingzoo import seat

    agents = {str(agent): agent for agent in game.possible_agents}
    if role in ROLES and role not in agents:
        team = sides_of(game)[role]
        if len(team) > 1 or len(agents) > 2:
            raise UsageError("A side of this game has several agents. Use `gymport duel` for it.")
        agents[role] = team[0]
    agent = game.possible_agents[0] if role is None else agents.get(role, role)
    return seat(game, agent, opponent or "uniform")
