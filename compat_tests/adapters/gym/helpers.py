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
def standing_in(api="0.21", release=None, **pins):
    real = {
        name: sys.modules.pop(name) for name in list(sys.modules) if name.split(".")[0] == "gym"
    }
    known = set(registration.registry)
    pins = {name.replace("_", "-"): version for name, version in pins.items()}
    legacy_imports(stand_in_gym=True, pins={"gym": release or api, **pins})
    prng.np_random.seed(0)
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
    # With float32, a real gym on NumPy 2 would round where it did not in its own time.
    return space.high.astype(np.float64) * np.sin(step / 5)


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


def sides(recorded, name):
    """The first and the last real release with each result of a probe, and that result."""
    releases, history = recorded["releases"], recorded["probes"][name]
    starts = [releases.index(release) for release in history]
    ends = [*starts[1:], len(releases)]
    for start, end, result in zip(starts, ends, history.values(), strict=True):
        if result is not None:
            yield from {releases[start]: result, releases[end - 1]: result}.items()


def close_to(recorded, within=1e-11):
    if isinstance(recorded, list):
        return [close_to(part, within) for part in recorded]
    return pytest.approx(recorded, within, within / 100) if type(recorded) is float else recorded
