"""`gymport run gym_parts.py write|read`. Release 0.3.0 wrote the pickle, and what reading prints."""
import json
import pickle
import sys

import cloudpickle
import gym
import numpy as np

from gymport.adapters import to_gym, to_gymnasium, to_rllab


def first_cell(row):
    cells = np.zeros(2)
    cells[0] = row  # Only the rewriter lets an array of one element pass as a number.
    return float(cells[0]) + float(row)


def play(env):
    return [np.ravel(env.step(env.action_space.sample())[0]).tolist() for _ in range(3)]


if sys.argv[1] == "write":
    envs = {name: gym.make(name) for name in ("CartPole-v1", "Pendulum-v0", "Taxi-v2")}
    envs["wrapped"] = gym.wrappers.ClipAction(gym.wrappers.RescaleAction(gym.make("Pendulum-v0"), -1, 1))
    envs["served"] = gym.make("Platoon-v3")
    for env in envs.values():
        env.seed(3)
        env.action_space.seed(4)
        env.reset()
    modern = to_gymnasium(gym.make("Pendulum-v0"))
    modern.reset(seed=5)
    space = gym.spaces.Dict({"a": gym.spaces.Discrete(9), "b": gym.spaces.MultiBinary(2)})
    space.seed(6)
    parts = {"envs": envs, "modern": modern, "space": space, "function": first_cell,
             "rllab": to_rllab(gym.make("CartPole-v1")), "back": to_gym(modern, "0.26")}
    with open("gym_parts.pkl", "wb") as file:
        cloudpickle.dump(parts, file, protocol=4)
else:
    with open("gym_parts.pkl", "rb") as file:
        parts = pickle.load(file)
    parts["rllab"].seed(7)
    print(json.dumps({
        **{name: play(env) for name, env in parts["envs"].items()},
        "modern": parts["modern"].step(np.ones(1))[0].tolist(),
        "back": parts["back"].reset(seed=8)[0].tolist(),
        "space": int(parts["space"].sample()["a"]),
        "function": parts["function"](np.array([1.5])),
        "rllab": parts["rllab"].reset().tolist(),
        "again": parts["envs"]["served"].spec.make().spec.id,
    }))
