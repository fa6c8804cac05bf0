"""The time that `to_gymnasium` and Shimmy each add to a step of an old gym env.

Needs gym 0.21 and Shimmy: python benchmarks/gym_adapter_overhead.py
"""

import time
import timeit

import gym
import numpy as np
from shimmy.openai_gym_compatibility import GymV21CompatibilityV0

from gymport.adapters import to_gymnasium

STEPS, ROUNDS = 2_000, 100


class Idle(gym.Env):
    """Does no work, and gives observations that need no cast."""

    action_space = gym.spaces.Discrete(2)

    def __init__(self, space, observation):
        self.observation_space, self.observation = space, observation

    def seed(self, seed=None):
        return [seed]

    def reset(self):
        return self.observation

    def step(self, action):
        return self.observation, 0.0, False, {}


def nanoseconds_per_step(envs):
    """The best of many short rounds, taken in turn so that all envs meet the same load."""
    timers = [
        timeit.Timer("env.step(0)", timer=time.process_time, globals={"env": e}) for e in envs
    ]
    rounds = [[timer.timeit(STEPS) for timer in timers] for _ in range(ROUNDS)]
    return np.min(rounds, axis=0) / STEPS * 1e9


def main():
    cases = {
        "Box": lambda: Idle(gym.spaces.Box(-1, 1, (4,), np.float32), np.zeros(4, np.float32)),
        "Discrete": lambda: Idle(gym.spaces.Discrete(4), 1),
        "Box, TimeLimit": lambda: gym.wrappers.TimeLimit(cases["Box"](), 10**9),
    }
    print(f"{'env':16}{'bare ns':>9}{'gymport adds':>14}{'Shimmy adds':>13}{'ratio':>7}")
    for name, make in cases.items():
        envs = [make(), to_gymnasium(make()), GymV21CompatibilityV0(env=make())]
        for env in envs:
            env.reset()
        bare, ours, shimmy = nanoseconds_per_step(envs)
        ratio = (ours - bare) / (shimmy - bare)
        print(f"{name:16}{bare:9.0f}{ours - bare:14.0f}{shimmy - bare:13.0f}{ratio:7.2f}")


if __name__ == "__main__":
    main()
