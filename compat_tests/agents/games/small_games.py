"""Games of two sides that are small enough to know the answers to."""

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv
from pettingzoo.utils.conversions import parallel_to_aec

from gymport.adapters.pettingzoo.eras import INFOS_ON_REQUEST


class Raid(ParallelEnv):
    """Each agent is paid for naming the number that it is shown, and a raider twice as much.

    The second raider leaves after one step. The rewards do not sum to zero.
    """

    metadata = {"name": "raid", "is_parallelizable": True}
    possible_agents = ["adversary_0", "adversary_1", "guard_0"]
    render_mode = None

    def __init__(self, length=3):
        self.length, self.rng = length, np.random.default_rng()
        self.spaces = {agent: spaces.Discrete(3) for agent in self.possible_agents}

    def observation_space(self, agent):
        return self.spaces[agent]

    action_space = observation_space

    def reset(self, seed=None, options=None, return_info=not INFOS_ON_REQUEST):
        self.rng = self.rng if seed is None else np.random.default_rng(seed)
        self.agents, self.steps, self.hits = list(self.possible_agents), 0, 0
        return (self.show(), {one: {} for one in self.agents}) if return_info else self.show()

    def show(self):
        self.shown = {agent: self.rng.integers(3) for agent in self.agents}
        return dict(self.shown)

    def step(self, actions):
        self.steps += 1
        hit = {agent: actions[agent] == self.shown[agent] for agent in self.agents}
        self.hits += hit["guard_0"]
        rewards = {agent: hit[agent] * (1.0 if agent == "guard_0" else 2.0) for agent in hit}
        ends = {agent: self.steps == self.length or agent == "adversary_1" for agent in hit}
        infos = {agent: {"measures": {"hits": self.hits, "=gone": 1}} for agent in hit}
        seen, self.agents = self.show(), [agent for agent in hit if not ends[agent]]
        return seen, rewards, ends, dict.fromkeys(hit, False), infos


def raid_in_turns(length=3):
    return parallel_to_aec(Raid(length))


class OldPennies:
    """Matching pennies as an old gym env with lists, which never ends. It draws a stake."""

    action_space = observation_space = [spaces.Discrete(2), spaces.Discrete(2)]

    def reset(self):
        self.stake = 1 + np.random.randint(2)
        return [0, 0]

    def step(self, actions):
        gain = self.stake * (1 if actions[0] == actions[1] else -1)
        return [actions[1], actions[0]], [gain, -gain], [False, False], {}


def echo(observation):
    return observation
