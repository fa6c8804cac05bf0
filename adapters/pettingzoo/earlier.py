"""Envs that were written for an earlier API of PettingZoo itself.

Up to 1.22 a parallel `reset` gave no infos. Before that, spaces were gym's, `dones` stood for both
kinds of end, `seed` was a method, and `render` took the mode.
"""

import copy
import functools
import inspect
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from typing import Any

import gymnasium
from pettingzoo import AECEnv

from gymport.common.streams import PrivateStreams

from ..gym import convention
from ..gym.casting import caster
from ..gym.drawing import new_metadata, settle_render_mode
from ..gym.reseeding import seed_env
from .eras import INFOS_ON_REQUEST
from .roster import Roster, declared_space


def is_earlier(env: Any) -> bool:
    """Whether this parallel or AEC env speaks an API that the installed PettingZoo does not."""
    if type(env).__module__.startswith("gymport."):
        return False
    in_turns = isinstance(env, AECEnv)
    env = _without_checks(env) if in_turns else env
    parameters = inspect.signature(env.reset).parameters
    declared = (declared_space(env, kind) for kind in ("observation", "action"))
    spaces = [space for one in declared if isinstance(one, Mapping) for space in one.values()]
    if not parameters or not all(isinstance(space, gymnasium.Space) for space in spaces):
        return True
    if in_turns:
        return _after_reset(env, lambda trial, _: not hasattr(trial, "terminations"))
    if INFOS_ON_REQUEST:
        return False
    asks = "return_info" in parameters and parameters["return_info"].default is False
    return asks or _after_reset(env, lambda _, result: isinstance(result, Mapping))


def _after_reset(env: Any, test: Callable[[Any, Any], bool]) -> bool:
    """Tried on a copy, since the env may be in mid-episode."""
    if hasattr(type(env), "__del__"):  # A copy might shut what the original needs too.
        return False
    try:
        with PrivateStreams(0):
            trial = copy.deepcopy(env)
            return test(trial, trial.reset())
    except Exception:  # A native object may refuse with any kind of error.
        return False


def _without_checks(env: Any) -> Any:
    """The wrappers that such an env puts on itself are today's, and would not understand it."""
    checks = ("OrderEnforcingWrapper", "AssertOutOfBoundsWrapper")
    while type(env).__name__ in checks:
        env = env.env
    return env


def as_todays_aec(env: Any, render_mode: str | None = None) -> AECEnv:
    return FromEarlierAEC(env, render_mode) if is_earlier(env) else env


def _was_done_step(env: Any, action: Any) -> None:
    """What old envs call for an agent that is done. Today's base class has another name for it."""
    env.terminations, env.truncations = env.dones, dict.fromkeys(env.dones, False)
    AECEnv._was_dead_step(env, action)


def _dones_step_first(env: Any) -> Any:
    env.terminations, env.truncations = env.dones, dict.fromkeys(env.dones, False)
    return AECEnv._deads_step_first(env)


class FromEarlierAEC(AECEnv):
    """Made by `to_pettingzoo`. The old env is `gym_env`, and its `dones` are terminations."""

    def __init__(self, env: Any, render_mode: str | None) -> None:
        self.gym_env = env = _without_checks(env)
        for helper in _was_done_step, _dones_step_first:
            if not hasattr(env, helper.__name__):
                setattr(env, helper.__name__, functools.partial(helper, env))
        roster = Roster(env, env.possible_agents)
        self.possible_agents, self.action_spaces = roster.agents, roster.action_spaces
        self.observation_spaces = roster.observation_spaces
        self.metadata = {"name": type(env).__name__, **new_metadata(env)}
        self.render_mode = settle_render_mode(env, render_mode, self.metadata["render_modes"])
        self._streams: PrivateStreams | None = None

    def observation_space(self, agent: Any) -> gymnasium.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: Any) -> gymnasium.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None, **old_arguments: Any) -> None:
        env, given = self.gym_env, {"seed": seed, "options": options}
        taken = convention.reset_arguments(env)
        self._streams = self._streams if seed is None else PrivateStreams(int(seed))
        with self._streams or nullcontext():
            if seed is not None and "seed" not in taken:
                with suppress(NotImplementedError):  # The `seed` that 1.22 gives every env.
                    seed_env(env, int(seed))
            env.reset(**{name: x for name, x in given.items() if x is not None and name in taken})
        self._mirror()

    def step(self, action: Any) -> None:
        with self._streams or nullcontext():
            self.gym_env.step(action)
        self._mirror()

    def _mirror(self) -> None:
        env = self.gym_env
        self.agents, self.agent_selection = list(env.agents), env.agent_selection
        self.rewards, self.infos = dict(env.rewards), dict(env.infos)
        self._cumulative_rewards = dict(env._cumulative_rewards)
        has_dones = hasattr(env, "dones")
        self.terminations = dict(env.dones if has_dones else env.terminations)
        self.truncations = dict.fromkeys(env.dones, False) if has_dones else dict(env.truncations)

    def observe(self, agent: Any) -> Any:
        return caster(self.observation_spaces[agent])(self.gym_env.observe(agent))

    def render(self) -> Any:
        takes_mode = self.render_mode is not None and convention.render_takes_mode(self.gym_env)
        return self.gym_env.render(**{"mode": self.render_mode} if takes_mode else {})

    def close(self) -> None:
        self.gym_env.close()
