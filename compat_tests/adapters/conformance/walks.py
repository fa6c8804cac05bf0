"""One small task in each API. `fault` breaks it in one way, at step 37 where that can be chosen."""

import threading

import gymnasium
import numpy as np
from gymnasium import spaces

from gymport.adapters.gym.installed_gym import host_gym, to_gym_space
from gymport.adapters.rllab import Env, Step
from gymport.adapters.rllab.api.spaces import Box, Discrete

LATE, LENGTH = 37, 40
SPACE = spaces.Box(-100, 100, (2,), np.float32)


class Walk:
    shared = {}

    def __init__(self, fault=None):
        self.fault = fault
        self.rng = np.random.RandomState()
        self.buffer = np.zeros(2, np.float32)
        self.resets = 0
        self.lock = threading.Lock() if fault == "holds a lock" else None

    def __getstate__(self):
        forgotten = {"rng": np.random.RandomState(1)} if self.fault == "pickle drops rng" else {}
        return vars(self) | forgotten

    def use_seed(self, seed):
        if seed is not None and self.fault != "ignores the seed":
            self.rng = np.random.RandomState(seed)

    def is_late(self, fault):
        return self.fault == fault and self.time == LATE

    def begin(self):
        self.resets += 1
        self.time, self.position = 0, self.rng.uniform(-1, 1)
        self.shared["time"], self.trail = 0, np.zeros(1)
        return self.observe()

    def advance(self, action):
        self.time += 1
        self.shared["time"] += 1
        self.position += int(action) - 0.5 + self.rng.uniform(-0.1, 0.1)
        reward = -abs(self.position)
        if self.is_late("raises"):
            raise KeyError("fuel")
        if self.is_late("exits"):
            raise SystemExit(3)
        if self.is_late("nan reward"):
            reward = float("nan")
        if self.is_late("global generator"):
            reward += np.random.uniform()
        if self.is_late("entropy"):
            reward += np.random.default_rng().uniform()
        if self.is_late("remembers"):
            reward += self.resets
        if self.is_late("class state"):
            reward += self.shared["time"]
        done = self.time >= LENGTH and self.fault != "never ends"
        return self.observe(), reward, None if self.is_late("none flag") else done, self.describe()

    def observe(self):
        seen = np.array([self.position, self.time % 100], np.float32)
        if self.is_late("leaves its space"):
            seen[1] = 101
        if self.is_late("nan observation"):
            seen[0] = np.nan
        if self.is_late("wrong shape"):
            return seen[None]
        if self.is_late("float64"):
            return seen.astype(float) + 1e-9
        if self.fault == "reused buffer" and self.time >= LATE:
            self.buffer[:] = seen
            return self.buffer
        return seen

    def describe(self):
        info = {"time": self.time, "target": 3}
        if self.fault == "live info" and self.time >= LATE:
            self.trail += 1
            info["trail"] = self.trail
        if self.is_late("none in info"):
            info["target"] = None
        if self.is_late("int and float in info"):
            info["target"] = 0.5
        if self.is_late("mark without an end"):
            info["TimeLimit.truncated"] = True
        if self.fault == "clock in info":
            info["elapsed"] = np.random.default_rng().uniform()
        return info


class GymnasiumWalk(Walk, gymnasium.Env):
    metadata = {"render_modes": ["rgb_array"], "render_fps": 4}
    observation_space, action_space = SPACE, spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        self.use_seed(seed)
        return self.begin(), {}

    def step(self, action):
        observation, reward, done, info = self.advance(action)
        if self.is_late("wrong count"):
            return observation, reward, done, info
        return observation, reward, done, False, info

    def render(self):
        if self.fault == "render draws":
            self.rng.uniform()
        return np.full((4, 4, 3), getattr(self, "time", 0) % 256, np.uint8)


class _OldWalk(Walk, host_gym().Env):
    observation_space, action_space = to_gym_space(SPACE), to_gym_space(spaces.Discrete(2))

    def four_results(self, action):
        return self.advance(action)[: 3 if self.is_late("wrong count") else 4]


class GymWalk(_OldWalk):
    seed, reset, step = Walk.use_seed, Walk.begin, _OldWalk.four_results


class UnderscoreWalk(_OldWalk):
    _seed, _reset, _step = Walk.use_seed, Walk.begin, _OldWalk.four_results


class RllabWalk(Walk, Env):
    observation_space, action_space = Box(-100, 100, (2,)), Discrete(2)

    def reset(self):
        self.use_seed(np.random.randint(2**31))
        return self.begin()

    def step(self, action):
        observation, reward, done, info = self.advance(action)
        return Step(observation, reward, done, **info)[: 3 if self.is_late("wrong count") else 4]


WALKS = {
    "gymnasium": GymnasiumWalk,
    "gym 0.21": GymWalk,
    "gym 0.9": UnderscoreWalk,
    "rllab": RllabWalk,
}
