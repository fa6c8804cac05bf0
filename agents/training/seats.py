"""One seat of a batch of platoon games, and the opponents who fill the other."""

import copy
from typing import Any

import numpy as np

from gymport.adapters.common.policy import Policy

from ..batching import batch_player
from ..ppo.batches import EnvBatch, Outcome
from ..ppo.networks import Actor
from ..run_folder.plan import ROLES

MAX_POOL_SIZE = 200
# The games of a batch fall into this many groups, each with one opponent from the pool.
_GROUPS = 4


def other_role(role: str) -> str:
    return ROLES[1 - ROLES.index(role)]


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

    def __init__(self, policy: Policy, count: int) -> None:
        self._player, self._games = batch_player(policy, count), np.arange(count)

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
        inputs = self._memory.recall(self._games, observations)
        parts = np.array_split(inputs, _GROUPS), np.array_split(masks, _GROUPS)
        groups = zip(self._playing, *parts, strict=True)
        return np.concatenate(
            [actor.choose(seen, mask, self.rng) for actor, seen, mask in groups if len(seen)]
        )


class SeatBatch(EnvBatch):
    """The learner is charged for harm at once. That is the same return, and no policy in training
    sees its rewards. The opponents get the game's own."""

    def __init__(self, games: Any, role: str, opponents: Opponents) -> None:
        self.games, self.role, self.opponents = games, role, opponents
        self.num_envs = games.num_envs
        self.observation_space = games.observation_spaces[role]
        self.action_space = games.action_spaces[role]

    def reset(self, seed: int) -> None:
        self.opponents.seed(seed)
        self.opponents.restart(np.ones(self.num_envs, bool))
        self._show(self.games.reset(seed=seed)[0], np.zeros(self.num_envs))

    def step(self, actions: Any) -> Outcome:
        moves = {self.role: actions, other_role(self.role): self.opponents.act(*self._their_view)}
        owed = self.games.owed_harm()
        observations, rewards, terminated, truncated, _ = self.games.step(moves)
        charge = (self.games.owed_harm() - owed) * (1 if self.role == "defender" else -1)
        earned = rewards[self.role] - charge
        outcome = Outcome(earned, terminated, truncated, observations[self.role], None)
        ended = terminated | truncated
        if ended.any():
            observations, _ = self.games.reset(options={"reset_mask": ended})
            self.opponents.restart(ended)
        self._show(observations, np.where(ended, 0.0, rewards[other_role(self.role)]))
        return outcome

    def close(self) -> None:
        self.games.close()

    def _show(self, observations: dict[str, np.ndarray], their_rewards: np.ndarray) -> None:
        masks, other = self.games.action_masks(), other_role(self.role)
        self.observations, self.masks = observations[self.role], masks[self.role]
        self._their_view = observations[other], masks[other], their_rewards
