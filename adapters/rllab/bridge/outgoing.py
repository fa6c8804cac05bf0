"""A Gymnasium env, seen as an rllab env."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np

from gymport.common.streams import PrivateStreams

from ...gym.goals import checked_keys, goal_rewards
from ...gym.incoming import FromGym
from ...gym.outgoing import as_gym
from ...gym.reseeding import seed_env
from ...inbound import detect_api
from ..api import seeding
from ..api.base import Env, EnvSpec, StepResult
from ..api.spaces import Box
from .incoming import FromRllab
from .space_conversion import Translation, translate
from .time_limits import time_limit


class ToRllab(Env):
    """Made by `to_rllab`. `env` is the env inside, with the four-result API that rllab wrapped."""

    # For subclasses of GymEnv that set `env` and the spaces themselves, without this constructor.
    _gymnasium_env: Any = None
    _observations = _actions = Translation(None)
    _seed_stamp: tuple[int, int] | None = None

    def __init__(self, env: gymnasium.Env) -> None:
        self.env = as_gym(env, "0.21")
        self._gymnasium_env = env
        self._observations = translate(env.observation_space)
        self._actions = translate(env.action_space, for_actions=True)
        self._observation_space = self._observations.space
        self._action_space = self._actions.space
        self._horizon = time_limit(env)
        # An env that has been reset already may have been seeded by hand.
        in_use = vars(env.unwrapped).get("_np_random") is not None
        self._seed_stamp = seeding.stamp() if in_use else None

    @property
    def observation_space(self) -> Any:
        return self._observation_space

    @property
    def action_space(self) -> Any:
        return self._action_space

    @property
    def horizon(self) -> Any:
        """The env's time limit in steps, or None."""
        return self._horizon

    @property
    def metadata(self) -> dict[str, Any]:
        return self.env.metadata

    def seed(self, seed: int | None = None) -> list[int]:
        """Seed the next episode and those after it, as `reset(seed=...)` does in Gymnasium."""
        return self.env.seed(seed)

    def _follow_launcher_seed(self) -> None:
        stamp, self._seed_stamp = self._seed_stamp, seeding.stamp()
        if stamp == self._seed_stamp or getattr(self.env, "_next_seed", None) is not None:
            return
        seed, core = seeding.next_env_seed(), getattr(self._gymnasium_env, "unwrapped", None)
        if seed is None or isinstance(core, FromRllab):
            return  # An rllab env draws from the global generators, which are seeded.
        if isinstance(core, FromGym) and detect_api(core.gym_env) in ("gym 0.9", "gym 0.21"):
            # Its draws from the global generators stay rllab's, even if its seed() reseeds them.
            with PrivateStreams(seed):
                seed_env(core.gym_env, seed)
        elif hasattr(self.env, "seed"):
            self.env.seed(seed)

    def reset(self, **options: Any) -> Any:
        """Keywords become the `options` of Gymnasium's reset, but for `seed`."""
        if options.get("seed") is not None:
            self.seed(options["seed"])
        options.pop("seed", None)
        self._follow_launcher_seed()
        observation = self.env.reset(options=options) if options else self.env.reset()
        return self._observations.to_rllab(observation)

    def step(self, action: Any) -> StepResult:
        observation, reward, done, info = self.env.step(self._actions.to_gymnasium(action))
        return StepResult(self._observations.to_rllab(observation), reward, done, dict(info))

    def render(self, mode: str = "human", close: bool = False) -> Any:
        return self.env.render(mode, close=True) if close else self.env.render(mode)

    def terminate(self) -> None:
        self.env.close()


class Goals:
    """What an rllab env with goals offers besides."""

    _gymnasium_env: Any
    _observations: Any
    action_space: Any

    def compute_reward(self, achieved_goal: Any, desired_goal: Any, info: Any) -> Any:
        """The reward for one pair of goals, or an array of rewards for a batch of pairs."""
        return goal_rewards(self._gymnasium_env, achieved_goal, desired_goal, info)

    def _flat_box(self, dict_keys: Sequence[str]) -> Box:
        keys = checked_keys(self._gymnasium_env.observation_space, dict_keys)
        parts = self._observations.space.spaces
        return Box(-np.inf, np.inf, (sum(parts[key].flat_dim for key in keys),))

    def goal_env_spec(self, dict_keys: Sequence[str] = ("observation", "desired_goal")) -> EnvSpec:
        """The spec for a policy that sees these parts of the observation, joined."""
        return EnvSpec(self._flat_box(dict_keys), self.action_space)


class GoalsToRllab(ToRllab, Goals):
    """Made by `to_rllab` for a goal env."""
