"""The single platoon env, for every task."""

import importlib.util
from collections import deque
from collections.abc import Mapping
from typing import Any

import numpy as np

from gymport.common.arguments import whole_number
from gymport.common.errors import UsageError
from gymport.common.policy import OBSERVED_REWARD

from ..base import CoreEnv
from . import render, rules, timeline
from .incidents import EPISODE, counted_step, new_counts
from .instance import checked_array, refresh, start_from_instance
from .layout import (
    ATTACK,
    DANGER,
    DEFENSE,
    MAX_SEVERITY,
    NO_TARGET,
    VALUE,
    VULNERABILITIES,
    Blocks,
    defender_blocks,
    new_state,
)
from .moment import Moment
from .settings import MAX_STEPS, platoon_settings
from .views import DEFENDER, defender_space, named_view

Info = dict[str, Any]

_WITH_CANVAS = CoreEnv.metadata | {"render_modes": [*CoreEnv.metadata["render_modes"], "canvas"]}


class PlatoonEnv(CoreEnv):
    """The defender's side of `task`, against an attacker that picks vehicles at random."""

    # Gymnasium's checker renders every mode that is listed.
    metadata = _WITH_CANVAS if importlib.util.find_spec("ipycanvas") else CoreEnv.metadata
    _always_records = False
    # A game sets this and calls `step` through any wrappers, which know only of the defender.
    next_target: Any = NO_TARGET
    _counts: tuple[np.ndarray, np.ndarray] | None = None

    def __init__(
        self,
        task: str = "Platoon-v6",
        env_config: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        self.settings = platoon_settings(task, env_config, **settings)
        if render_mode == "canvas":
            self.metadata = _WITH_CANVAS
        super().__init__(self.settings.action_count, render_mode)
        self._rules = self.settings.rules
        self.observation_space = defender_space(self._rules)
        self.arrays = new_state(self._rules, 1)
        self._history: deque[Moment] = deque(maxlen=timeline.longest(self._rules))
        self._arrays_lent = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        self._start_episode(seed)
        rules.reset(self._rules, self.arrays, 0, self.np_random)
        start_from_instance(self.settings, self.arrays, 0)
        self._history.clear()
        if self._counts is not None:
            self.count_incidents()
        return self.last_observation(), self._report(-1, 0.0)

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, Info]:
        return self.step_against(action, self.next_target)

    def step_against(self, action: Any, target: Any) -> tuple[np.ndarray, float, bool, bool, Info]:
        """A step in which an attack, if one is due, goes to `target` (-1: to a random vehicle).

        With an `attack_budget` above 1, `target` lists that many vehicles.
        """
        action = self._checked_action(action)
        moves = self._rules, self.arrays, 0, self.np_random, action, self._targets(target)
        if self._arrays_lent:
            refresh(self._rules, self.arrays, 0)
        if self._counts is None:
            reward, terminated, truncated = rules.step(*moves)
        else:
            totals, hidden_since = self._counts
            reward, terminated, truncated = counted_step(*moves, totals[0], hidden_since[0])
        observation = self.arrays.observations[0].copy()
        return observation, reward, terminated, truncated, self._report(action, reward)

    def _targets(self, target: Any) -> np.ndarray:
        budget, last = self._rules.attack_budget, self._rules.vehicles - 1
        if type(target) is int and target == NO_TARGET:
            return np.array([[NO_TARGET] * budget])
        if budget > 1 and np.shape(target) != (budget,):
            raise UsageError(f"The attacker must name {budget} vehicles, not {target!r}.")
        named = target if budget > 1 else [target]
        return np.array([[whole_number("target", one, NO_TARGET, last) for one in named]])

    def count_incidents(self) -> None:
        """From now on, keep the totals behind a duel's measures. That slows each step."""
        self._counts = new_counts(self._rules, 1)

    def incidents(self) -> dict[str, float]:
        """Those totals for this episode, if they are kept."""
        totals = [] if self._counts is None else self._counts[0][0].tolist()
        return dict(zip(EPISODE.names or (), totals, strict=False))

    def view(self, observation: Any) -> dict[str, Any]:
        """The parts of an observation by name."""
        return named_view(self._rules, DEFENDER, observation)

    def last_observation(self) -> np.ndarray:
        """The observation that the last reset or step returned."""
        return self.arrays.observations[0].copy()

    def get_action_meanings(self) -> list[str]:
        verbs = ["SELECT"] if self._rules.modes_at >= 0 else ["TOGGLE"]
        verbs += ["MONITOR"] * (self._rules.level == DEFENSE)
        vehicles = range(self._rules.vehicles)
        return ["NOOP", *(f"{verb}_{vehicle}" for verb in verbs for vehicle in vehicles)]

    def _report(self, action: int, reward: float) -> Info:
        """Record and show the step if it is rendered, and return its `info`."""
        if self.render_mode is not None or self._always_records:
            total = reward + (self._history[-1].total if self._history else 0.0)
            self._history.append(Moment(self._rules, self.arrays, 0, action, reward, total))
            self._show()
        if self._rules.hides_harm:
            return {OBSERVED_REWARD: self.arrays.observed.item()}
        if self._rules.modes_at < 0:
            return {}
        return Moment(self._rules, self.arrays, 0, action, reward).info()

    def _shaped(self, block: np.ndarray) -> np.ndarray:
        return block if self._rules.level >= VULNERABILITIES else block[:, 0]

    def _lend(self) -> Blocks:
        # The caller may write into these views at any time, which outdates the running totals.
        self._arrays_lent = True
        return defender_blocks(self._rules, self.arrays.known[0])

    @property
    def members(self) -> np.ndarray:
        return self._lend().members

    @property
    def values(self) -> np.ndarray:
        """One value for each vehicle, or from v6 on a row of severities."""
        return self._shaped(self._lend().values)

    @property
    def probs(self) -> np.ndarray:
        return self._shaped(self.arrays.probs[0].reshape(self._lend().probs.shape))

    @property
    def obs_probs(self) -> np.ndarray:
        """The probabilities as the defender last saw them."""
        return self._shaped(self._lend().probs)

    @property
    def modes(self) -> np.ndarray:
        """1 for each vehicle if the next action monitors (v5 and v6), else 0."""
        monitors = self._rules.modes_at >= 0 and self.steps_done % 2
        return np.full(self._rules.vehicles, monitors, np.float32)

    @property
    def num_vehicles(self) -> int:
        return self._rules.vehicles

    @property
    def steps_done(self) -> int:
        return int(self.arrays.steps[0])

    @property
    def last_target(self) -> int:
        """The vehicle that the last step attacked, or -1. Of several, it is the last."""
        return int(self.arrays.target[0])

    def set_state(
        self, members: Any = None, values: Any = None, probs: Any = None, steps_done: Any = None
    ) -> None:
        """Change the running episode. From v5 on, new `probs` show only once monitored."""
        self._require_reset("set_state")
        level, blocks = self._rules.level, defender_blocks(self._rules, self.arrays.known[0])
        shape = self._shaped(blocks.values).shape
        if (values is not None and level < DANGER) or (probs is not None and level < ATTACK):
            lacking = "probs" if probs is not None else "values"
            raise UsageError(f"The vehicles of {self.settings.id} have no {lacking}.")
        changes: list[tuple[np.ndarray, Any]] = []
        if members is not None:
            members = checked_array("members", members, blocks.members.shape, 0, 1)
            if not np.isin(members, (0, 1)).all():
                raise UsageError("Each of members must be 0 or 1.")
            changes.append((blocks.members, members))
        if values is not None:
            limits = (-10, 10 if level == VALUE else 0)
            low, high = (0, MAX_SEVERITY) if level >= VULNERABILITIES else limits
            changes.append((blocks.values, checked_array("values", values, shape, low, high)))
        if probs is not None:
            changes.append((self.arrays.probs, checked_array("probs", probs, shape, 0, 1)))
        if steps_done is not None:
            changes.append(
                (self.arrays.steps, whole_number("steps_done", steps_done, 0, MAX_STEPS))
            )
        for array, content in changes:
            array[...] = np.reshape(content, array.shape)
        if probs is not None and self._rules.alarms_at >= 0:
            # A settled probability is the work of an attack, which the detector may miss.
            now = self.arrays.probs
            np.copyto(self.arrays.on_arrival, now, where=(now > 0) & (now < 1))
        refresh(self._rules, self.arrays, 0)
        self.arrays.observations[:] = self.arrays.known
        if self._history:
            last = self._history.pop()
            outcome = last.action, last.reward, last.total
            self._history.append(Moment(self._rules, self.arrays, 0, *outcome))

    def timeline(self) -> np.ndarray:
        """The episode so far as an RGB picture, with a row for each step."""
        return timeline.as_image(self.settings, self._recorded("timeline"))

    def history(self) -> list[Moment]:
        """The reset and the steps that `timeline` draws."""
        return self._recorded("history")

    def render(self) -> Any:
        if self.render_mode == "canvas":
            return timeline.as_canvas(self.settings, self._recorded("render"))
        return super().render()

    def _recorded(self, call: str) -> list[Moment]:
        self._require_reset(call)
        if not self._history:
            raise UsageError(
                "Steps are recorded only while there is a render mode. "
                'Make the env with render_mode="rgb_array".'
            )
        return list(self._history)

    def _latest(self) -> Moment:
        return self._history[-1] if self._history else Moment(self._rules, self.arrays, 0)

    def _draw_frame(self) -> np.ndarray:
        return render.draw_frame(self.settings, self._latest())

    def _draw_text(self) -> str:
        return render.draw_text(self.settings, self._latest())
