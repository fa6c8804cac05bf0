"""The platoon game in RLlib's multi-agent API."""

from collections.abc import Mapping
from typing import Any

from ray.rllib.env.multi_agent_env import MultiAgentEnv

from gymport.envs.platoon.game import AGENTS, PlatoonGame


class PlatoonMultiAgentEnv(MultiAgentEnv):
    """Both players move at once. The arguments are those of `PlatoonGame`."""

    def __init__(self, id: str, **arguments: Any) -> None:
        self.game = PlatoonGame(id, **arguments)
        self.metadata, self.render_mode = dict(self.game.metadata), self.game.render_mode
        self.agents, self.possible_agents = list(AGENTS), list(AGENTS)
        self.observation_spaces = dict(self.game.observation_spaces)
        self.action_spaces = dict(self.game.action_spaces)
        super().__init__()

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        return self.game.reset(seed, options)

    def step(self, action_dict: Mapping[Any, Any]) -> Any:
        observations, rewards, *flags, infos = self.game.step(action_dict)
        ends = (dict.fromkeys((*AGENTS, "__all__"), flag) for flag in flags)
        return observations, rewards, *ends, infos

    def render(self) -> Any:
        return self.game.render()

    def close(self) -> None:
        self.game.close()
