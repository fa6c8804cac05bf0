"""An old multi-agent gym env, seen as a PettingZoo parallel env."""

import copy
import functools
import sys
import warnings
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from typing import Any

import gymnasium
import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.error import ResetNeeded

from gymport.common.arguments import whole_number
from gymport.common.errors import UsageError
from gymport.common.streams import PrivateStreams

from ..gym import convention
from ..gym.casting import Cast, caster
from ..gym.drawing import new_metadata, settle_render_mode
from ..gym.limits import TRUNCATED, is_at_limit
from ..gym.reseeding import seed_env
from ..gym.wrapper_stack import layers, without_time_limit
from .earlier import FromEarlierAEC, is_earlier
from .eras import INFOS_ON_REQUEST
from .old_actions import as_one_hot, idle_action
from .roster import Roster, declared_agents, declared_space, observed_agents

__all__ = ["FromMultiAgentGym", "to_pettingzoo"]


def to_pettingzoo(
    env: Any,
    render_mode: str | None = None,
    max_episode_steps: int | None = None,
    *,
    agents: Sequence[Any] | None = None,
    one_hot: bool | None = None,
    end_together: bool = False,
) -> Any:
    """A PettingZoo parallel env for a gym env that gives lists or dicts with a result per agent.

    `agents` names the entries of its lists, or lists the keys of its dicts. With `one_hot`, the env
    gets each discrete action as a one-hot vector; by default only the particle envs do. With
    `end_together`, an agent that is done stays in the game until all are. A parallel env is
    returned as it is, unless it was written for an earlier PettingZoo. An AEC env of that kind
    becomes one of today's.
    """
    if isinstance(env, pettingzoo.AECEnv) and is_earlier(env):
        if (max_episode_steps, agents, one_hot, end_together) != (None, None, None, False):
            raise UsageError(f"{env} is a game in turns. Give it no argument but render_mode.")
        return FromEarlierAEC(env, render_mode)
    if isinstance(env, pettingzoo.ParallelEnv) and not is_earlier(env):
        if (render_mode, max_episode_steps, agents, one_hot, end_together) != (*[None] * 4, False):
            raise UsageError(f"{env} is a PettingZoo env already. Give it no further arguments.")
        return env
    if isinstance(env, pettingzoo.AECEnv):
        raise UsageError(f"{env} is a PettingZoo env already. aec_to_parallel makes it parallel.")
    if isinstance(env, str | type) or any(
        declared_space(env, kind) is None for kind in ("action", "observation")
    ):
        raise UsageError(f"{env!r} is not an env with an action_space and an observation_space.")
    if max_episode_steps is not None:
        max_episode_steps = whole_number("max_episode_steps", max_episode_steps, 1, sys.maxsize)
    if agents is not None and (
        isinstance(agents, str)
        or not isinstance(agents, Sequence)
        or not agents
        or len(set(agents)) < len(agents)
    ):
        raise UsageError(f"agents must be a list of different names, not {agents!r}.")
    return FromMultiAgentGym(env, render_mode, max_episode_steps, agents, one_hot, end_together)


