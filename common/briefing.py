"""What a policy may ask about the game that it plays: its settings, and an observation's parts."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import gymnasium

from .errors import UsageError


class Named(dict[str, Any]):
    """A dict whose entries can also be read as attributes."""

    def __getattribute__(self, name: str) -> Any:
        # Entries come first, since the vehicles of Platoon-v3 have `values`.
        return self[name] if name in self else super().__getattribute__(name)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"There is no {name!r} here, only: {', '.join(self) or 'nothing'}.")


def layers(env: Any) -> Iterator[Any]:
    """A wrapper of any library, and all that lies within it, from the outside in."""
    while env is not None:
        yield env
        own = getattr(env, "__dict__", {})
        names = "env", "aec_env", "gym_env", "game", "_outer", "_env"
        env = next((own[name] for name in names if hasattr(own.get(name), "step")), None)


def _settings_in(env: Any) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for layer in layers(env):
        own = getattr(layer, "__dict__", {}).get("settings")
        own = getattr(own, "config", own)
        found = {**own, **found} if isinstance(own, Mapping) else found
    return found


@dataclass(frozen=True)
class Briefing:
    """The place of one player. `viewer` is the `view` method of its env or game."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    agent: Any = None
    viewer: Callable[[Any], Mapping[str, Any]] | None = None
    action_space: gymnasium.Space | None = None
    #: Whether the game is one of the platoon's own, whose masks have a known form.
    is_native: bool = False

    @classmethod
    def of(cls, env: Any, agent: Any = None, given: Mapping[str, Any] | None = None) -> "Briefing":
        """For the player of an env or a seat, or for one agent of a game.

        `given` holds the arguments that the env was made with.
        """
        viewer = None
        for layer in layers(env):
            if agent is None and isinstance(layer, gymnasium.Env):
                agent = vars(layer).get("agent") if "game" in vars(layer) else None
            if callable(getattr(type(layer), "view", None)):
                is_single = isinstance(layer, gymnasium.Env)
                viewer = layer.view if is_single else _AgentsView(layer, agent)
                break
        space: Any = getattr(env, "action_space", None)
        if not isinstance(space, gymnasium.Space):
            space = (
                space(agent) if callable(space) else getattr(env, "action_spaces", {}).get(agent)
            )
        return cls(_settings_in(env) | dict(given or {}), agent, viewer, space)

    def view(self, observation: Any) -> Named:
        parts = observation if self.viewer is None else self.viewer(observation)
        if not isinstance(parts, Mapping):
            raise UsageError(
                "The policy asks for a view, but this env does not name the parts of its "
                "observation. Give an env the method view(observation), and a game "
                "view(observation, agent)."
            )
        return Named(parts)


@dataclass(frozen=True)
class _AgentsView:
    game: Any
    agent: Any

    def __call__(self, observation: Any) -> Any:
        return self.game.view(observation, self.agent)
