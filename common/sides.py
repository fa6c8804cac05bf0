"""Which agents of a game defend, and which attack."""

import re
from collections.abc import Mapping
from typing import Any

from .briefing import layers
from .errors import UsageError

DEFENDER, ATTACKER = ROLES = ("defender", "attacker")
_ATTACKING = re.compile(r"attack|adversar|predator|pursuer|red(?![a-z])", re.IGNORECASE)
_ADVICE = 'Set game.sides = {"defender": [...], "attacker": [...]} where you make it.'


def other_role(role: str) -> str:
    return ROLES[1 - ROLES.index(role)]


def agents_of(game: Any) -> list[Any]:
    return list(getattr(game, "possible_agents", None) or getattr(game, "action_spaces", ()))


def sides_of(game: Any) -> dict[str, list[Any]]:
    """The agents of each role: as the game's `sides` says, or else by their names."""
    agents = agents_of(game)
    stated = (getattr(layer, "sides", None) for layer in layers(game))
    if (given := next((one for one in stated if isinstance(one, Mapping)), None)) is not None:
        return _checked(given, agents)
    by_name: dict[str, list[Any]] = {}
    for agent in agents:
        by_name.setdefault(re.sub(r"[_-]?\d+$", "", str(agent)), []).append(agent)
    teams = [[agent] for agent in agents] if len(agents) == 2 else list(by_name.values())
    if len(teams) != 2:
        raise UsageError(f"The names of the agents {agents} do not show two sides. {_ADVICE}")
    first, second = (str(team[0]) for team in teams)
    if (_ATTACKING.match(first) and not _ATTACKING.match(second)) or second.startswith("defen"):
        teams.reverse()
    return dict(zip(ROLES, teams, strict=True))


def side_of(game: Any, agent: Any) -> str | None:
    """The role of an agent in a game or its seat, or None if there are no two sides."""
    if agent is None or agent in ROLES:
        return agent
    try:
        sides = sides_of(next((layer for layer in layers(game) if agents_of(layer)), game))
    except UsageError:
        return None
    return next((role for role, team in sides.items() if agent in team), None)


def _checked(given: Mapping[str, Any], agents: list[Any]) -> dict[str, list[Any]]:
    sides = {
        role: list(team) if isinstance(team, list | tuple) else [team]
        for role, team in given.items()
    }
    listed = [agent for team in sides.values() for agent in team]
    is_whole = len(listed) == len(agents) and set(listed) == set(agents)
    if sides.keys() != set(ROLES) or not all(sides.values()) or not is_whole:
        raise UsageError(f"Each of the agents {agents} must be on one side, not {given}. {_ADVICE}")
    return {role: sides[role] for role in ROLES}
