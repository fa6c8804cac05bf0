"""A paddle has to catch a falling ball. The retro tutorial plugs this env into a pipeline."""

import gymnasium
import numpy as np

SIDE, BALL, PADDLE = 32, 4, 8


class Catch(gymnasium.Env):
    metadata = {"render_modes": ["rgb_array"], "render_fps": 30}
    observation_space = gymnasium.spaces.Box(0, SIDE, (3,))
    action_space = gymnasium.spaces.Discrete(3)

    def __init__(self, render_mode=None):
        self.render_mode = render_mode

    def get_action_meanings(self):
        return ["NOOP", "LEFT", "RIGHT"]

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.row, self.paddle = 0, (SIDE - PADDLE) // 2
        self.column = self.np_random.integers(SIDE - BALL + 1)
        return self.observe(), {}

    def step(self, action):
        self.row += 1
        self.paddle = np.clip(self.paddle + (0, -1, 1)[action], 0, SIDE - PADDLE)
        landed = self.row == SIDE - BALL
        caught = -BALL < self.column - self.paddle < PADDLE
        return self.observe(), float(landed and caught), landed, False, {}

    def observe(self):
        return np.array([self.row, self.column, self.paddle], np.float32)

    def render(self):
        cells = np.zeros((SIDE, SIDE, 3), np.uint8)
        cells[self.row : self.row + BALL, self.column : self.column + BALL] = 255
        cells[-2:, self.paddle : self.paddle + PADDLE] = 255
        return cells.repeat(4, axis=0).repeat(4, axis=1)


if __name__ == "__main__":
    print("The first observation is", Catch().reset(seed=0)[0])
