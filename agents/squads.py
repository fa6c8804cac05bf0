"""One policy for all the agents of a side, in several matches of a user's game at once."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from gymnasium import Space

from gymport.common.errors import UsageError
from gymport.common.policy import OBSERVED_REWARD, Policy, flat_mask
from gymport.envs.base import checked_move

from .batching import OneByOne, as_rows, batch_player, can_batch, copy_of
from .games.match import Match, Turn
from .games.opening import OwnGame
from .mixtures import Mixture


class Squad(Protocol):
    """`games` holds the numbers of the matches that a call is about."""

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None: ...

    def moves(self, agent: Any, games: np.ndarray, turns: Sequence[Turn]) -> Sequence[Any]: ...


def squad_of(policy: Policy, game: OwnGame, role: str, count: int) -> Squad:
    if type(policy) is Mixture:
        return _MixedSquad(policy, game, role, count)
    return _PlainSquad(policy, game, role, count)


def add_moves(
    squad: Squad, team: Sequence[Any], matches: Sequence[Match], moves: dict[int, dict[Any, Any]]
) -> None:
    """`moves` has a dict for some matches, by their number. Those of `team` are put in."""
    for agent in team:
        if games := [number for number in moves if agent in matches[number].turns]:
            turns = [matches[number].turns[agent] for number in games]
            for number, move in zip(games, squad.moves(agent, np.array(games), turns), strict=True):
                moves[number][agent] = move


def stacked_masks(turns: Sequence[Turn], space: Space) -> np.ndarray | None:
    if all(turn.mask is None for turn in turns):
        return None
    masks = np.stack([flat_mask(space, turn.mask) for turn in turns])
    if masks.shape[1] != (size := flat_mask(space, None).size):
        raise UsageError(
            f"The game's action mask has {masks.shape[1]} entries, but {space} needs {size}. "
            "A game that changes the actions must change the mask too."
        )
    return masks


class _PlainSquad:
    """Each agent plays on its own, with its own memory and random stream."""

    def __init__(self, policy: Policy, game: OwnGame, role: str, count: int) -> None:
        self._batched = can_batch(policy)
        self._spaces = {agent: game.action_space(agent) for agent in game.sides[role]}
        self._players: dict[Any, Any] = {}
        for agent in game.sides[role]:
            if self._batched or count > 1:
                player = batch_player(policy, count, game.briefing(agent))
            else:
                player = OneByOne(
                    [copy_of(policy) if self._players else policy], game.briefing(agent)
                )
            self._players[agent] = player

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None:
        for place, player in enumerate(self._players.values()):
            player.reset(games, [_teammates_seed(seed, place) if place else seed for seed in seeds])

    def moves(self, agent: Any, games: np.ndarray, turns: Sequence[Turn]) -> Sequence[Any]:
        player, space = self._players[agent], self._spaces[agent]
        if self._batched:
            rewards = np.array([turn.info.get(OBSERVED_REWARD, turn.reward) for turn in turns])
            seen = as_rows([turn.observation for turn in turns])
            moves = player.act(games, seen, stacked_masks(turns, space), rewards)
        else:
            moves = [player.players[x].act(*turn) for x, turn in zip(games, turns, strict=True)]
        return [checked_move(move, space) for move in moves]


def _teammates_seed(seed: int, place: int) -> int:
    return int(np.random.SeedSequence(seed, spawn_key=(place,)).generate_state(1)[0])


class _MixedSquad:
    """One member plays all of the side's agents for an episode."""

    def __init__(self, mixture: Mixture, game: OwnGame, role: str, count: int) -> None:
        self._mixture, self._playing = mixture, np.zeros(count, int)
        self._members = [squad_of(policy, game, role, count) for policy in mixture.policies]

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None:
        self._mixture._deal(self._members, self._playing, games, seeds)

    def moves(self, agent: Any, games: np.ndarray, turns: Sequence[Turn]) -> Sequence[Any]:
        moves: dict[int, Any] = {}
        for number in np.unique(self._playing[games]):
            rows = np.flatnonzero(self._playing[games] == number).tolist()
            made = self._members[number].moves(agent, games[rows], [turns[row] for row in rows])
            moves |= zip(rows, made, strict=True)
        return [moves[row] for row in range(len(games))]
