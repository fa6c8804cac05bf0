import numpy as np

from rllab.core.serializable import Serializable
from rllab.envs.base import Env
from rllab.spaces import Box

STRIDE = 1


class Walk(Env, Serializable):
    observation_space = Box(np.full(1, -np.inf), np.full(1, np.inf))
    action_space = Box(-np.ones(1), np.ones(1))
    horizon = 5

    def __init__(self):
        self.quick_init(locals())

    def reset(self):
        self.place = np.random.uniform(size=1)
        return self.place

    def step(self, action):
        self.place = self.place + STRIDE * action
        return self.place, float(self.place), False, {}
