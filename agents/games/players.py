"""The scripted players of a game: the platoon's where they fit, and random moves in any."""

import copy
from collections.abc import Callable, Mapping
from typing import Any

from gymport.common.briefing import Briefing
from gymport.common.policy import Policy, sample_allowed
from gymport.common.sides import ATTACKER, DEFENDER
from gymport.envs.platoon.settings import PlatoonSettings

from ..batching import BatchPlayer, OneByOne
from ..scripted.platoon import ATTACKERS, DEFENDERS, is_platoon, names_for
from .opening import Game, OwnGame

RANDOM = {DEFENDER: "random", ATTACKER: "uniform"}


class AnyMove:
    """Random allowed moves, in the action space of whichever agent it plays."""

    def __init__(self, game: Any = None) -> None:
        self.reset()

    def reset(self, seed: int | None = None) -> None:
        self._seed = seed
        self._space: Any = None

    def __call__(self, observation: Any, briefing: Briefing, action_mask: Any = None) -> Any:
        if self._space is None:
            self._space = copy.deepcopy(briefing.action_space)
            self._space.seed(self._seed)
        return sample_allowed(self._space, action_mask)

    def in_batch(self, count: int, briefing: Briefing | None = None) -> BatchPlayer:
        return OneByOne.copies(self, count, briefing)


def scripted_players(game: Any, role: str | None) -> Mapping[str, Callable[[Any], Policy]]:
    """By name, what builds each player for this game, which may also be an env or a seat."""
    any_move = dict.fromkeys(RANDOM.values(), AnyMove)
    if not is_platoon(game):
        return any_move
    table = ATTACKERS if role == ATTACKER else DEFENDERS
    is_changed = isinstance(game, OwnGame) and not game.keeps(role or DEFENDER, "action")
    return {**table, **any_move} if is_changed else table


def scripted_names(game: Game, role: str) -> list[str]:
    """Every scripted player of a seat, once: the attacker "random" is "uniform" again."""
    if not (isinstance(game, PlatoonSettings) or game.keeps(role, "observation")):
        return [RANDOM[role]]
    return [name for name in names_for(game, role) if (role, name) != (ATTACKER, "random")]
