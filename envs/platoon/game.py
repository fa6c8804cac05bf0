"""The platoon as a game for two, free of any framework."""

import copy
from collections.abc import Mapping
from typing import Any, cast

import gymnasium
import numpy as np

from gymport.common.briefing import layers
from gymport.common.errors import UsageError, unknown_name
from gymport.common.policy import OBSERVED_REWARD, flat_mask

from ..base import checked_action
from . import views
from .env import PlatoonEnv
from .layout import NO_TARGET
from .moment import Moment
from .settings import is_task
from .views import AGENTS, ATTACKER, DEFENDER

__all__ = ["AGENTS", "PlatoonGame", "checked_agent"]

Observations = dict[str, np.ndarray]
Infos = dict[str, dict[str, Any]]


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


def _defenders_env(
    id: str | gymnasium.Env, env_config: Mapping[str, Any] | None, arguments: dict[str, Any]
) -> gymnasium.Env:
    if isinstance(id, str) and (is_task(id) or id not in gymnasium.registry):
        return PlatoonEnv(id, env_config, **arguments)
    given = {name: x for name, x in arguments.items() if name != "render_mode" or x is not None}
    given = {**(env_config or {}), **given}
    if isinstance(id, str):
        id = gymnasium.make(id, disable_env_checker=True, **given)
    elif given:
        raise UsageError(f"The env is already made. Give {', '.join(given)} when making it.")
    if not isinstance(getattr(id, "unwrapped", None), PlatoonEnv):
        raise UsageError(f"{id} has no attacker. Give a platoon env, or a changed one.")
    return id


class PlatoonGame:
    """Both players move at once. The defender's side is exactly the single env.

    That may be a subclass or wrapper of yours. Give it, or its registered id, as `id`.
    """

    metadata = PlatoonEnv.metadata
    _outer: gymnasium.Env | None = None  # A changed env, with its wrappers.

    def __init__(
        self,
        id: str | gymnasium.Env = "Platoon-v6",
        env_config: Mapping[str, Any] | None = None,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        env = _defenders_env(id, env_config, {"render_mode": render_mode, **settings})
        self._env = cast(PlatoonEnv, env.unwrapped)
        self.settings = self._env.settings
        self.settings.require_attacker()
        self.metadata = self._env.metadata
        self.observation_spaces = views.observation_spaces(self.settings.rules)
        self.action_spaces = views.action_spaces(self.settings)
        self.state_space = views.state_space(self.settings.rules)
        if type(env) is not PlatoonEnv:
            self._outer = env
            self.observation_spaces[DEFENDER] = env.observation_space
            self.action_spaces[DEFENDER] = env.action_space

    @property
    def env(self) -> gymnasium.Env:
        """The single env that is the defender's side."""
        return self._env if self._outer is None else self._outer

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
        self._seen, self._told = self.env.reset(seed=seed, options=options)
        return self._observations(), self._infos()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], bool, bool, Infos]:
        """Without an action for the attacker, it picks a vehicle at random as in the single env."""
        action, target = split_actions(actions)
        if target is not None and self.settings.rules.attack_budget == 1:
            target = checked_action(target, self.settings.num_vehicles)
        self._env.next_target = NO_TARGET if target is None else target
        try:
            self._seen, earned, terminated, truncated, self._told = self.env.step(action)
        finally:
            self._env.next_target = NO_TARGET
        rewards = {DEFENDER: float(earned), ATTACKER: 0.0 - float(earned)}
        return self._observations(), rewards, terminated, truncated, self._infos()

    def observe(self, agent: str) -> np.ndarray:
        """What this agent sees now."""
        checked_agent(agent)
        self._env._require_reset("observe")
        if agent == DEFENDER:
            return self._env.last_observation() if self._outer is None else copy.copy(self._seen)
        return views.attacker_observations(self.settings.rules, self._env.arrays)[0]

    def view(self, observation: Any, agent: str = DEFENDER) -> dict[str, Any]:
        """The parts of this agent's observation by name."""
        if checked_agent(agent) == DEFENDER:
            return next(x for x in layers(self.env) if hasattr(type(x), "view")).view(observation)
        return views.named_view(self.settings.rules, agent, observation)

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
        rules, masks = self.settings.rules, views.action_masks(self.settings, self._env.arrays)
        infos = {agent: {"action_mask": mask[0].astype(np.int8)} for agent, mask in masks.items()}
        if rules.attack_budget > 1:  # In the form that the space's `sample` takes.
            parts = infos[ATTACKER]["action_mask"].reshape(rules.attack_budget, -1)
            infos[ATTACKER]["action_mask"] = tuple(parts)
        if rules.hides_harm:
            infos[DEFENDER][OBSERVED_REWARD] = self._env.arrays.observed.item()
        if self._outer is not None:
            space = self.action_spaces[DEFENDER]
            infos[DEFENDER]["action_mask"] = flat_mask(space, None).astype(np.int8)
            # The single Platoon-v5 and v6 give hidden state away under these keys.
            secret = Moment(rules, self._env.arrays, 0).info() if rules.modes_at >= 0 else ()
            infos[DEFENDER] |= {key: x for key, x in self._told.items() if key not in secret}
        return infos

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
        self._seen = self._env.last_observation()

    def render(self) -> Any:
        """A spectator's view of this step."""
        return self.env.render()

    def timeline(self) -> np.ndarray:
        """The episode so far as an RGB picture, with a row for each step."""
        return self._env.timeline()

    def history(self) -> list[Moment]:
        """The reset and the steps that `timeline` draws."""
        return self._env.history()

    def close(self) -> None:
        self.env.close()

    members = property(lambda self: self._env.members)
    values = property(lambda self: self._env.values)
    probs = property(lambda self: self._env.probs)
    obs_probs = property(lambda self: self._env.obs_probs)
    steps_done = property(lambda self: self._env.steps_done)
    last_target = property(lambda self: self._env.last_target)
    np_random = property(lambda self: self._env.np_random)
