"""The platoon game between "defender" and "attacker", for Platoon-v3 and later."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo.utils.conversions import parallel_to_aec_wrapper
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from gymport.common.arguments import whole_number
from gymport.common.errors import UsageError
from gymport.envs.base import CoreEnv, checked_move
from gymport.envs.platoon.game import AGENTS, PlatoonGame, checked_agent
from gymport.envs.platoon.settings import GAME_IDS, MAX_STEPS, TASKS

from .eras import INFOS_ON_REQUEST

if TYPE_CHECKING:
    from gymport.envs.platoon.vector import PlatoonVectorGame

__all__ = ["PlatoonParallelEnv", "env", "parallel_env", "vector_env"]

Config = Mapping[str, Any] | None


class PlatoonParallelEnv(pettingzoo.ParallelEnv):
    """Both players move at once. `game` reads and sets the true state, and draws the timeline."""

    def __init__(self, game: PlatoonGame) -> None:
        self.game, self.settings = game, game.settings
        self.metadata = {**CoreEnv.metadata, "name": game.settings.id, "is_parallelizable": True}
        self.possible_agents = list(AGENTS)
        self.agents: list[str] = []
        self.observation_spaces = dict(game.observation_spaces)
        self.action_spaces = dict(game.action_spaces)
        self.state_space = game.state_space

    @property
    def render_mode(self) -> str | None:
        return self.game.render_mode

    @render_mode.setter
    def render_mode(self, mode: str | None) -> None:
        self.game.render_mode = mode

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[checked_agent(agent)]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[checked_agent(agent)]

    def reset(
        self,
        seed: int | None = None,
        options: dict[str, Any] | None = None,
        return_info: bool = not INFOS_ON_REQUEST,
    ) -> Any:
        observations, infos = self.game.reset(seed, options)
        self.agents = list(AGENTS)
        return (observations, infos) if return_info else observations

    def step(self, actions: Mapping[str, Any]) -> Any:
        if not self.agents:
            if actions:
                raise ResetNeeded("No episode is running. Call reset() before step().")
            return {}, {}, {}, {}, {}
        if not isinstance(actions, Mapping) or any(actions.get(one) is None for one in AGENTS):
            raise UsageError(
                f'Give both moves, as in {{"defender": 0, "attacker": 0}}, not {actions!r}.'
            )
        observations, rewards, terminated, truncated, infos = self.game.step(actions)
        if terminated or truncated:
            self.agents = []
        ends = dict.fromkeys(AGENTS, terminated), dict.fromkeys(AGENTS, truncated)
        return observations, rewards, *ends, infos

    def get_action_meanings(self, agent: str) -> list[str]:
        return self.game.get_action_meanings(agent)

    def state(self) -> np.ndarray:
        return self.game.state()

    def render(self) -> Any:
        return self.game.render()

    def close(self) -> None:
        self.game.close()


class _InTurns(parallel_to_aec_wrapper):
    def reset(self, seed: int | None = None, options: Any = None, **old_arguments: Any) -> None:
        super().reset(seed=seed, options=options, **old_arguments)
        # PettingZoo 1.22 drops the first infos.
        self.infos = self.unwrapped.game._infos()

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if not (self.terminations[agent] or self.truncations[agent]):
            # Left to the game, a bad first move would fail only when it can't be taken back.
            action = checked_move(action, self.action_space(agent))
        super().step(action)


def parallel_env(
    id: str | gymnasium.Env = "Platoon-v6",
    env_config: Config = None,
    render_mode: str | None = None,
    max_cycles: int | None = None,
    **settings: Any,
) -> PlatoonParallelEnv:
    """The game in its native form. `max_cycles` sets the length of an episode.

    `id` may also be a subclass or wrapper of the single env, as an object or by its registered id.
    """
    if max_cycles is not None:
        given = PlatoonGame(id, env_config, **settings).settings
        extra_steps = given.episode_length - given.config["steps_before_truncation"]
        length = whole_number("max_cycles", max_cycles, 1, MAX_STEPS)
        settings["steps_before_truncation"] = length - extra_steps
    return PlatoonParallelEnv(PlatoonGame(id, env_config, render_mode, **settings))


def env(
    id: str | gymnasium.Env = "Platoon-v6", env_config: Config = None, **arguments: Any
) -> pettingzoo.AECEnv:
    """The game in turns. The defender goes first, and the attacker does not see that move."""
    return OrderEnforcingWrapper(_InTurns(parallel_env(id, env_config, **arguments)))


def vector_env(
    id: str = "Platoon-v6", env_config: Config = None, *, num_envs: int, **arguments: Any
) -> "PlatoonVectorGame":
    """`num_envs` games in one compiled loop, with a batch for each agent."""
    from gymport.envs.platoon.vector import PlatoonVectorGame

    return PlatoonVectorGame(id, num_envs, env_config, **arguments)


def register() -> None:
    """Make the ids known to `pettingzoo.make`, in the releases that have it."""
    if not hasattr(pettingzoo, "register"):
        return
    for task in TASKS:
        if task.id in GAME_IDS:
            for id in filter(None, (task.id, task.alias)):
                pettingzoo.register("parallel", id, parallel_env, kwargs={"id": task.id})
                pettingzoo.register("aec", id, env, kwargs={"id": task.id})
