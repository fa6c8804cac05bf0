"""One small task, written in the convention of each era, on whichever gym is at hand."""

import io

import numpy as np

from gymport.adapters.gym.installed_gym import host_gym

gym = host_gym()


def box(low, high, size, dtype=np.float32):
    try:
        return gym.spaces.Box(low, high, (size,), dtype)
    except TypeError:
        return gym.spaces.Box(low, high, (size,))


class Walk(gym.Env):
    """Ends after `length` steps."""

    metadata = {"render.modes": ["ansi", "human"], "video.frames_per_second": 7}

    def __init__(self, length=5):
        self.observation_space = box(-100, 100, 1)
        self.action_space = gym.spaces.Discrete(2)
        self.length = length
        self.steps = self.resets = self.frames = 0
        self.random = np.random.RandomState(0)

    def start(self):
        self.resets += 1
        self.steps, self.place = 0, self.random.uniform(size=1)
        return self.place

    def move(self, action):
        self.steps += 1
        self.place = self.place + action - self.random.uniform()
        return self.place, 1.0, self.steps >= self.length, {}

    def draw(self, mode):
        self.frames += 1
        return io.StringIO(f"step {self.steps}") if mode == "ansi" else None


class Underscored(Walk):
    def _seed(self, seed=None):
        self.random.seed(seed)

    def _reset(self):
        return self.start()

    def _step(self, action):
        return self.move(action)

    def _render(self, mode="human", close=False):
        return None if close else self.draw(mode)


class Classic(Walk):
    def seed(self, seed=None):
        self.random.seed(seed)

    def reset(self):
        return self.start()

    def step(self, action):
        return self.move(action)

    def render(self, mode="human"):
        return self.draw(mode)

    def close(self):
        pass


class ReturnsInfo(Classic):
    def reset(self, *, seed=None, return_info=False, options=None):
        if seed is not None:
            self.random.seed(seed)
        return (self.start(), {"options": options}) if return_info else self.start()


class FiveResults(Classic):
    metadata = {"render_modes": ["ansi", "human"], "render_fps": 7}
    render_mode = None

    def reset(self, *, seed=None, options=None):
        if seed is not None:
            self.random.seed(seed)
        return self.start(), {"options": options}

    def step(self, action):
        observation, reward, done, info = self.move(action)
        return observation, reward, done, False, info

    def render(self):
        return self.draw(self.render_mode)


ERAS = {
    "gym 0.9": Underscored,
    "gym 0.21": Classic,
    "gym 0.25": ReturnsInfo,
    "gym 0.26": FiveResults,
}
