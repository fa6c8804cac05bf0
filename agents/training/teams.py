"""One side of a user's game, as a batch of envs with one player each."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gymport.common.errors import UsageError
from gymport.common.policy import Policy
from gymport.common.sides import other_role
from gymport.common.streams import PrivateStreams

from ..games.match import Turn
from ..games.opening import Game, OwnGame
from ..games.players import AnyMove
from ..ppo.batches import EnvBatch, Outcome
from ..ppo.spaces import describe, flat_row
from ..scripted.platoon import ATTACKERS
from ..squads import Squad, add_moves, squad_of, stacked_masks
from .seats import Pool, SeatBatch

_MAX_EMPTY_EPISODES = 1000


class TeamBatch(EnvBatch):
    """A step is one move of one of the side's agents, who take turns at one shared network.

    Its reward is what the whole side earns until its next move. That covers games in turns, and
    agents that come and go.
    """

    most_steps = 2**62  # A match has its own limit.

    def __init__(self, game: OwnGame, role: str, count: int, memory: bool) -> None:
        self.game, self.role, self.num_envs, self._team = game, role, count, game.sides[role]
        self.observation_space = game.observation_space(self._team[0])
        self.action_space = game.action_space(self._team[0])
        self._check_team(memory)
        with PrivateStreams(0):
            self._matches = game.matches(count)
        self._pool: Pool | None = None
        self.face(AnyMove())

    def _check_team(self, memory: bool) -> None:
        game, (first, *others) = self.game, self._team
        forms = [
            (describe(game.observation_space(one)), describe(game.action_space(one), bounds=True))
            for one in self._team
        ]
        if odd := [one for one, form in zip(self._team, forms, strict=True) if form != forms[0]]:
            raise UsageError(
                f"One network plays a whole side, but {first} and {odd[0]} have different spaces. "
                "Pad them, as with SuperSuit's pad_observations_v0 and pad_action_space_v0."
            )
        if memory and others:
            raise UsageError("A side of several agents cannot train with memory. Turn it off.")

    def face(self, opponent: Policy | Pool) -> None:
        self._rivals: Squad
        if isinstance(opponent, Pool):
            self._pool, self._rivals = opponent, _PoolSquad(opponent)
        else:
            self._rivals = squad_of(opponent, self.game, other_role(self.role), self.num_envs)

    def reset(self, seed: int) -> None:
        self._rng, self._streams = np.random.default_rng([seed, 2]), PrivateStreams(seed)
        if self._pool is not None:
            self._pool.seed(seed)
        # The moves of our side that wait for the rest of their round.
        self._chosen: list[dict[Any, Any]] = [{} for _ in self._matches]
        self._paid = np.zeros(self.num_envs)
        with self._streams:
            self._restart(list(range(self.num_envs)), seed)
        self._show()

    def step(self, actions: Any) -> Outcome:
        movers = [self._mover(number) for number in range(self.num_envs)]
        for chosen, mover, action in zip(self._chosen, movers, actions, strict=True):
            chosen[mover] = action
        with self._streams:
            self._play_on(range(self.num_envs))
            matches = list(zip(self._matches, movers, strict=True))
            earned = np.array([match.returns[self.role] for match in self._matches])
            rewards, self._paid = earned - self._paid, earned
            over = np.array([not match.turns for match in self._matches])
            cut = over & [mover in match.truncated for match, mover in matches]
            ended = np.flatnonzero(over).tolist()
            last = {x: self._flat(self._matches[x].last_seen[movers[x]]) for x in ended}
            self._restart(ended, None)
        self._show()
        reached = self.observations.copy()
        for number, row in last.items():
            reached[number] = row
        return Outcome(rewards, over & ~cut, cut, reached, None)

    def close(self) -> None:
        for match in self._matches:
            match.game.close()

    def _mover(self, number: int) -> Any:
        """Which of our agents moves next in this match, or None."""
        turns, chosen = self._matches[number].turns, self._chosen[number]
        return next((one for one in self._team if one in turns and one not in chosen), None)

    def _play_on(self, games: Sequence[int]) -> None:
        """Until our side must move, or the episode is over."""
        rivals = self.game.sides[other_role(self.role)]
        while games := [x for x in games if self._matches[x].turns and self._mover(x) is None]:
            moves = {number: self._chosen[number] for number in games}
            add_moves(self._rivals, rivals, self._matches, moves)
            for number, joint in moves.items():
                self._matches[number].step({one: joint[one] for one in self._matches[number].turns})
                self._chosen[number] = {}

    def _restart(self, games: list[int], seed: int | None) -> None:
        self._paid[games] = 0
        for _ in range(_MAX_EMPTY_EPISODES):
            if not games:
                return
            for number in games:
                self._matches[number].reset(None if seed is None else seed + number)
            self._rivals.reset(np.array(games), self._rng.integers(2**31, size=len(games)).tolist())
            self._play_on(games)
            games, seed = [number for number in games if not self._matches[number].turns], None
        raise UsageError(f"The {self.role} never gets a move in {self.game.id}.")

    def _show(self) -> None:
        turns = [match.turns[self._mover(number)] for number, match in enumerate(self._matches)]
        self.observations = np.stack([self._flat(turn.observation) for turn in turns])
        self.masks = stacked_masks(turns, self.action_space)

    def _flat(self, observation: Any) -> np.ndarray:
        return flat_row(self.observation_space, observation)


class _PoolSquad:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    def reset(self, games: np.ndarray, seeds: Sequence[int]) -> None:
        self._pool.restart(games)

    def moves(self, agent: Any, games: np.ndarray, turns: Sequence[Turn]) -> Sequence[Any]:
        actor = self._pool.present
        rows = np.stack([flat_row(actor.observation_space, turn.observation) for turn in turns])
        return list(self._pool.act_in(games, rows, stacked_masks(turns, actor.action_space)))


def side_batch(
    game: Game, role: str, count: int, memory: bool, **arguments: Any
) -> SeatBatch | TeamBatch:
    """`count` games against random moves, until `face` is called."""
    if isinstance(game, OwnGame):
        return TeamBatch(game, role, count, memory)
    envs = SeatBatch(game, role, count, **arguments)
    if game.rules.attack_budget > 1 and role == "defender":
        envs.face(ATTACKERS["uniform"](game))
    return envs
