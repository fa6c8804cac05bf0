"""What holds for every core env."""

import copy
import pickle
import random

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from hypothesis import given, settings
from hypothesis import strategies as st

from gymport.common.errors import UsageError
from gymport.envs.registry import LISTINGS, core_ids

every_id = pytest.mark.parametrize("id", core_ids())


def play(env, actions):
    steps = []
    for action in actions:
        steps.append(env.step(action)[:4])
        if any(steps[-1][2:]):
            steps.append(env.reset()[0])
    return steps


def random_actions(env, count, seed=0):
    return np.random.default_rng(seed).integers(env.action_space.n, size=count)


@every_id
def test_passes_gymnasiums_checker(id):
    check_env(gymnasium.make(id).unwrapped, skip_render_check=True)


@every_id
@settings(max_examples=5)
@given(seed=st.integers(0, 2**32))
def test_observations_stay_in_their_space(id, seed):
    env = gymnasium.make(id)
    assert env.reset(seed=seed)[0] in env.observation_space
    for step in play(env, random_actions(env, 220, seed)):
        assert (step[0] if isinstance(step, tuple) else step) in env.observation_space


@every_id
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_in_mid_episode_goes_on_alike(id, clone):
    env = gymnasium.make(id, render_mode="rgb_array")
    env.reset(seed=3)
    play(env, random_actions(env, 4))
    twin, actions = clone(env), random_actions(env, 120, seed=1)
    assert data_equivalence(play(twin, actions), play(env, actions))
    assert np.array_equal(twin.render(), env.render())


@every_id
def test_leaves_the_global_generators_alone(id):
    before = random.getstate(), pickle.dumps(np.random.get_state())
    env = gymnasium.make(id)
    env.reset()
    play(env, random_actions(env, 220))
    assert (random.getstate(), pickle.dumps(np.random.get_state())) == before


@every_id
def test_refuses_bad_calls(id):
    env = gymnasium.make(id).unwrapped
    with pytest.raises(ResetNeeded, match="reset"):
        env.step(0)
    env.reset(seed=0)
    for action in (-1, env.action_space.n, 0.5, None, [0, 0]):
        with pytest.raises(UsageError, match="outside Discrete"):
            env.step(action)
    with pytest.raises((UsageError, TypeError), match="no_such_setting"):
        gymnasium.make(id, no_such_setting=1)


@every_id
def test_every_render_mode(id):
    pictured, written = (gymnasium.make(id, render_mode=mode) for mode in ("rgb_array", "ansi"))
    pictured.reset(seed=0)
    written.reset(seed=0)
    first_frame, first_text = pictured.render(), written.render()
    for env in pictured, written:
        play(env, random_actions(env, 7))
    assert first_frame.dtype == np.uint8
    assert pictured.render().shape == first_frame.shape == (*first_frame.shape[:2], 3)
    assert not np.array_equal(pictured.render(), first_frame)
    assert written.render() != first_text


@pytest.mark.parametrize("id", [id for id, listing in LISTINGS.items() if listing.alias_of])
def test_a_second_name_is_the_same_env(id):
    alias, env = gymnasium.make(id), gymnasium.make(LISTINGS[id].alias_of)
    assert data_equivalence(alias.reset(seed=5)[0], env.reset(seed=5)[0])
    assert data_equivalence(*(play(one, random_actions(env, 120)) for one in (alias, env)))


@every_id
def test_sync_and_async_vector_envs_agree(id):
    makers = [lambda: gymnasium.make(f"gymport.envs:{id}")] * 2
    runs = []
    for vector in gymnasium.vector.SyncVectorEnv(makers), gymnasium.vector.AsyncVectorEnv(makers):
        vector.action_space.seed(0)
        run = [vector.reset(seed=0)[0]]
        runs.append(run + [vector.step(vector.action_space.sample())[:4] for _ in range(210)])
        vector.close()
    assert data_equivalence(*runs)
