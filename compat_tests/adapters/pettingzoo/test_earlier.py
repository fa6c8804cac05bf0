"""Envs that were written for earlier releases of PettingZoo."""

import numpy as np
import pytest

from compat_tests.support import framework
from gymport.adapters import legacy_imports, to_pettingzoo

pettingzoo = framework("pettingzoo")
from gymport.adapters.pettingzoo import seat  # noqa: E402
from gymport.adapters.pettingzoo.eras import INFOS_ON_REQUEST, reset_parallel  # noqa: E402


@pytest.fixture
def choice():
    legacy_imports()
    import gym

    return gym.spaces.Discrete(5)


class Vote(pettingzoo.ParallelEnv):
    """As in 1.22."""

    metadata = {"name": "vote"}
    possible_agents = ["left", "right"]

    def __init__(self, space):
        self.space = space

    def observation_space(self, agent):
        return self.space

    action_space = observation_space

    def reset(self, seed=None, return_info=False, options=None):
        self.agents = list(self.possible_agents)
        return dict.fromkeys(self.agents, seed or 0)

    def step(self, actions):
        self.agents = []
        return tuple(dict.fromkeys(actions, x) for x in (1, 2.0, True, False, {}))


class LateVote(Vote):
    """As in 1.22.4, whose signature is today's."""

    def reset(self, seed=None, options=None):
        return super().reset(seed)


class EarlyVote(pettingzoo.ParallelEnv):
    """As in 1.8."""

    metadata = {"render.modes": ["ansi"]}
    possible_agents = ["left", "right"]

    def __init__(self, space):
        self.observation_spaces = self.action_spaces = dict.fromkeys(self.possible_agents, space)

    def seed(self, seed=None):
        self.first = seed

    def reset(self):
        self.agents = list(self.possible_agents)
        return dict.fromkeys(self.agents, self.first)

    def step(self, actions):
        self.agents = []
        return tuple(dict.fromkeys(actions, x) for x in (1, 2.0, True, {}))

    def render(self, mode="human"):
        return mode


@pytest.mark.parametrize("kind", [Vote, LateVote, EarlyVote])
@pytest.mark.parametrize("has_old_spaces", [True, False])
def test_a_parallel_env_of_any_era_speaks_todays_api(kind, has_old_spaces, choice):
    from gymnasium.spaces import Discrete

    old = kind(choice if has_old_spaces else Discrete(5))
    game = to_pettingzoo(old)
    if INFOS_ON_REQUEST and game is old:
        pytest.skip("This is the installed release's own API.")
    both = ["left", "right"]
    assert reset_parallel(game, 3, None) == (dict.fromkeys(both, 3), {one: {} for one in both})
    assert game.action_space("left") == Discrete(5)
    results = game.step(dict.fromkeys(both, 0))
    assert [one["right"] for one in results] == [1, 2, True, False, {}] and not game.agents


def test_an_old_render_gets_its_mode(choice):
    assert to_pettingzoo(EarlyVote(choice), render_mode="ansi").render() == "ansi"


class Count(pettingzoo.AECEnv):
    """As in 1.8: the players add to a pile in turn, and whoever takes it to 4 wins."""

    metadata = {"render.modes": []}
    possible_agents = ["first", "second"]

    def __init__(self, space):
        self.observation_spaces = self.action_spaces = dict.fromkeys(self.possible_agents, space)

    def reset(self):
        self.agents, self.agent_selection = list(self.possible_agents), "first"
        self.rewards, self._cumulative_rewards, self.dones = (
            dict.fromkeys(self.agents, x) for x in (0, 0, False)
        )
        self.infos, self.pile = {agent: {} for agent in self.agents}, np.random.randint(2)

    def observe(self, agent):
        return min(self.pile, 4)

    def step(self, action):
        mover = self.agent_selection
        if self.dones[mover]:
            return self._was_done_step(action)
        self.pile += action
        if self.pile >= 4:
            self.rewards = {agent: 1 if agent == mover else -1 for agent in self.agents}
            self.dones = dict.fromkeys(self.agents, True)
        self.agent_selection = self.agents[1 - self.agents.index(mover)]
        return self._accumulate_rewards()


def test_a_game_in_turns_with_dones_speaks_todays_api(choice):
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    game, ends = to_pettingzoo(OrderEnforcingWrapper(Count(choice))), {}
    game.reset(seed=0)
    for agent in game.agent_iter():
        _, reward, terminated, truncated, _ = game.last()
        ends[agent] = reward, terminated, truncated
        game.step(None if terminated else 2)
    assert ends == {"first": (-1, True, False), "second": (1, True, False)}
    env = seat(game, "first")
    piles = [[env.reset(seed=seed)[0] for seed in range(8)] for _ in range(2)]
    assert piles[0] == piles[1] and set(piles[0]) == {0, 1}
