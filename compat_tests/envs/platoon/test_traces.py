"""Runs recorded from the original script. A row with action -1 is a reset."""

import json

import gymnasium
import numpy as np
import pytest

import gymport.envs  # noqa: F401
from compat_tests.support import DATA
from gymport.envs.registry import HAS_NATIVE_VECTORS

NAMES = [f"v{version}" for version in range(7)] + [f"v{version}-config" for version in range(3, 7)]
COLUMNS = ("observation", "reward", "terminated", "truncated")


def load(name):
    with np.load(DATA / "platoon" / f"platoon-{name}.npz") as trace:
        return json.loads(str(trace["meta"])), dict(trace)


def assert_replays(trace, rows):
    for name, column in zip(COLUMNS, zip(*rows, strict=True), strict=True):
        np.testing.assert_allclose(np.array(column, float), trace[name], rtol=0, atol=1e-6)


@pytest.mark.parametrize("name", NAMES)
def test_the_single_env_replays(name):
    meta, trace = load(name)
    env = gymnasium.make(meta["id"], **meta["kwargs"])
    rows = [(env.reset(seed=meta["seed"])[0], 0, False, False)]
    for action in trace["action"][1:]:
        rows.append((env.reset()[0], 0, False, False) if action < 0 else env.step(action)[:4])
    assert_replays(trace, rows)


@pytest.mark.skipif(not HAS_NATIVE_VECTORS, reason="needs Gymnasium 1.0")
@pytest.mark.parametrize("name", NAMES)
def test_the_vector_env_replays(name):
    meta, trace = load(name)
    envs = gymnasium.make_vec(meta["id"], 1, **meta["kwargs"])
    rows = [(envs.reset(seed=meta["seed"])[0][0], 0, False, False)]
    for action in trace["action"][1:]:
        rows.append([column[0] for column in envs.step([max(action, 0)])[:4]])
    assert_replays(trace, rows)
