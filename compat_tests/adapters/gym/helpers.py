import contextlib
import importlib
import sys

import gymnasium
import numpy as np
import pytest

from compat_tests.support import framework
from gymport.adapters.gym.standin import prng, registration
from gymport.adapters.imports import legacy_imports, restore_imports


@contextlib.contextmanager
def standing_in(api="0.21"):
    real = {
        name: sys.modules.pop(name) for name in list(sys.modules) if name.split(".")[0] == "gym"
    }
    known = set(registration.registry)
    legacy_imports(stand_in_gym=True, gym_api=api)
    try:
        yield importlib.import_module("gym")
    finally:
        restore_imports()
        sys.modules.update(real)
        prng.in_use = False
        for env_id in set(registration.registry) - known:
            del registration.registry[env_id]
            if env_id.startswith("Test"):
                gymnasium.registry.pop(env_id, None)


def real_gym(first=0, last=26):
    """The installed gym and its minor version. Skips unless that is in the range."""
    gym = framework("gym")
    minor = int(gym.__version__.split(".")[1])
    if not first <= minor <= last:
        pytest.skip(f"needs gym 0.{first} to 0.{last}")
    importlib.import_module("gym.wrappers")
    return gym, minor


def some_action(space, step):
    if hasattr(space, "n"):
        return (step * step // 3) % int(space.n)
    return (space.high * np.sin(step / 5)).astype(np.float32)


def play_old(env, seed, steps=250):
    """(observation, reward, done) over several episodes, from an env with four results."""
    env.seed(seed)
    rows = [(env.reset(), 0, False)]
    for step in range(steps):
        rows.append(env.step(some_action(env.action_space, step))[:3])
        if rows[-1][2]:
            rows.append((env.reset(), 0, False))
    return rows


def play_new(env, seed, steps=250):
    rows = [(env.reset(seed=seed)[0], 0, False)]
    for step in range(steps):
        observation, reward, terminated, truncated, _ = env.step(
            some_action(env.action_space, step)
        )
        rows.append((observation, reward, terminated or truncated))
        if rows[-1][2]:
            rows.append((env.reset()[0], 0, False))
    return rows


def table(rows, dtype=np.float64):
    """The rows as one array, with observations at the given precision."""
    return np.array([[*np.ravel(np.asarray(seen, dtype)), *rest] for seen, *rest in rows], float)
