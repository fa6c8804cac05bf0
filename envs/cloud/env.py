"""The single envs: CloudArena-v1, and CloudArena-v0 with the original's quirks."""

import random
from collections.abc import MutableSequence
from typing import Any

import numpy as np
from gymnasium import spaces

from gymport.common.arguments import merge_settings, whole_number
from gymport.common.errors import UsageError

from ..base import CoreEnv
from . import observation, original_observation, render, rules
from .actions import ACTION_COUNT, KIND_NAMES, write_mask
from .curriculum import Curriculum, checked_phase, scenario_option
from .scenarios import ORDINARY
from .scoring import saved_share
from .state import EPISODE_STEPS, SLOTS, STATUS_FIELDS, Arena

Info = dict[str, Any]
Step = tuple[np.ndarray, float, bool, bool, Info]

UNSEEDED_BASE = 42


class _ArenaEnv(CoreEnv):
    def __init__(self, corrected: bool, render_mode: str | None) -> None:
        super().__init__(ACTION_COUNT, render_mode)
        self.arena = Arena(corrected=corrected)

    def action_masks(self) -> np.ndarray:
        """Which of the 150 actions are allowed now."""
        self._require_reset("action_masks")
        mask = bytearray(ACTION_COUNT)
        write_mask(self.arena, mask)
        return np.frombuffer(mask, bool)

    def get_action_meanings(self) -> list[str]:
        kinds = [name.upper().replace(" ", "_") for name in KIND_NAMES]
        return ["NOOP", *[f"{kind}_{slot}" for kind in kinds for slot in range(SLOTS)][1:]]

    def _outcome(self, seen: np.ndarray, reward: float, info: Info) -> Step:
        self._show()
        return seen, reward, self.arena.won, self.arena.steps >= EPISODE_STEPS, info

    def _scores(self) -> Info:
        arena = self.arena
        present = [each for each in arena.resources[: arena.slots_used] if not each.deleted]
        broken_weight = sum(each.criticality for each in present if each.broken)
        saved = max(saved_share(arena), 0.0)
        return {
            "win": int(arena.won),
            "cost_score": saved,
            "security_score": 1.0 - arena.risk,
            "reliability_score": 1.0 - broken_weight / sum(each.criticality for each in present),
            "savings_pct": 100.0 * saved,
            "veto_rate": arena.vetoes / arena.steps,
            "cascade_count": 0,
            "risk": arena.risk,
            "chaos_active": arena.chaos,
        }

    def _draw_frame(self) -> np.ndarray:
        return render.draw_frame(self.arena)

    def _draw_text(self) -> str:
        return render.draw_text(self.arena)


class CloudArenaEnv(_ArenaEnv, Curriculum):
    """CloudArena-v1. See docs/cloud.md."""

    def __init__(
        self,
        phase: int = 0,
        scenario: int = ORDINARY,
        boss_probability: float = 0.0,
        render_mode: str | None = None,
        **unknown: Any,
    ) -> None:
        _ArenaEnv.__init__(self, True, render_mode)
        Curriculum.__init__(self, phase, scenario, boss_probability, unknown)
        self.observation_space = observation.observation_space()

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[np.ndarray, Info]:
        episode = self._next_episode(options)
        self._start_episode(seed)
        rules.reset(self.arena, self.np_random, *episode)
        self._show()
        return self._observe(), self._status()

    def step(self, action: int) -> Step:
        action = self._checked_action(action)
        reward = rules.step(self.arena, self.np_random, action)
        return self._outcome(self._observe(), reward, self._status() | self._scores())

    def _observe(self) -> np.ndarray:
        values = [0.0] * observation.OBSERVATION_SIZE
        observation.write_observation(self.arena, values)
        return np.array(values, np.float32)

    def _status(self) -> Info:
        return {key: getattr(self.arena, name) for key, name in STATUS_FIELDS.items()}


class _StandardRandom(random.Random):
    """v0's generator, with the one method of NumPy's that the rules call and it lacks."""

    integers = random.Random.randrange


class OriginalCloudArenaEnv(_ArenaEnv):
    """CloudArena-v0. See docs/cloud.md.

    The caller may keep both one-item lists: the env reads the phase from `curriculum_ref[0]` on
    every step, and counts steps in `global_step_ref[0]`.
    """

    def __init__(
        self,
        curriculum_ref: MutableSequence[int] | None = None,
        global_step_ref: MutableSequence[int] | None = None,
        render_mode: str | None = None,
        **unknown: Any,
    ) -> None:
        super().__init__(False, render_mode)
        merge_settings(dict.fromkeys(("curriculum_ref", "global_step_ref")), unknown)
        self.observation_space = spaces.Box(
            -np.inf, np.inf, (original_observation.OBSERVATION_SIZE,), np.float32
        )
        self._curriculum_ref = _checked_ref("curriculum_ref", curriculum_ref)
        self._global_step_ref = _checked_ref("global_step_ref", global_step_ref)
        whole_number("global_step_ref[0]", self._global_step_ref[0], 0, 2**62)
        self.arena.phase = self.curriculum_level
        self._history = original_observation.History()

    @property
    def curriculum_level(self) -> int:
        return checked_phase(self._curriculum_ref[0], "curriculum_ref[0]")

    def reset(self, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        phase, scenario = self.curriculum_level, scenario_option(options) or ORDINARY
        self._start_episode(seed)
        rng = _StandardRandom(UNSEEDED_BASE + self.arena.steps if seed is None else int(seed))
        rules.reset(self.arena, rng, phase, scenario, 0.0)
        self.arena.phase = phase  # A boss is set up for phase 3 or more, but played at this one.
        self._history = original_observation.History()
        self._show()
        return original_observation.observe(self.arena, self._history), {}

    def step(self, action: int) -> Step:
        action = self._checked_action(action)
        self.arena.phase = self.curriculum_level
        self._global_step_ref[0] += 1
        reward = rules.step(self.arena, _StandardRandom(int(self._global_step_ref[0])), action)
        self._history.add(self.arena, reward)
        seen = original_observation.observe(self.arena, self._history)
        return self._outcome(seen, reward, self._scores())


def _checked_ref(name: str, ref: Any) -> MutableSequence[int]:
    if ref is None:
        return [0]
    if not hasattr(ref, "__setitem__") or not hasattr(ref, "__len__") or isinstance(ref, dict):
        raise UsageError(f"{name} must be a list that holds one number, such as [3], not {ref!r}.")
    return ref if len(ref) else [0]
