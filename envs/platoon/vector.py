"""Many platoons stepped in one compiled loop, for one player or for two."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space

from ..vector import NEXT_STEP, Info, NativeVectorEnv
from . import render, views
from .game import split_actions
from .instance import start_from_instance
from .kernels import loops_for
from .layout import NO_TARGET, new_state
from .matches import checked_targets
from .moment import Moment
from .settings import platoon_settings
from .views import ATTACKER, DEFENDER

__all__ = ["PlatoonVectorEnv", "PlatoonVectorGame"]


class PlatoonVectorEnv(NativeVectorEnv):
    """`num_envs` of PlatoonEnv. Its `info` is empty."""

    def __init__(
        self,
        num_envs: int = 1,
        task: str = "Platoon-v6",
        env_config: Mapping[str, Any] | None = None,
        autoreset_mode: Any = NEXT_STEP,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        self.settings = platoon_settings(task, env_config, **settings)
        self._rules = self.settings.rules
        action_space = spaces.Discrete(self.settings.action_count)
        super().__init__(
            num_envs, self._space(), action_space, autoreset_mode, max_episode_steps, render_mode
        )
        self._state = new_state(self._rules, self.num_envs)
        self.observations = self._state.observations
        self._actions = np.zeros(self.num_envs, np.int64)
        self._returns = np.zeros(self.num_envs)  # Kept up only for pictures.
        self._targets = np.full((self.num_envs, self._rules.attack_budget), NO_TARGET, np.int64)

    def _space(self) -> spaces.Space:
        return views.defender_space(self._rules)

    def _reset_envs(self, chosen: np.ndarray, seeded: np.ndarray, options: Info) -> None:
        loops_for(self._rules, self.num_envs).reset(self._state, self.generators, chosen)
        start_from_instance(self.settings, self._state, chosen)
        if self.render_mode is not None:
            self._returns[chosen] = 0

    def _step_envs(self, chosen: np.ndarray, actions: np.ndarray) -> None:
        self._actions = actions
        outcome = self.rewards, self.terminated, self.truncated
        targets = self._targets.reshape(self.num_envs, -1)  # In older pickles it has one axis.
        moves = chosen, actions, targets
        loops_for(self._rules, self.num_envs).step(self._state, self.generators, moves, outcome)
        if self.render_mode is not None:
            self._returns += self.rewards * chosen

    def _render_env(self, index: int) -> Any:
        action = int(self._actions[index]) if self._state.steps[index] else -1
        scores = float(self.rewards[index]), float(self._returns[index])
        moment = Moment(self._rules, self._state, index, action, *scores)
        draw = render.draw_text if self.render_mode == "ansi" else render.draw_frame
        return draw(self.settings, moment)


class PlatoonVectorGame(PlatoonVectorEnv):
    """`num_envs` of PlatoonGame. Observations, actions, rewards and masks are dicts by agent."""

    def __init__(
        self,
        id: str = "Platoon-v6",
        num_envs: int = 1,
        env_config: Mapping[str, Any] | None = None,
        **arguments: Any,
    ) -> None:
        super().__init__(num_envs, id, env_config, **arguments)
        self.observation_spaces = views.observation_spaces(self._rules)
        self.action_spaces = views.action_spaces(self.settings)
        self.state_space = views.state_space(self._rules)
        self.single_action_space = spaces.Dict(list(self.action_spaces.items()))
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._observe()

    def _space(self) -> spaces.Space:
        self.settings.require_attacker()
        return spaces.Dict(list(views.observation_spaces(self._rules).items()))

    def step(self, actions: Any) -> tuple[Any, Any, np.ndarray, np.ndarray, Info]:
        """Without actions for the attacker, it picks vehicles at random as in the single env."""
        moves, targets = split_actions(actions)
        if targets is None:
            self._targets[:] = NO_TARGET
        else:
            self._targets = checked_targets(targets, self.num_envs, self._rules)
        observations, rewards, *rest = super().step(moves)
        return observations, {DEFENDER: rewards, ATTACKER: 0.0 - rewards}, *rest  # type: ignore[return-value]

    def action_masks(self) -> dict[str, np.ndarray]:
        """Each agent's allowed moves, with a row for each game."""
        self._require_reset("action_masks")
        return views.action_masks(self.settings, self._state)

    def state(self) -> np.ndarray:
        """Everything, for a centralised critic, with a row for each game."""
        self._require_reset("state")
        return views.full_states(self._rules, self._state)

    def observed_rewards(self) -> np.ndarray:
        """The part of each defender's last reward that it may know."""
        return (self._state.observed if self._rules.hides_harm else self.rewards).copy()

    def _reset_envs(self, chosen: np.ndarray, seeded: np.ndarray, options: Info) -> None:
        super()._reset_envs(chosen, seeded, options)
        self._observe()

    def _step_envs(self, chosen: np.ndarray, actions: np.ndarray) -> None:
        super()._step_envs(chosen, actions)
        self._observe()

    def _observe(self) -> None:
        attacker = views.attacker_observations(self._rules, self._state)
        self.observations = {DEFENDER: self._state.observations, ATTACKER: attacker}