class FromMultiAgentGym(pettingzoo.ParallelEnv):
    """Made by `to_pettingzoo`. The old env is `gym_env`."""

    def __init__(
        self,
        env: Any,
        render_mode: str | None,
        max_episode_steps: int | None,
        agents: Sequence[Any] | None,
        one_hot: bool | None,
        end_together: bool,
    ) -> None:
        self.gym_env = env
        # gym's own time limit takes any list of flags for True, so the steps are counted here.
        self._bare, own_limit = without_time_limit(env)
        self.max_episode_steps = min(filter(None, [own_limit, max_episode_steps]), default=None)
        convention.publish_underscore_methods(self._bare)
        self._reset_arguments = convention.reset_arguments(self._bare)
        self._roster = Roster(env, agents or declared_agents(env) or self._try_reset())
        self.possible_agents = self._roster.agents
        self.observation_spaces = self._roster.observation_spaces
        self.action_spaces = self._roster.action_spaces
        self.agents: list[Any] = []
        innermost = layers(env)[-1]
        self.metadata = {"name": type(innermost).__name__, **new_metadata(env)}
        self.render_mode = settle_render_mode(env, render_mode, self.metadata["render_modes"])
        wants_vectors = getattr(innermost, "discrete_action_input", None) is False
        self._one_hot = wants_vectors if one_hot is None else one_hot
        self._end_together = end_together
        self._streams: PrivateStreams | None = None

    def _try_reset(self) -> list[Any]:
        """Find the agents, on a copy if there can be one, since a reset may use up data."""
        trial = self._bare
        # A copy that tidies up when it is dropped might shut what the original needs too.
        if not any(hasattr(type(layer), "__del__") for layer in layers(trial)):
            with suppress(Exception):  # A native object may refuse with any kind of error.
                trial = copy.deepcopy(trial)
        with PrivateStreams(0):
            return observed_agents(self.gym_env, self._split_start(trial.reset())[0])

    @functools.cached_property
    def _casts(self) -> dict[Any, Cast]:
        return {agent: caster(space) for agent, space in self.observation_spaces.items()}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_casts"}

    def observation_space(self, agent: Any) -> gymnasium.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: Any) -> gymnasium.Space:
        return self.action_spaces[agent]

    def reset(
        self,
        seed: int | None = None,
        options: dict[str, Any] | None = None,
        return_info: bool = not INFOS_ON_REQUEST,
    ) -> Any:
        """PettingZoo gives `options` to any env, so one that takes none does not get them."""
        given = {"seed": None if seed is None else int(seed), "options": options}
        arguments = {
            name: value
            for name, value in given.items()
            if value is not None and name in self._reset_arguments
        }
        # These envs mostly draw from the global generators, in callbacks that no seed reaches.
        self._streams = self._streams if seed is None else PrivateStreams(int(seed))
        with self._streams or nullcontext():
            if seed is not None and "seed" not in arguments:
                seed_env(self._bare, int(seed))
            start, info = self._split_start(self._bare.reset(**arguments))
        if start is None:
            raise UsageError(f"The reset() of {self.gym_env} must return the first observations.")
        self._steps = 0
        self._finished: set[Any] = set()
        self._held_ends: dict[Any, tuple[bool, bool]] = {}
        self._latest: dict[Any, Any] = {}
        self._observe(start)
        self._takes_dict = self._roster.is_keyed(start)
        self.agents = list(self._latest)
        for place, agent in enumerate(self.possible_agents):
            # Callers seed the spaces of those in `agents`, and would miss one who joins later.
            if seed is not None and agent not in self.agents:
                self.action_spaces[agent].seed(int(seed) + place + 1)
        self._draw_if_watched()
        infos = self._roster.infos(info)
        observations = dict(self._latest)
        return (observations, {x: infos[x] for x in self.agents}) if return_info else observations

    def _split_start(self, result: Any) -> tuple[Any, Any]:
        """Two agents' observations may look like an observation and an info, so the era decides."""
        is_pair = isinstance(result, tuple) and len(result) == 2
        has_info = is_pair and isinstance(result[1], Mapping | list)
        is_pettingzoo = isinstance(self._bare, pettingzoo.ParallelEnv)
        if has_info and (is_pettingzoo or convention.api_name(self._bare) == "gym 0.26"):
            return result
        return result, None

    def _observe(self, observations: Any) -> None:
        own = self._roster.observations(observations)
        self._to_move = [agent for agent in own if agent not in self._finished]
        self._latest.update({agent: self._casts[agent](own[agent]) for agent in self._to_move})

    def step(self, actions: Mapping[Any, Any]) -> tuple[Any, Any, Any, Any, Any]:
        if not self.agents:
            if actions:
                raise ResetNeeded("No episode is running. Call reset() before step().")
            return {}, {}, {}, {}, {}
        joint = self._joint(actions)
        with self._streams or nullcontext():
            result = self._bare.step(joint)
        if len(result) not in (4, 5):
            raise UsageError(
                f"The step() of {self.gym_env} gave {len(result)} results, not 4 or 5."
            )
        observations, reward, *ends, info = result
        self._steps += 1
        self._observe(observations)
        present = [agent for agent in self.possible_agents if agent in self._latest]
        rewards, infos = self._rewards(reward, present), self._roster.infos(info)
        terminations, truncations = self._ends(ends, infos, present)
        of_all = self._latest, rewards, terminations, truncations, infos
        results: Any = tuple({agent: values[agent] for agent in present} for values in of_all)
        self._finished |= {x for x in present if terminations[x] or truncations[x]}
        self.agents = [agent for agent in present if agent not in self._finished]
        self._latest = {agent: self._latest[agent] for agent in self.agents}
        self._draw_if_watched()
        return results

    def _joint(self, actions: Mapping[Any, Any]) -> Any:
        moving = [agent for agent in self._to_move if agent in self.agents]
        if not isinstance(actions, Mapping) or not actions.keys() >= set(moving):
            raise UsageError(f"Give a dict with an action for each of {moving}, not {actions!r}.")
        joint = {}
        for agent in moving if self._takes_dict else self.possible_agents:
            space = self.action_spaces[agent]
            # A copy, since the particle envs scale an action in place.
            action = copy.deepcopy(actions[agent]) if agent in moving else idle_action(space)
            if self._one_hot and isinstance(space, spaces.Discrete | spaces.MultiDiscrete):
                if not space.contains(np.asarray(action)):
                    raise UsageError(f"The action {action!r} of {agent} is outside {space}.")
                action = as_one_hot(space, action)
            joint[agent] = action
        return joint if self._takes_dict else list(joint.values())

    def _rewards(self, reward: Any, present: list[Any]) -> dict[Any, float]:
        given = self._roster.split(reward, "rewards")
        rewards = {agent: float(np.asarray(value).item()) for agent, value in given.items()}
        if any(value for agent, value in rewards.items() if agent not in present):
            warnings.warn(
                f"{self.gym_env} rewards an agent that is not in the game, which PettingZoo cannot "
                "pass on. If it had finished, give to_pettingzoo end_together=True.",
                stacklevel=3,
            )
        return {agent: rewards.get(agent, 0.0) for agent in present}

    def _ends(
        self, ends: list[Any], infos: dict[Any, dict[str, Any]], present: list[Any]
    ) -> tuple[dict[Any, bool], dict[Any, bool]]:
        terminated = self._roster.flags(ends[0])
        if len(ends) == 2:
            truncated = self._roster.flags(ends[1])
        else:
            # A limit under another wrapper marks the info False, having taken the flags for True.
            at_limit = any(map(is_at_limit, layers(self._bare)))
            marked = {x: bool(infos[x].pop(TRUNCATED, False)) or at_limit for x in present}
            truncated = {x: marked[x] and terminated[x] for x in present}
            terminated = {x: terminated[x] and not truncated[x] for x in present}
        if self.max_episode_steps is not None and self._steps >= self.max_episode_steps:
            truncated = dict.fromkeys(present, True)
        if self._end_together:
            for agent in present:
                if terminated[agent] or truncated[agent]:
                    self._held_ends.setdefault(agent, (terminated[agent], truncated[agent]))
            over = self._held_ends.keys() >= set(present)
            terminated = {x: over and self._held_ends[x][0] for x in present}
            truncated = {x: over and self._held_ends[x][1] for x in present}
        return terminated, truncated

    def _draw_if_watched(self) -> None:
        if self.render_mode == "human" and convention.fixed_render_mode(self._bare) != "human":
            self.render()

    def render(self) -> Any:
        """An env with a window for each agent gives their pictures side by side."""
        if self.render_mode is None:
            gymnasium.logger.warn("There is no render mode. Give to_pettingzoo a render_mode.")
            return None
        env = self._bare
        arguments = {"mode": self.render_mode} if convention.render_takes_mode(env) else {}
        frame = env.render(**arguments)
        if self.render_mode == "rgb_array" and isinstance(frame, list):
            return np.hstack(frame)
        return None if self.render_mode == "human" else frame

    def close(self) -> None:
        if callable(getattr(self._bare, "close", None)):
            self._bare.close()
