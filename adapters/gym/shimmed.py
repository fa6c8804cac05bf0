"""dm_env, dm_control and OpenSpiel, through Shimmy."""

from typing import Any

import gymnasium
import numpy as np

from gymport.envs.errors import UsageError, require

from .layers import Forwarding


def from_deepmind(env: Any, api: str, render_mode: str | None) -> Any:
    if api == "dm_env":
        if render_mode is not None:
            raise UsageError("dm_env has no way to render. Leave render_mode out.")
        return FromDmEnv(env)
    if api == "dm_control":
        shim = require("shimmy.dm_control_compatibility", "shimmy")
        return shim.DmControlCompatibilityV0(env, render_mode=render_mode)
    require("pettingzoo", "pettingzoo")
    shim = require("shimmy.openspiel_compatibility", "shimmy")
    game = getattr(env, "game", env)
    # Shimmy loads the game anew at each reset, and would drop its parameters.
    adapted = shim.OpenSpielCompatibilityV0(game, render_mode=render_mode)
    adapted.config = game.get_parameters()
    return adapted


class FromDmEnv(Forwarding, gymnasium.Env):
    """Shimmy's env class needs dm_control's physics, so a plain dm_env gets its conversions."""

    _inner_name = "dm_env"
    metadata = {"render_modes": []}

    def __init__(self, env: Any) -> None:
        conversions = require("shimmy.utils.dm_env", "shimmy")
        self.observation_space = conversions.dm_spec2gym_space(env.observation_spec())
        self.action_space = conversions.dm_spec2gym_space(env.action_spec())
        self._translate = conversions.dm_env_step2gym_step
        self._np_random = self._np_random_seed = None
        self.dm_env = env

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            # dm_env has no call for seeding; its envs keep a RandomState of their own.
            for value in vars(self.dm_env).values():
                if isinstance(value, np.random.RandomState):
                    value.seed(seed)
        observation, *_, info = self._translate(self.dm_env.reset())
        return observation, info

    def step(self, action: Any) -> Any:
        return self._translate(self.dm_env.step(action))

    def close(self) -> None:
        self.dm_env.close()
