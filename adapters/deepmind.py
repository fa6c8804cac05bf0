"""dm_env, dm_control and OpenSpiel, through Shimmy."""

from typing import Any

import gymnasium

from gymport.common.errors import UsageError, require

from .gym.reseeding import reseed_generators
from .gym.wrapper_stack import Forwarding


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
    return adapted if game.num_players() > 1 else SoloGame(adapted)


class SoloGame(gymnasium.Env):
    """Shimmy makes a PettingZoo env of every game. With one player, that is a Gymnasium env."""

    def __init__(self, game: Any) -> None:
        self.game = game
        (self._player,) = game.possible_agents
        self.observation_space = game.observation_space(self._player)
        self.action_space = game.action_space(self._player)
        self.metadata = {"render_modes": game.metadata["render_modes"]}
        self.render_mode = game.render_mode

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        # Shimmy starts a new generator at every reset, so each needs a seed.
        self.game.reset(seed=int(self.np_random.integers(2**31)))
        return self.game.observe(self._player), dict(self.game.infos[self._player])

    def step(self, action: Any) -> Any:
        game, player = self.game, self._player
        game.step(action)
        ends = bool(game.terminations[player]), bool(game.truncations[player])
        return game.observe(player), game.rewards[player], *ends, dict(game.infos[player])

    def render(self) -> None:
        self.game.render()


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
            # dm_env has no call for seeding; its envs keep a generator of their own.
            reseed_generators(vars(self.dm_env).values(), seed)
        observation, *_, info = self._translate(self.dm_env.reset())
        return observation, info

    def step(self, action: Any) -> Any:
        return self._translate(self.dm_env.step(action))

    def close(self) -> None:
        self.dm_env.close()
