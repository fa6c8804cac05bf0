"""An env whose step number `at`, counted over all its copies, goes wrong."""

import itertools

import gymnasium
import numpy as np

ERRORS = {
    "eof": EOFError("the simulator closed its pipe"),
    "pipe": BrokenPipeError(32, "Broken pipe"),
    "file": FileNotFoundError(2, "No such file or directory", "level.txt"),
}
steps = itertools.count(1)


class Fickle(gymnasium.Env):
    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}
    observation_space = gymnasium.spaces.Box(0, 1, (1,))
    action_space = gymnasium.spaces.Discrete(2)

    def __init__(self, fault=None, at=3, render_mode=None):
        self.fault, self.at, self.render_mode = fault, at, render_mode

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.time = 0
        return np.zeros(1, np.float32), {}

    def step(self, action):
        self.time += 1
        fault = self.fault if next(steps) == self.at else None
        if fault in ERRORS:
            raise ERRORS[fault]
        reward = np.nan if fault == "nan" else float(action)
        return np.float32([self.time / 10]), reward, False, self.time == 10, {}

    def render(self):
        return self.np_random.integers(0, 255, (65, 97, 3), np.uint8)
