"""GridCollect-v0 under the calling convention of the original `Environment` class."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded

from gymport.common.arguments import one_of
from gymport.envs.grid.env import GridCollectEnv
from gymport.envs.grid.episodes import DataDir
from gymport.envs.grid.layout import (
    CAPACITY,
    CELLS,
    COLLECT_STEPS,
    DEPOT,
    ITEM_VALUE,
    LIFETIME,
    SIDE,
    WALLS,
)
from gymport.envs.grid.rules import items_of

__all__ = ["Environment"]

_SPLITS = {"training": "training", "validation": "validation", "testing": "test"}


class Environment:
    """`reset(mode)` returns the observation, and `step` returns `(reward, observation, done)`.

    Each mode keeps its own place in its split. Without `data_dir`, each generates episodes of its
    own. `seed` fixes those, and the order of the training episodes.
    """

    vertical_cell_count = horizontal_cell_count = SIDE
    target_loc = divmod(DEPOT, SIDE)
    vertical_idx_target, horizontal_idx_target = target_loc
    episode_steps = COLLECT_STEPS

    def __init__(self, variant: int, data_dir: DataDir = None, seed: int | None = None) -> None:
        self._envs: dict[str, GridCollectEnv] = {}
        for (mode, split), rng in zip(_SPLITS.items(), _generators(seed), strict=True):
            env = GridCollectEnv(variant, data_dir, "training" if data_dir is None else split)
            env.np_random = rng
            self._envs[mode] = env
        self._mode: str | None = None
        self.variant, self.data_dir = variant, data_dir
        self.agent_capacity = CAPACITY[variant]
        self.max_response_time = LIFETIME[variant]
        self.reward = ITEM_VALUE[variant]
        self.eligible_cells = [divmod(c, SIDE) for c in range(CELLS) if not WALLS[variant, c]]

    def reset(self, mode: str) -> np.ndarray:
        self._mode = one_of("mode", mode, _SPLITS)
        self._env.reset()
        return self.get_obs()

    def step(self, act: Any) -> tuple[float, np.ndarray, int]:
        _, reward, _, truncated, _ = self._env.step(act)
        return reward, self.get_obs(), int(truncated)

    def get_obs(self) -> np.ndarray:
        return self._env.observe(np.float64)

    def get_state_size(self) -> int:
        return len(self._envs["training"].observe())

    @property
    def _env(self) -> GridCollectEnv:
        if self._mode is None:
            raise ResetNeeded("Call reset(mode) first.")
        return self._envs[self._mode]

    @property
    def step_count(self) -> int:
        return int(self._env.state["step"])

    @property
    def agent_loc(self) -> tuple[int, int]:
        return divmod(int(self._env.state["agent"]), SIDE)

    @property
    def agent_load(self) -> int:
        return int(self._env.state["load"])

    @property
    def item_locs(self) -> list[tuple[int, int]]:
        return [divmod(cell, SIDE) for cell in items_of(self._env.state)]

    @property
    def item_times(self) -> list[int]:
        """The age of each item in `item_locs`."""
        return [self.max_response_time - left for left in items_of(self._env.state).values()]


def _generators(seed: int | None) -> list[np.random.Generator]:
    """One for each mode. Training's is the one that `reset(seed=seed)` gives the Gymnasium env."""
    root = np.random.SeedSequence(seed)
    return [np.random.default_rng(sequence) for sequence in (root, *root.spawn(2))]
