"""What differs between Gymnasium 0.2x and 1. `gymnasium.json` has what it printed with the real
releases, on NumPy 1.26.
"""

import json
import math
import runpy
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np

plain = runpy.run_path(str(Path(__file__).with_name("probes.py")))["plain"]


def without_times(value):
    if isinstance(value, np.ndarray) and value.dtype == object:
        return [without_times(part) for part in value]
    if isinstance(value, dict):
        return {key: without_times(value[key]) for key in sorted(value) if key != "t"}
    return value


def play(env, steps):
    env.action_space.seed(1)
    env.reset(seed=2)
    total, ends = 0, []
    for _ in range(steps):
        observation, reward, terminated, truncated, info = env.step(env.action_space.sample())
        total = total + reward
        if np.any([terminated, truncated]):
            ends.append(without_times(info))
            if not getattr(env, "is_vector_env", False):
                env.reset()
    env.close()
    space = env.observation_space
    return observation, total, len(ends), ends[-1:], getattr(space, "high", None)


def normalised():
    wrappers = gymnasium.wrappers
    env = wrappers.RecordEpisodeStatistics(gymnasium.make("Pendulum-v1", max_episode_steps=9))
    env = wrappers.NormalizeObservation(wrappers.ClipAction(wrappers.RescaleAction(env, -4, 3)))
    env = wrappers.TransformObservation(env, partial(np.clip, a_min=-1, a_max=1))
    return wrappers.TransformReward(wrappers.NormalizeReward(env), math.tanh)


def wrapped_vector():
    env = gymnasium.vector.make("CartPole-v1", 2, asynchronous=False)
    return gymnasium.wrappers.NormalizeReward(gymnasium.wrappers.RecordEpisodeStatistics(env))


def forwarded():
    class Plain(gymnasium.Wrapper):
        def reset(self):
            return self.env.reset(seed=1)

    env = gymnasium.wrappers.TimeLimit(Plain(gymnasium.make("FrozenLake-v1")), 5)
    return env.reset(), env.P[0][0], env.reward_range


PROBES = {
    "sync": lambda: play(gymnasium.vector.SyncVectorEnv([normalised] * 2), 20),
    "async": lambda: play(gymnasium.vector.AsyncVectorEnv([normalised]), 20),
    "wrapped vector": lambda: play(wrapped_vector(), 40),
    "time": lambda: play(gymnasium.wrappers.TimeAwareObservation(gymnasium.make("CartPole-v1")), 5),
    "forwarded": forwarded,
    **{
        name: partial(lambda name, steps: play(gymnasium.make(name), steps), name, steps)
        for name, steps in {
            "CliffWalking-v0": 20,
            "LunarLander-v2": 400,
            "LunarLanderContinuous-v2": 400,
            "MountainCarContinuous-v0": 99,
            "Taxi-v3": 20,
        }.items()
    },
}

if __name__ == "__main__":
    print(json.dumps({name: plain(probe()) for name, probe in PROBES.items()}))
