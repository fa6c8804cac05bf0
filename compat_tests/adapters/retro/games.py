"""Small envs, and the way to stable-retro, that these tests share."""

import importlib.util
from types import SimpleNamespace

import gymnasium
import numpy as np
from gymnasium import spaces

from compat_tests.support import framework
from gymport.adapters.retro.emulator.library import import_retro

AIRSTRIKER = "Airstriker-Genesis"
COOP = "AirstrikerCoop"
GENESIS = ["B", "A", "MODE", "START", "UP", "DOWN", "LEFT", "RIGHT", "C", "Y", "X", "Z"]


def stable_retro():
    framework("stable_retro" if importlib.util.find_spec("stable_retro") else "retro")
    return import_retro()


def airstriker_id():
    """The spelling that the installed stable-retro wants."""
    games = stable_retro().data.list_games()
    return next(game for game in games if game.startswith(AIRSTRIKER))


def pad(*names):
    return np.array([button in names for button in GENESIS], np.int8)


def random_pads(count, width=12, seed=0):
    return np.random.default_rng(seed).integers(0, 2, (count, width), np.int8)


def script_args(env=AIRSTRIKER, **changes):
    """What a training script's argument parser gives."""
    defaults = {"nn": "CnnPolicy", "rf": "", "state": None, "num_players": 1}
    names = {"model1_desc": "first", "model2_desc": "second"}
    return SimpleNamespace(**{"env": env, **defaults, **names, **changes})


class Counter(gymnasium.Env):
    """Counts its steps, records its actions, and draws a random number into each frame."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 1000}

    def __init__(self, space=None, length=10**9, flag="terminated", reward=1.0, render_mode=None):
        self.action_space = spaces.Discrete(3) if space is None else space
        self.observation_space = spaces.Box(0, np.inf, (2,), np.float32)
        self.length, self.flag, self.reward, self.render_mode = length, flag, reward, render_mode
        self.actions = []
        self.resets = self.renders = 0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.resets += 1
        self.steps = 0
        return self._observe(), {}

    def step(self, action):
        self.actions.append(np.array(action).tolist())
        self.steps += 1
        ended = self.steps >= self.length
        flags = (ended and self.flag == "terminated", ended and self.flag == "truncated")
        return self._observe(), self.reward, *flags, {"steps": self.steps}

    def _observe(self):
        self.shade = int(self.np_random.integers(256))
        return np.array([self.steps, self.shade], np.float32)

    def render(self):
        self.renders += 1
        return np.full((20, 30, 3), self.shade, np.uint8)
