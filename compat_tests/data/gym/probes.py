"""What differs between gym's releases. It runs on a real gym, under Python 3.6 too, and on ours.

`python probes.py` prints the results of the gym that it finds. `releases.json` holds those of the
real releases, on NumPy 1 and Box2D 2.3.10: for each probe, the result from each release at which
it changed. Where a release lacks what a probe needs, its result is null.
"""

import json
import math
import tempfile
import warnings
from collections import OrderedDict
from functools import partial

import numpy as np


def plain(value):
    """The value for JSON, with the kinds of its parts."""
    if isinstance(value, np.ndarray):
        return [str(value.dtype), value.tolist()]
    if isinstance(value, dict):
        return [[key, plain(part)] for key, part in value.items()]
    if isinstance(value, (list, tuple)):
        return [plain(part) for part in value]
    return value.item() if isinstance(value, np.generic) else value


def minor(gym):
    return int(gym.version.VERSION.split(".")[1])


def draws(gym, build):
    space = build(gym.spaces)
    if minor(gym) < 11:
        gym.spaces.prng.np_random.seed(3)
    else:
        space.seed(3)
    return [space.sample() for _ in range(3)]


def flattened(gym):
    s = gym.spaces
    parts = [s.Box(0, 1, (1,), np.float64), s.Discrete(2), s.MultiDiscrete([2, 3])]
    values = [np.array([0.1]), 1, np.array([1, 2])]
    return [(s.flatten(part, values[i]), s.flatdim(part)) for i, part in enumerate(parts)]


def action_at(space, step, observation):
    if hasattr(space, "n"):
        if np.shape(observation) == (4,):  # This balances a pole, so that errors have time to grow.
            return int(observation[2] + 0.5 * observation[3] + 0.05 * observation[1] > 0)
        return step * step // 7 % space.n
    waves = [math.sin(step / 5 + phase) for phase in range(space.shape[0])]
    return (space.high * waves).astype(np.float32)


def episodes(gym, env_id, steps):
    env = gym.make(env_id)
    if minor(gym) < 26:
        env.seed(5)
        reset = env.reset
    else:
        env.reset(seed=4)
        reset = lambda: env.reset()[0]  # noqa: E731
    observation, total, ends = reset(), 0, []
    for step in range(steps):
        action = action_at(env.action_space, step, observation)
        observation, reward, *flags, info = env.step(action)
        total += reward
        if any(flags):
            ends.append([step, sorted(info)])
            observation = reset()
    return observation, total, type(total) is int, len(ends), ends[-1:]


def bounds(gym, env_id):
    env = gym.make(env_id)
    return env.observation_space.low[:4], env.observation_space.high[:4], env.action_space.shape


def taxi_table(gym, env_id):
    taxi = gym.make(env_id).unwrapped
    return sum(state * taxi.P[state][a][0][1] for state in range(500) for a in range(6))


def monitored_length(gym):
    env = gym.make("Pendulum-v0")
    with tempfile.TemporaryDirectory() as folder:
        env = gym.wrappers.Monitor(env, folder, video_callable=False)
        env.reset()
        length = next(n for n in range(1, 999) if env.step([0.0])[2])
        env.close()
    return length


def statistics(gym):
    env = gym.wrappers.RecordEpisodeStatistics(gym.make("Pendulum-v0"))
    env.seed(1)
    env.reset()
    return [env.step([0.5])[3] for _ in range(200)][-1]["episode"]["r"]


SPACES = {
    "Box": lambda s: s.Box(-1, 2, (2,)),
    "Box to 255": lambda s: s.Box(0, 255, (2,)),
    "Box of integers": lambda s: s.Box(-5, 5, (4,), np.int64),
    "Box with a cap": lambda s: s.Box(-np.inf, 7, (2,)),
    "Discrete": lambda s: s.Discrete(100),
    "MultiDiscrete": lambda s: s.MultiDiscrete([4, 9]),
    "MultiDiscrete of rows": lambda s: s.MultiDiscrete(np.array([[2, 9], [4, 15]])),
    "MultiBinary": lambda s: s.MultiBinary(6),
    "Tuple": lambda s: s.Tuple([s.Discrete(100), s.Discrete(100)]),
    "Dict": lambda s: s.Dict(OrderedDict([("z", s.Discrete(9)), ("a", s.Discrete(99))])),
}
STEPS = {
    "Acrobot-v1": 150,
    "BipedalWalker-v2": 250,
    "BipedalWalker-v3": 250,
    "BipedalWalkerHardcore-v3": 150,
    "Blackjack-v0": 40,
    "Blackjack-v1": 40,
    "CartPole-v1": 495,
    "CliffWalking-v0": 50,
    "FrozenLake-v0": 60,
    "LunarLander-v2": 300,
    "LunarLanderContinuous-v2": 300,
    "MountainCar-v0": 210,
    "MountainCarContinuous-v0": 200,
    "Pendulum-v0": 250,
    "Pendulum-v1": 250,
    "Taxi-v1": 210,
    "Taxi-v2": 210,
    "Taxi-v3": 210,
}
BOUNDED = "Acrobot-v1 CartPole-v1 MountainCar-v0 LunarLander-v2 BipedalWalker-v3"
PROBES = {
    "unseeded": lambda gym: (
        [gym.spaces.Discrete(10**6).sample()] == [np.random.RandomState(0).randint(10**6)]
    ),
    "Discrete's shape": lambda gym: gym.spaces.Discrete(3).shape,
    "flatten": flattened,
    "an axis too many": lambda gym: [
        np.shape(part)
        for env in (gym.make("Pendulum-v0"), gym.make("MountainCarContinuous-v0"))
        for part in (env.reset(), *env.step(np.array([[0.5]]))[:2])
    ],
    "make wraps": lambda gym: isinstance(gym.make("CliffWalking-v0"), gym.Wrapper),
    "monitored length": monitored_length,
    "statistics": statistics,
    **{name: partial(draws, build=build) for name, build in SPACES.items()},
    **{name: partial(episodes, env_id=name, steps=steps) for name, steps in STEPS.items()},
    **{name + " bounds": partial(bounds, env_id=name) for name in BOUNDED.split()},
    **{f"Taxi-v{n} table": partial(taxi_table, env_id=f"Taxi-v{n}") for n in (1, 2, 3)},
}


def result_on_real_gym(gym, probe):
    try:
        return plain(probe(gym))
    except Exception:
        return None


if __name__ == "__main__":
    import gym
    import gym.spaces
    import gym.version
    import gym.wrappers

    warnings.simplefilter("ignore")
    print(json.dumps({name: result_on_real_gym(gym, probe) for name, probe in PROBES.items()}))
