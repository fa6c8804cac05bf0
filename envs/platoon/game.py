"""The platoon as a game for two, free of any framework."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..base import checked_action
from ..errors import UsageError, unknown_name
from . import views
from .env import PlatoonEnv
from .layout import NO_TARGET
from .moment import Moment
from .views import AGENTS, ATTACKER, DEFENDER

__all__ = ["AGENTS", "PlatoonGame", "checked_agent"]

Observations = dict[str, np.ndarray]
Infos = dict[str, dict[str, np.ndarray]]


def split_actions(actions: Any) -> tuple[Any, Any]:
    """The defender's action, and the attacker's or None."""
    if not isinstance(actions, Mapping) or DEFENDER not in actions:
        raise UsageError('Give the actions as a dict: {"defender": action, "attacker": target}.')
    for agent in actions:
        checked_agent(agent)
    return actions[DEFENDER], actions.get(ATTACKER)


def checked_agent(agent: str) -> str:
    """The name, if it is "defender" or "attacker"."""
    if agent not in AGENTS:
        raise unknown_name("agent", agent, AGENTS)
    return agent


class PlatoonGame:
    """Both players move at once. The defender's side is exactly the single env."""

    metadata = PlatoonEnv.metadata

    def __init__(
        self,
        id: str = "Platoon-v6",
        env_config: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        self._env = PlatoonEnv(id, env_config, render_mode, **settings)
        self.settings = self._env.settings
        self.settings.require_attacker()
        self.metadata = self._env.metadata
        self.observation_spaces = views.observation_spaces(self.settings.rules)
        self.action_spaces = views.action_spaces(self.settings)
        self.state_space = views.state_space(self.settings.rules)

    @property
    def render_mode(self) -> str | None:
        return self._env.render_mode

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        self._env.render_mode = mode

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """Begin an episode, and return the observations and the infos by agent."""
        self._env.reset(seed=seed, options=options)
        return self._observations(), self._infos()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], bool, bool, Infos]:
        """Without an action for the attacker, it picks a vehicle at random as in the single env."""
        action, target = split_actions(actions)
        target = NO_TARGET if target is None else checked_action(target, self.settings.num_vehicles)
        _, reward, terminated, truncated, _ = self._env.step_against(action, target)
        rewards = {DEFENDER: reward, ATTACKER: 0.0 - reward}
        return self._observations(), rewards, terminated, truncated, self._infos()

    def observe(self, agent: str) -> np.ndarray:
        """What this agent sees now."""
        checked_agent(agent)
        self._env._require_reset("observe")
        if agent == DEFENDER:
            return self._env.last_observation()
        return views.attacker_observations(self.settings.rules, self._env.arrays)[0]

    def action_mask(self, agent: str) -> np.ndarray:
        """1 for each move that this agent may make now."""
        self._env._require_reset("action_mask")
        return self._infos()[checked_agent(agent)]["action_mask"]

    def state(self) -> np.ndarray:
        """Everything, for a centralised critic."""
        self._env._require_reset("state")
        return views.full_states(self.settings.rules, self._env.arrays)[0]

    def _observations(self) -> Observations:
        return {agent: self.observe(agent) for agent in AGENTS}

    def _infos(self) -> Infos:
        masks = views.action_masks(self.settings, self._env.arrays)
        return {agent: {"action_mask": mask[0].astype(np.int8)} for agent, mask in masks.items()}

    def get_action_meanings(self, agent: str) -> list[str]:
        """A name for each of this agent's moves."""
        checked_agent(agent)
        if agent == DEFENDER:
            return self._env.get_action_meanings()
        return [f"ATTACK_{vehicle}" for vehicle in range(self.settings.num_vehicles)]

    def set_state(
        self, members: Any = None, values: Any = None, probs: Any = None, steps_done: Any = None
    ) -> None:
        """Change the running episode, as the single env's `set_state` does."""
        self._env.set_state(members, values, probs, steps_done)

    def render(self) -> Any:
        """A spectator's view of this step."""
        return self._env.render()

    def timeline(self) -> np.ndarray:
        """The episode so far as an RGB picture, with a row for each step."""
        return self._env.timeline()

    def history(self) -> list[Moment]:
        """The reset and the steps that `timeline` draws."""
        return self._env.history()

    def close(self) -> None:
        self._env.close()

    members = property(lambda self: self._env.members)
    values = property(lambda self: self._env.values)
    probs = property(lambda self: self._env.probs)
    obs_probs = property(lambda self: self._env.obs_probs)
    steps_done = property(lambda self: self._env.steps_done)
    last_target = property(lambda self: self._env.last_target)
    np_random = property(lambda self: self._env.np_random)
