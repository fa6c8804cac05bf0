"""Playing an actor in a batch of envs, to learn from it or to measure it."""

from dataclasses import dataclass, field

import numpy as np

from .batches import EnvBatch, Outcome
from .learner import Learner, Rollout
from .memory import RememberedBatch
from .networks import Actor


@dataclass
class Episodes:
    """Finished episodes. `wins` stays empty for an env that reports none."""

    returns: list[float] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)
    wins: list[bool] = field(default_factory=list)

    def extend(self, other: "Episodes") -> None:
        self.returns += other.returns
        self.lengths += other.lengths
        self.wins += other.wins


class _Tally:
    """The return and length so far of each env's episode."""

    def __init__(self, num_envs: int) -> None:
        self.returns, self.lengths = np.zeros(num_envs), np.zeros(num_envs, int)

    def add(self, outcome: Outcome, ended: np.ndarray, episodes: Episodes) -> None:
        self.returns += outcome.rewards
        self.lengths += 1
        if ended.any():
            wins = [] if outcome.wins is None else outcome.wins[ended].astype(bool).tolist()
            returns, lengths = self.returns[ended].tolist(), self.lengths[ended].tolist()
            episodes.extend(Episodes(returns, lengths, wins))
            self.returns[ended] = self.lengths[ended] = 0


def _remembered(envs: EnvBatch, actor: Actor) -> EnvBatch:
    if actor.width == actor.inputs:
        return envs
    return RememberedBatch(envs, actor.new_memory(envs.num_envs))


class Collector:
    """Gathers one rollout after another. Episodes run on from each into the next."""

    def __init__(self, envs: EnvBatch, learner: Learner, seed: int) -> None:
        self.envs, self.learner = _remembered(envs, learner.actor), learner
        self._tally = _Tally(envs.num_envs)
        self.envs.reset(seed)

    def collect(self) -> tuple[Rollout, Episodes]:
        envs, learner, episodes = self.envs, self.learner, Episodes()
        length = learner.config.num_steps_trajectory
        steps, masks, cut_observations = [], [], []
        for step in range(length):
            observations = envs.observations
            if envs.masks is not None:
                masks.append(envs.masks)
            choices = learner.choose(observations, envs.masks)
            outcome = envs.step(learner.actor.head.decode(choices))
            over = outcome.terminated | (outcome.truncated & learner.config.finite_horizon)
            cut = ~over & (outcome.truncated | (step == length - 1))
            cut_observations.append(outcome.reached[cut])
            steps.append((observations, choices, outcome.rewards, over, cut))
            self._tally.add(outcome, outcome.terminated | outcome.truncated, episodes)
        seen, chosen, rewards, terminated, cuts = map(np.stack, zip(*steps, strict=True))
        allowed = np.stack(masks) if masks else None
        reached = np.concatenate(cut_observations)
        return Rollout(seen, allowed, chosen, rewards, terminated, cuts, reached), episodes


def first_episodes(
    envs: EnvBatch, actor: Actor, seed: int, sample: bool, max_steps: int
) -> Episodes:
    """One episode of each env. Taking the first to end instead would favour short ones."""
    envs = _remembered(envs, actor)
    envs.reset(seed)
    rng = np.random.default_rng([seed, 1]) if sample else None
    tally, episodes = _Tally(envs.num_envs), Episodes()
    playing = np.ones(envs.num_envs, bool)
    for step in range(max_steps):
        outcome = envs.step(actor.head.decode(actor.choose(envs.observations, envs.masks, rng)))
        ended = playing & (outcome.terminated | outcome.truncated | (step == max_steps - 1))
        tally.add(outcome, ended, episodes)
        playing &= ~ended
        if not playing.any():
            break
    return episodes
