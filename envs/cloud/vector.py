"""CloudArena-v1 for a whole batch, with the same rules compiled."""

from typing import Any

import numpy as np
from gymnasium import spaces

from ..compiled import kernel
from ..vector import NEXT_STEP, Info, NativeVectorEnv, Seeds
from . import render, rules
from .actions import ACTION_COUNT, write_mask
from .curriculum import Curriculum
from .observation import observation_space, write_observation
from .scenarios import ORDINARY
from .state import EPISODE_STEPS, STATUS_FIELDS, Arena, arena_records


@kernel
def _reset_batch(
    arenas: Any,
    generators: Any,
    chosen: np.ndarray,
    episode: tuple[int, int, float],
    observations: np.ndarray,
) -> None:
    phase, scenario, boss_probability = episode
    for index in range(len(arenas)):
        if chosen[index]:
            rules.reset(arenas[index], generators[index], phase, scenario, boss_probability)
            write_observation(arenas[index], observations[index])


@kernel
def _step_batch(
    arenas: Any,
    generators: Any,
    chosen: np.ndarray,
    actions: np.ndarray,
    observations: np.ndarray,
    rewards: np.ndarray,
    terminated: np.ndarray,
    truncated: np.ndarray,
) -> None:
    for index, rng in enumerate(generators):  # Numba iterates a list faster than it indexes one.
        if chosen[index]:
            arena = arenas[index]
            rewards[index] = rules.step(arena, rng, actions[index])
            terminated[index] = arena.won
            truncated[index] = arena.steps >= EPISODE_STEPS
            write_observation(arena, observations[index])


@kernel
def _observe_batch(arenas: Any, observations: np.ndarray) -> None:
    for index in range(len(arenas)):
        write_observation(arenas[index], observations[index])


@kernel
def _mask_batch(arenas: Any, masks: np.ndarray) -> None:
    for index in range(len(arenas)):
        write_mask(arenas[index], masks[index])


class CloudArenaVectorEnv(NativeVectorEnv, Curriculum):
    """One `phase`, `scenario` and `boss_probability` serve the batch. Each env takes up a change
    at its own next reset."""

    def __init__(
        self,
        num_envs: int = 1,
        phase: int = 0,
        scenario: int = ORDINARY,
        boss_probability: float = 0.0,
        autoreset_mode: Any = NEXT_STEP,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        **unknown: Any,
    ) -> None:
        Curriculum.__init__(self, phase, scenario, boss_probability, unknown)
        NativeVectorEnv.__init__(
            self,
            num_envs,
            observation_space(),
            spaces.Discrete(ACTION_COUNT),
            autoreset_mode,
            max_episode_steps,
            render_mode,
        )
        self.arenas: Any = arena_records(self.num_envs)
        if isinstance(self.generators, list):
            # There is no Numba, and plain Python reads records many times slower than objects.
            self.arenas = [Arena() for _ in range(self.num_envs)]

    def reset(self, *, seed: Seeds = None, options: Info | None = None) -> tuple[Any, Info]:
        self.observations = np.empty_like(self.observations)
        if self._started:  # For the envs that a reset_mask leaves as they are.
            _observe_batch(self.arenas, self.observations)
        return super().reset(seed=seed, options=options)

    def action_masks(self) -> np.ndarray:
        """Which actions are allowed now, with one row for each env."""
        self._require_reset("action_masks")
        masks = np.zeros((self.num_envs, ACTION_COUNT), np.uint8)
        _mask_batch(self.arenas, masks)
        return masks.view(bool)

    def _reset_envs(self, chosen: np.ndarray, seeded: np.ndarray, options: Info) -> None:
        episode = self._next_episode(options)
        _reset_batch(self.arenas, self.generators, chosen, episode, self.observations)

    def _step_envs(self, chosen: np.ndarray, actions: np.ndarray) -> None:
        self.observations = np.empty_like(self.observations)
        outputs = self.observations, self.rewards, self.terminated, self.truncated
        _step_batch(self.arenas, self.generators, chosen, actions, *outputs)

    def _new_observations(self) -> np.ndarray:
        # Each reset and step fills a new array, which is quicker than copying one.
        return self.observations

    def _info(self) -> dict[str, np.ndarray]:
        return {key: self._column(name) for key, name in STATUS_FIELDS.items()}

    def _column(self, name: str) -> np.ndarray:
        if isinstance(self.arenas, list):
            return np.array([getattr(arena, name) for arena in self.arenas])
        return self.arenas[name].copy()

    def _render_env(self, index: int) -> Any:
        draw = render.draw_text if self.render_mode == "ansi" else render.draw_frame
        arenas = self.arenas if isinstance(self.arenas, list) else self.arenas.view(np.recarray)
        return draw(arenas[index])
