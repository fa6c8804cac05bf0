"""Who plays in an old multi-agent gym env, and which part of a space or a result is whose.

gym had no rule for this. Envs use a list with an entry for each agent, a dict by the agents' ids,
or one value for all.
"""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from gymport.common.errors import UsageError

from ..gym.spaces import space_kind, to_gymnasium_space

_ID_ATTRIBUTES = ("possible_agents", "_agent_ids", "agent_ids")


def declared_space(env: Any, kind: str) -> Any:
    """`kind` is "action" or "observation". RLlib's envs keep the agents' spaces in the plural."""
    several = getattr(env, f"{kind}_spaces", None)
    if isinstance(several, Mapping | list | tuple) and len(several):
        return several
    space = getattr(env, f"{kind}_space", None)
    if callable(space) and getattr(env, "possible_agents", None):  # PettingZoo's way.
        return {agent: space(agent) for agent in env.possible_agents}
    return space


def parts_of(space: Any) -> Any:
    """The list or dict of spaces that this is or holds, or else None."""
    if space_kind(space) in ("Dict", "Tuple"):
        return space.spaces
    return space if isinstance(space, Mapping | list | tuple) else None


def names_in(values: Any) -> list[Any]:
    if isinstance(values, Mapping):
        return list(values)
    return [f"agent_{place}" for place in range(len(values))]


def declared_agents(env: Any) -> list[Any] | None:
    """The agents, if the env tells them without being reset."""
    for attribute in _ID_ATTRIBUTES:
        ids = getattr(env, attribute, None)
        if isinstance(ids, set | list | tuple) and ids:
            return sorted(ids, key=str) if isinstance(ids, set) else list(ids)
    actions = declared_space(env, "action")
    is_plain = space_kind(actions) is None and parts_of(actions) is not None
    return names_in(actions) if is_plain else None


def observed_agents(env: Any, observations: Any) -> list[Any]:
    """The agents of an env that does not declare them, by what a reset gave."""
    seen = declared_space(env, "observation")
    is_whole = isinstance(seen, Mapping) or is_one_value(to_gymnasium_space(seen), observations)
    actions = parts_of(declared_space(env, "action"))
    if is_whole and actions is not None:
        return names_in(actions)
    if (is_whole and space_kind(seen) is not None) or not _is_several(observations):
        raise UsageError(
            f"{env} seems to have one agent, for which there is to_gymnasium. If it has more, "
            "name them: to_pettingzoo(env, agents=[...])."
        )
    return names_in(observations)


def is_one_value(space: gymnasium.Space, value: Any) -> bool:
    """Whether this has the form of a value of the space, and is no list or dict of such values."""
    if isinstance(space, spaces.Dict):
        return isinstance(value, Mapping) and value.keys() == space.spaces.keys()
    if isinstance(value, Mapping):
        return False
    if isinstance(space, spaces.Tuple):
        fits = _is_several(value) and len(value) == len(space)
        return fits and all(map(is_one_value, space.spaces, value))
    try:
        return np.shape(value) == space.shape
    except ValueError:  # The parts differ in size.
        return False


def _is_several(value: Any) -> bool:
    return isinstance(value, Mapping | list | tuple) or np.ndim(value) > 0


class Roster:
    """The agents of one env, in the order of its lists."""

    def __init__(self, env: Any, agents: Sequence[Any]) -> None:
        self.agents = list(agents)
        self.action_spaces, shared = self._spaces(env, "action")
        self._keys_actions = not shared and isinstance(
            parts_of(declared_space(env, "action")), Mapping
        )
        self.observation_spaces, self._shares_space = self._spaces(env, "observation")

    def _spaces(self, env: Any, kind: str) -> tuple[dict[Any, gymnasium.Space], bool]:
        """Each agent's space, and whether the env declares one for all."""
        declared = declared_space(env, kind)
        parts = parts_of(declared)
        if parts is not None and not isinstance(parts, Mapping) and len(parts) == len(self.agents):
            parts = dict(zip(self.agents, parts, strict=True))
        is_shared = not (isinstance(parts, Mapping) and set(self.agents) <= parts.keys())
        if is_shared and parts is not None and space_kind(declared) is None:
            raise UsageError(
                f"{env} has {kind} spaces for {names_in(parts)}, but the agents are {self.agents}. "
                "Give it one space for each agent, or one for all."
            )
        own = {agent: declared if is_shared else parts[agent] for agent in self.agents}
        # Copies, so that seeding one agent's space leaves the others alone.
        return {agent: copy.deepcopy(to_gymnasium_space(x)) for agent, x in own.items()}, is_shared

    def is_keyed(self, observations: Any) -> bool:
        """Whether an env that gives these observations takes its actions as a dict."""
        by_id = isinstance(observations, Mapping) and observations.keys() <= set(self.agents)
        return by_id or self._keys_actions

    def split(self, values: Any, what: str) -> dict[Any, Any]:
        """Each agent's entry. A dict may leave agents out, and a single value is for all."""
        if isinstance(values, Mapping):
            if unknown := values.keys() - {*self.agents, "__all__"}:
                raise UsageError(
                    f"The env gave {what} for {sorted(unknown, key=str)}, but its agents are "
                    f"{self.agents}. Name all of them: to_pettingzoo(env, agents=[...])."
                )
            return {agent: values[agent] for agent in self.agents if agent in values}
        if not _is_several(values):
            return dict.fromkeys(self.agents, values)
        if len(values) != len(self.agents):
            raise UsageError(
                f"The env gave {len(values)} {what} for its {len(self.agents)} agents. Give one "
                "for each, or a dict by the agents' ids."
            )
        return dict(zip(self.agents, values, strict=True))

    def observations(self, values: Any) -> dict[Any, Any]:
        if self._shares_space and is_one_value(self.observation_spaces[self.agents[0]], values):
            return {agent: copy.deepcopy(values) for agent in self.agents}
        return self.split(values, "observations")

    def flags(self, values: Any) -> dict[Any, bool]:
        """RLlib's `__all__` ends every agent's episode."""
        everyone = isinstance(values, Mapping) and bool(values.get("__all__"))
        given = self.split(values, "flags")
        return {agent: everyone or bool(given.get(agent, False)) for agent in self.agents}

    def infos(self, info: Any) -> dict[Any, dict[str, Any]]:
        """Each agent's own entry, over all that the env tells of nobody in particular."""
        common: dict[Any, Any] = {}
        if isinstance(info, Mapping):
            common = {key: value for key, value in info.items() if key not in self.agents}
            if self._has_one_each(common.get("n")):  # The particle envs' way.
                info = common.pop("n")
        if isinstance(info, Mapping):
            own = {agent: info.get(agent) for agent in self.agents}
        elif self._has_one_each(info):
            own = self.split(info, "infos")
        else:
            own = dict.fromkeys(self.agents, info)
        return {agent: {**common, **_as_dict(entry)} for agent, entry in own.items()}

    def _has_one_each(self, values: Any) -> bool:
        return isinstance(values, list | tuple) and len(values) == len(self.agents)


def _as_dict(info: Any) -> Mapping[str, Any]:
    if isinstance(info, Mapping):
        return info
    return {} if info is None else {"info": info}
