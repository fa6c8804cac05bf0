"""`gymport run simulator_parts.py write|read`. Release 0.3.0 wrote the pickle."""
import json
import pickle
import sys

import gym
import numpy as np
import pytensor
import theano
import theano.tensor as T
from theano.sandbox.rng_mrg import MRG_RandomStreams

if sys.argv[1] == "write":
    pytensor.config.traceback__limit = 0  # Or the file would hold the paths of this Python.
    x, w = T.vector("x"), theano.shared(np.arange(3.0), "w")
    noise = MRG_RandomStreams(5).uniform((3,))
    envs = {name: gym.make(name) for name in ("Hopper-v1", "Hopper-v2", "Hopper-v3")}
    envs["Hopper-v2"].seed(0)
    envs["Hopper-v2"].reset()
    parts = {"function": theano.function([x], T.nnet.sigmoid(x * w) + noise), "envs": envs,
             "state": envs["Hopper-v2"].sim.get_state()}
    with open("simulator_parts.pkl", "wb") as file:
        pickle.dump(parts, file, protocol=4)
else:
    with open("simulator_parts.pkl", "rb") as file:
        parts = pickle.load(file)
    seen = {"function": parts["function"](np.ones(3)).tolist(), "state": parts["state"].qpos.tolist()}
    for name, env in parts["envs"].items():
        env.seed(1)
        env.reset()
        seen[name] = env.step(np.ones(3))[0].tolist()
    print(json.dumps(seen))
