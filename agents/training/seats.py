"""One seat of a batch of platoon games, and the opponents who fill the other."""

import copy
from typing import Any

import numpy as np

from gymport.common.briefing import Briefing
from gymport.common.policy import Policy
from gymport.common.sides import ATTACKER, DEFENDER, other_role
from gymport.envs.platoon.settings import PlatoonSettings

from ..batching import as_rows, batch_player
from ..games.opening import briefing_of
from ..ppo.batches import EnvBatch, Outcome
from ..ppo.networks import Actor

MAX_POOL_SIZE = 200
# The games of a batch fall into this many groups, each with one opponent from the pool.
_GROUPS = 4


class Opponents:
    """Plays in every game of a batch. This one picks among the allowed moves uniformly."""

    def seed(self, seed: int) -> None:
        self.rng = np.random.default_rng([seed, 2])

    def restart(self, games: np.ndarray) -> None:
        """New episodes begin in these games."""

    def act(self, observations: np.ndarray, masks: np.ndarray, rewards: np.ndarray) -> np.ndarray:
        return np.where(masks, self.rng.random(masks.shape), -1).argmax(1)


class PolicyOpponents(Opponents):
    """One policy or mixture, which is reset for each episode."""

    def __init__(self, policy: Policy, count: int, briefing: Briefing) -> None:
        self._player, self._games = batch_player(policy, count, briefing), np.arange(count)

    def restart(self, games: np.ndarray) -> None:
        seeds = self.rng.integers(2**31, size=np.count_nonzero(games))
        self._player.reset(np.flatnonzero(games), seeds.tolist())

    def act(self, observations: np.ndarray, masks: np.ndarray, rewards: np.ndarray) -> np.ndarray:
        return self._player.act(self._games, observations, masks, rewards)


class Pool(Opponents):
    """A learning actor and copies of its past selves. One group always meets the present one."""

    def __init__(self, present: Actor, count: int) -> None:
        self.present = present
        self._memory, self._games = present.new_memory(count), np.arange(count)
        self.past: list[Actor] = []
        self._playing = [present] * _GROUPS
        sizes = [len(part) for part in np.array_split(self._games, _GROUPS)]
        self._groups = np.repeat(np.arange(_GROUPS), sizes)

    def add_snapshot(self) -> None:
        if len(self.past) == MAX_POOL_SIZE:
            del self.past[self.rng.integers(MAX_POOL_SIZE)]
        self.past.append(copy.deepcopy(self.present))

    def draw(self) -> None:
        drawn = self.rng.integers(len(self.past), size=_GROUPS - 1)
        self._playing = [self.present, *(self.past[index] for index in drawn)]

    def restart(self, games: np.ndarray) -> None:
        self._memory.restart(games)

    def act(self, observations: np.ndarray, masks: np.ndarray, rewards: np.ndarray) -> np.ndarray:
        return self.act_in(self._games, observations, masks)

    def act_in(self, games: np.ndarray, observations: np.ndarray, masks: Any) -> np.ndarray:
        """The moves in some of the games, whose numbers are in rising order."""
        inputs, choices = self._memory.recall(games, observations), []
        for group, actor in enumerate(self._playing):
            if (rows := self._groups[games] == group).any():
                allowed = None if masks is None else masks[rows]
                choices.append(actor.choose(inputs[rows], allowed, self.rng))
        return as_rows(self.present.head.decode(np.concatenate(choices)))


class SeatBatch(EnvBatch):
    """A seat of the platoon's own game, in compiled batches.

    The learner gets its whole reward, since no policy in training sees it.
    """

    def __init__(self, settings: PlatoonSettings, role: str, count: int, **arguments: Any) -> None:
        from gymport.envs.platoon.vector import PlatoonVectorGame

        self.games = PlatoonVectorGame(
            settings.id, count, settings.config, autoreset_mode="Disabled", **arguments
        )
        self.role, self.opponents, self.num_envs = role, Opponents(), count
        self.most_steps = settings.episode_length
        self.observation_space = self.games.observation_spaces[role]
        self.action_space = self.games.action_spaces[role]

    def face(self, opponent: "Policy | Pool") -> None:
        if isinstance(opponent, Pool):
            self.opponents = opponent
        else:
            briefing = briefing_of(self.games.settings, other_role(self.role))
            self.opponents = PolicyOpponents(opponent, self.num_envs, briefing)

    def reset(self, seed: int) -> None:
        self.opponents.seed(seed)
        self.opponents.restart(np.ones(self.num_envs, bool))
        self._show(self.games.reset(seed=seed)[0], np.zeros(self.num_envs))

    def step(self, actions: Any) -> Outcome:
        moves = {self.role: actions, other_role(self.role): self.opponents.act(*self._their_view)}
        observations, rewards, terminated, truncated, _ = self.games.step(moves)
        outcome = Outcome(rewards[self.role], terminated, truncated, observations[self.role], None)
        heard = rewards[ATTACKER] if self.role == DEFENDER else self.games.observed_rewards()
        ended = terminated | truncated
        if ended.any():
            observations, _ = self.games.reset(options={"reset_mask": ended})
            self.opponents.restart(ended)
        self._show(observations, np.where(ended, 0.0, heard))
        return outcome

    def close(self) -> None:
        self.games.close()

    def _show(self, observations: dict[str, np.ndarray], their_rewards: np.ndarray) -> None:
        masks, other = self.games.action_masks(), other_role(self.role)
        self.observations, self.masks = observations[self.role], masks[self.role]
        self._their_view = observations[other], masks[other], their_rewards
