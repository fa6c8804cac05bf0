"""A memory for any env: how lately each part of the observation has changed.

It has no weights, so PPO stays as it is and learns from longer observations.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .batches import EnvBatch, Outcome

# What is left of a trace after each step.
FADING = np.float32(0.9)
_STEPS_TO_A_UNIT = 100


class NoMemory:
    """Passes observations on as they are. `games` picks rows of the batch."""

    size = 0
    blocks: Sequence[int] = ()

    def restart(self, games: np.ndarray) -> None:
        """New episodes begin in these games."""

    def recall(self, games: np.ndarray, observations: np.ndarray) -> np.ndarray:
        """Take in a step's observations, and return the network's inputs."""
        return observations


class Memory(NoMemory):
    """Each block of each slot has a trace, which becomes 1 when the block changes, and then fades.

    The inputs are each slot's traces and the order of every two of them, then the observation, then
    the number of steps so far. Past actions are left out: a policy that sees them learns to signal
    to itself with moves that seem free, instead of finding out what those moves are good for.
    """

    def __init__(self, count: int, inputs: int, slots: int, blocks: Sequence[int]) -> None:
        self._slots, self._widths, events = slots, list(blocks), len(blocks)
        self._pairs = np.triu_indices(events, 1)
        self.blocks = [events + len(self._pairs[0])]
        self.size = slots * self.blocks[0] + 1
        self._traces = np.zeros((count, slots, events), np.float32)
        self._previous = np.zeros((count, inputs), np.float32)
        self._steps = np.zeros(count, np.float32)

    def restart(self, games: np.ndarray) -> None:
        self._traces[games] = self._steps[games] = 0

    def recall(self, games: np.ndarray, observations: np.ndarray) -> np.ndarray:
        steps, traces = self._steps[games, None], self._traces[games]
        changed, start = (observations != self._previous[games]) & (steps > 0), 0
        for event, width in enumerate(self._widths):
            end = start + self._slots * width
            for column in range(start, start + width):
                traces[..., event] = np.maximum(traces[..., event], changed[:, column:end:width])
            start = end
        self._traces[games], self._previous[games] = traces * FADING, observations
        self._steps[games] += 1
        order = np.sign(traces[..., self._pairs[0]] - traces[..., self._pairs[1]])
        recalled = np.concatenate((traces, order), 2).reshape(len(games), -1)
        return np.concatenate((recalled, observations, steps / _STEPS_TO_A_UNIT), 1)


class RememberedBatch(EnvBatch):
    """A batch whose observations are the inputs that a memory makes of them."""

    def __init__(self, envs: EnvBatch, memory: NoMemory) -> None:
        self._envs, self._memory, self._games = envs, memory, np.arange(envs.num_envs)
        self.num_envs = envs.num_envs

    def reset(self, seed: int) -> None:
        self._envs.reset(seed)
        self._memory.restart(self._games)
        self.observations = self._memory.recall(self._games, self._envs.observations)
        self.masks = self._envs.masks

    def step(self, actions: Any) -> Outcome:
        envs, memory, outcome = self._envs, self._memory, self._envs.step(actions)
        reached = self.observations = memory.recall(self._games, outcome.reached)
        if (ended := np.flatnonzero(outcome.terminated | outcome.truncated)).size:
            memory.restart(ended)
            self.observations = reached.copy()
            self.observations[ended] = memory.recall(ended, envs.observations[ended])
        self.masks = envs.masks
        return outcome._replace(reached=reached)
