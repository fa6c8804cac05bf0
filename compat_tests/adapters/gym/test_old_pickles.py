"""Spaces and envs that real releases of gym pickled, under NumPy 1.23, while they were in use.

Each file maps a name to the pickle, and to what the original went on to give under that release.
"""

import lzma
import pickle

import numpy as np
import pytest

from compat_tests.adapters.gym.helpers import standing_in
from compat_tests.support import DATA

APIS = {
    "0.9.4": "0.21",
    "0.15.4": "0.21",
    "0.21.0": "0.21",
    "0.23.1": "0.23",
    "0.25.1": "0.25",
    "0.26.2": "0.26",
}


def stored(release, are_envs):
    content = pickle.loads(
        lzma.decompress((DATA / f"gym-pickles/gym-{release}.pickle.xz").read_bytes())
    )
    chosen = {name: pair for name, pair in content.items() if ("-v" in name) == are_envs}
    assert chosen
    return [(name, pickle.loads(blob), then) for name, (blob, then) in chosen.items()]


def flat(value):
    if isinstance(value, dict | tuple | list):
        parts = value.values() if isinstance(value, dict) else value
        return np.concatenate([flat(part) for part in parts])
    return np.ravel(value).astype(float)


@pytest.mark.parametrize("release", APIS)
def test_spaces_go_on_with_their_stream(gym, release):
    for name, space, expected in stored(release, are_envs=False):
        samples = [space.sample() for _ in range(4)]
        assert all(sample in space for sample in samples), name
        assert gym.spaces.flatten(space, samples[0]).size == gym.spaces.flatdim(space)
        assert pickle.loads(pickle.dumps(space)) == space and name in repr(space)
        if expected is not None:  # Up to 0.10, a space had no stream of its own.
            assert np.array_equal(flat(samples), flat(expected)), name


@pytest.mark.parametrize("release", APIS)
def test_envs_go_on_with_their_episode_and_stream(release):
    with standing_in(APIS[release]):
        for name, env, expected in stored(release, are_envs=True):
            rows = []
            for step in range(30):
                observation, reward, *ends, _ = env.step(step % 3 % 2)
                rows.append([observation, reward, any(ends)])
                if any(ends):
                    rows.append(env.reset()[0] if release == "0.26.2" else env.reset())
            np.testing.assert_allclose(flat(rows), flat(expected), atol=1e-6, err_msg=name)
            assert env.spec.id == name and env.observation_space.sample() is not None


def test_a_users_env_keeps_the_generator_that_gym_021_pickled(gym):
    env = gym.Env()
    vars(env)["np_random"] = np.random.RandomState(3)
    copied = pickle.loads(pickle.dumps(gym.Wrapper(env)))
    assert copied.np_random.rand() == np.random.RandomState(3).rand()
