"""Small envs for the tests of this folder."""

import random

import gymnasium
import numpy as np
from gymnasium import spaces

from gymport.adapters.rllab import Box, Discrete, Env, Serializable, Step


class Drifter(Env, Serializable):
    """Draws from both global generators, an odd number of normals, and edits its state in place."""

    def __init__(self, reach=2.0):
        Serializable.quick_init(self, locals())
        self.reach = reach

    @property
    def observation_space(self):
        return Box(-np.inf, np.inf, (2,))

    @property
    def action_space(self):
        return Box(-self.reach, self.reach, (2,))

    def reset(self, start=None):
        self.position = np.random.uniform(-1, 1, 2) if start is None else np.array(start, float)
        return self.position

    def step(self, action):
        self.position += action + np.random.normal() + random.random()
        return Step(self.position, -abs(self.position).sum(), 0, pushed=np.array(action))


class Counter(Env):
    """Counts its steps, and ends at `end`."""

    observation_space = Discrete(50)
    action_space = Discrete(2)
    horizon = 5

    def __init__(self, end=40, infos=()):
        self.end = end
        self.infos = dict(infos)

    def reset(self):
        self.count = 0
        return self.count

    def step(self, action):
        self.count += 1
        return self.count, 1, self.count == self.end, self.infos.get(self.count, {})


class Steady:
    """An agent that always does the same."""

    def __init__(self, action):
        self.action = action

    def reset(self):
        pass

    def get_action(self, observation):
        return self.action, {}


class Walk(gymnasium.Env):
    """Terminates at the step `end`, and truncates by itself at the step `cut`."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}
    observation_space = spaces.Box(0, 100, (2,), np.float32)
    action_space = spaces.Discrete(2)

    def __init__(self, end=None, cut=None):
        self.end, self.cut = end, cut

    def observe(self):
        return np.array([self.count, self.np_random.random()], np.float32)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.count = (options or {}).get("start", 0)
        return self.observe(), {}

    def step(self, action):
        self.count += 1
        info = {"reward": "mine", 7: True}
        return self.observe(), 2.0, self.count == self.end, self.count == self.cut, info

    def render(self):
        assert self.render_mode == "rgb_array"
        return np.full((16, 16, 3), self.count * 20, np.uint8)


class Reach(gymnasium.Env):
    """A goal env whose compute_reward is written for one pair of goals."""

    action_space = spaces.Box(-1, 1, (2,), np.float64)
    observation_space = spaces.Dict(
        achieved_goal=spaces.Box(-500, 500, (2,), np.float64),
        desired_goal=spaces.Box(-1, 1, (2,), np.float64),
        observation=spaces.Box(0, 9, (2, 2), np.float64),
    )

    def observe(self):
        grid = np.arange(4.0).reshape(2, 2)
        return {"observation": grid, "achieved_goal": self.at, "desired_goal": self.goal}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.at, self.goal = np.zeros(2), self.np_random.uniform(-1, 1, 2)
        return self.observe(), {}

    def step(self, action):
        self.at = self.at + action
        return self.observe(), self.compute_reward(self.at, self.goal, {}), False, False, {}

    def compute_reward(self, achieved_goal, desired_goal, info):
        across, down = achieved_goal[0] - desired_goal[0], achieved_goal[1] - desired_goal[1]
        return -abs(across) - abs(down)
