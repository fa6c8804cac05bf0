"""A native vector env gives what Gymnasium's SyncVectorEnv gives over the single env."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from hypothesis import given, settings
from hypothesis import strategies as st

from gymport.common.errors import UsageError
from gymport.envs.compiled import sample_without_replacement
from gymport.envs.registry import HAS_NATIVE_VECTORS, LISTINGS, core_ids

pytestmark = pytest.mark.skipif(not HAS_NATIVE_VECTORS, reason="needs Gymnasium 1.0")
every_id = pytest.mark.parametrize("id", [id for id in core_ids() if LISTINGS[id].vectorized])
HAS_MODES = hasattr(gymnasium.vector, "AutoresetMode")


def pair(id, mode="NextStep", **settings):
    native = gymnasium.make_vec(id, 3, autoreset_mode=mode, **settings)
    modes = {"autoreset_mode": mode} if HAS_MODES else {}
    return native, gymnasium.make_vec(id, 3, "sync", modes, **settings)


def assert_same(ours, theirs):
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys()
        for key in ours:
            assert_same(ours[key], theirs[key])
    else:
        assert ours.dtype == theirs.dtype
        assert np.array_equal(ours, theirs)


def assert_agree(native, reference, seed, steps, mode="NextStep"):
    assert native.observation_space == reference.observation_space
    assert_same(native.reset(seed=seed)[0], reference.reset(seed=seed)[0])
    native.action_space.seed(seed)
    for _ in range(steps):
        if hasattr(native, "action_masks"):
            assert_same(native.action_masks(), np.array(reference.call("action_masks")))
        actions = native.action_space.sample()
        ours, theirs = native.step(actions), reference.step(actions)
        for our_part, their_part in zip(ours[:4], theirs[:4], strict=True):
            assert_same(our_part, their_part)
        ended = ours[2] | ours[3]
        if mode == "SameStep":
            for index in np.flatnonzero(ended):
                assert_same(ours[4]["final_obs"][index], theirs[4]["final_obs"][index])
        if mode == "Disabled" and ended.any():
            assert_same(
                *(env.reset(options={"reset_mask": ended})[0] for env in (native, reference))
            )


@every_id
@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"][: 3 if HAS_MODES else 1])
@settings(max_examples=2)
@given(seed=st.integers(0, 2**32))
def test_agrees_with_single_envs(id, mode, seed):
    assert_agree(*pair(id, mode), seed, steps=220, mode=mode)


@every_id
def test_a_shorter_time_limit_is_kept(id):
    assert_agree(*pair(id, max_episode_steps=4), seed=1, steps=15)


@every_id
def test_pictures_are_those_of_single_envs(id):
    native, reference = pair(id, render_mode="rgb_array")
    assert_agree(native, reference, seed=2, steps=5)
    assert_same(np.array(native.render()), np.array(reference.render()))


@every_id
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_alike(id, clone):
    env = gymnasium.make_vec(id, 3, max_episode_steps=9)
    env.reset(seed=[4, 9, 2])
    env.step(np.ones(3, int))
    twin = clone(env)
    for _ in range(25):
        actions = env.action_space.sample()
        assert data_equivalence(env.step(actions)[:4], twin.step(actions)[:4])


@every_id
def test_observations_are_the_callers_to_keep_or_change(id):
    def play(change):
        env, some = gymnasium.make_vec(id, 3), {"reset_mask": np.array([True, False, False])}
        calls = [lambda: env.step(np.ones(3, int)), lambda: env.reset(options=some)] * 2
        first = [change(env.reset(seed=0)[0])]
        return first + [change(call()[0]) for call in calls]

    def copy_then_spoil(observations):
        kept = copy.deepcopy(observations)
        for array in observations.values() if isinstance(observations, dict) else [observations]:
            array[:] = 7
        return kept

    np.testing.assert_equal(play(lambda observations: observations), play(copy_then_spoil))


def test_refuses_bad_calls():
    env = gymnasium.make_vec("Platoon-v6", 2, autoreset_mode="Disabled", max_episode_steps=1)
    with pytest.raises(ResetNeeded, match="before step"):
        env.step([0, 0])
    with pytest.raises(UsageError, match="one seed, or 2"):
        env.reset(seed=[1])
    with pytest.raises(UsageError, match=r"seed must be .* not -1"):
        env.reset(seed=[1, -1])
    assert_same(env.reset(seed=np.array(3))[0], env.reset(seed=np.array([3, 4]))[0])
    for actions, message in ([0, -1], "-1 of env 1"), ([0], "2 whole"), ([0.0, 1.0], "float64"):
        with pytest.raises(UsageError, match=message):
            env.step(actions)
    env.step([0, 0])
    with pytest.raises(ResetNeeded, match="reset_mask"):
        env.step([0, 0])
    for count in 0, 10**9:
        with pytest.raises(UsageError, match="num_envs"):
            gymnasium.make_vec("Platoon-v6", count)


@given(seed=st.integers(0, 2**32), population=st.integers(1, 10_000), share=st.floats(0, 1))
def test_sampling_draws_as_numpy_does(seed, population, share):
    ours, numpys = np.random.default_rng(seed), np.random.default_rng(seed)
    picks = np.zeros(int(min(population, 60) * share), np.int64)
    sample_without_replacement(ours, population, picks)
    assert picks.tolist() == numpys.choice(population, len(picks), replace=False).tolist()
    assert ours.random() == numpys.random()
