"""gymport's rllab envs, made to fit the hosted copy: its base classes, spaces and log folder."""

from typing import Any

import gymnasium
from rllab.core.serializable import Serializable
from rllab.envs.base import Env
from rllab.envs.env_spec import EnvSpec
from rllab.misc import logger as hosted_logger

from ...gym.goals import has_goals
from ..api import logger
from ..bridge import outgoing
from ..bridge.hosted_spaces import hosted_space
from . import goal_env, gym_env


class _Fitted:
    _observation_space: Any
    _action_space: Any

    @property
    def observation_space(self) -> Any:
        self._observation_space = hosted_space(self._observation_space)
        return self._observation_space

    @property
    def action_space(self) -> Any:
        self._action_space = hosted_space(self._action_space)
        return self._action_space

    @property
    def spec(self) -> Any:
        return EnvSpec(self.observation_space, self.action_space)


class _FittedGoals(_Fitted):
    def goal_env_spec(self, *args: Any, **kwargs: Any) -> Any:
        spec = super().goal_env_spec(*args, **kwargs)  # type: ignore[misc]
        return EnvSpec(hosted_space(spec.observation_space), self.action_space)


class ToRllab(_Fitted, outgoing.ToRllab, Env):
    """Made by `to_rllab`."""

    _is_bare_bridge = True


class GoalsToRllab(_FittedGoals, outgoing.GoalsToRllab, Env):
    """Made by `to_rllab` for a goal env."""

    _is_bare_bridge = True


def as_hosted(env: gymnasium.Env) -> Any:
    return GoalsToRllab(env) if has_goals(env.observation_space) else ToRllab(env)


class GymEnv(_Fitted, gym_env.GymEnv, Env, Serializable):
    """`gym_env.GymEnv`."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        # Not in __init__, whose signature tells Serializable what to record.
        logger.set_snapshot_dir(hosted_logger.get_snapshot_dir())
        return super().__new__(cls)


class GoalEnv(_FittedGoals, GymEnv, goal_env.GoalEnv):
    """`gym_env.GoalEnv`."""


class FlattenDictWrapper(GoalEnv, goal_env.FlattenDictWrapper):
    """`gym_env.FlattenDictWrapper`."""
