"""What the cloud tests share."""

import gymnasium
import numpy as np

from gymport.envs.cloud.observation import ACCOUNT_START, RESOURCE_FEATURES
from gymport.envs.cloud.state import SLOTS

# Every phase, every boss at the last phase, and a boss that lifts the phase.
CASES = [(phase, 0) for phase in range(6)] + [(5, boss) for boss in range(1, 6)] + [(0, 3)]


def started(seed=0, **settings):
    env = gymnasium.make("CloudArena-v1", **settings)
    env.reset(seed=seed)
    return env


def play(env, kind, slot):
    return env.step(kind * SLOTS + slot)


def allows(env, kind, slot):
    return env.action_masks()[kind * SLOTS + slot]


def column(observation, name):
    return observation[:ACCOUNT_START].reshape(SLOTS, -1)[:, RESOURCE_FEATURES.index(name)]


def mostly_allowed(rng, masks):
    """One action for each mask. One in five is drawn without regard to it."""
    ignored = rng.random((*masks.shape[:-1], 1)) < 0.2
    return np.argmax(rng.random(masks.shape) * (masks | ignored), axis=-1)
