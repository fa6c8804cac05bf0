"""Users' own observation, reward functions and displays for a game."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from gymport.common.errors import UsageError, unknown_name

from .emulator.library import is_retro_game
from .ids import plain_id

if TYPE_CHECKING:
    from .display.layouts import Scene

Variables = dict[str, Any]
Observation = Callable[[Variables], ArrayLike]
Reward = Callable[[Variables, Variables], Any]
Layout = Callable[["Scene"], np.ndarray]


@dataclasses.dataclass(frozen=True)
class Extensions:
    observation: Observation | None = None
    rewards: Mapping[str, Reward] = dataclasses.field(default_factory=dict)
    display: Layout | None = None
    pvp_display: Layout | None = None

    def reward(self, choice: str | Reward | None) -> Reward | None:
        """The function of that name. No name means the game's own reward."""
        if callable(choice):
            return choice
        if choice and choice not in self.rewards:
            error = unknown_name("reward function", choice, self.rewards)
            raise UsageError(
                f"{error} Add one with register_game(game, rewards={{name: function}})."
            )
        return self.rewards[choice] if choice else None


_EXTENSIONS: dict[str, Extensions] = {}


def _key(game: str) -> str:
    return plain_id(game) if is_retro_game(game) else game.removeprefix("gymport.envs:")


def extensions_of(game: str) -> Extensions:
    return _EXTENSIONS.get(_key(game), Extensions())


def register_game(
    game: str,
    *,
    observation: Observation | None = None,
    rewards: Mapping[str, Reward] | None = None,
    display: Layout | None = None,
    pvp_display: Layout | None = None,
) -> None:
    """Add to what a game has. Workers get these functions from the caller.

    `observation(variables)` is what an MLP policy sees. `rewards` maps a name to
    `function(before, after)`, which gets the variables around each frame and gives a number, or one
    for each player. A display turns a `Scene` into an RGB array.
    """
    if not isinstance(rewards, Mapping | None):
        raise UsageError(f"rewards must map names to functions, not be {rewards!r}.")
    parts = {"observation": observation, "display": display, "pvp_display": pvp_display}
    given: dict[str, Any] = {name: part for name, part in parts.items() if part is not None}
    for name, function in [*given.items(), *(rewards or {}).items()]:
        if not callable(function):
            raise UsageError(f"{name} must be a function, not {function!r}.")
    earlier = extensions_of(game)
    merged = {**earlier.rewards, **(rewards or {})}
    _EXTENSIONS[_key(game)] = dataclasses.replace(earlier, rewards=merged, **given)
