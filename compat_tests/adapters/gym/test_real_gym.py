"""The installed gym's own envs, wrappers and registry."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from compat_tests.adapters.gym.helpers import play_new, play_old, real_gym, table
from compat_tests.adapters.gym.old_envs import Classic, FiveResults, Underscored
from gymport.adapters import to_gym, to_gymnasium
from gymport.adapters.gym import make_gymnasium, register_in_gym, without_time_limit

gym, minor = real_gym()

LAKE = "FrozenLake-v1" if minor >= 19 else "FrozenLake-v0"
OWN_ENVS = [
    "CartPole-v0",
    LAKE,
    *(f"{name}-v{int(minor >= 21)}" for name in ("Pendulum", "Blackjack")),
]
play_directly = play_new if minor >= 26 else play_old


@pytest.mark.parametrize("env_id", OWN_ENVS)
def test_own_envs_keep_their_trajectory_and_pass_check_env(env_id):
    env = to_gymnasium(gym.make(env_id))
    dtype = env.observation_space.dtype or np.int64
    assert np.array_equal(table(play_new(env, 7)), table(play_directly(gym.make(env_id), 7), dtype))
    assert env.spec.id == env_id
    check_env(env)


@pytest.mark.parametrize("env_id", OWN_ENVS)
def test_own_envs_pickle_and_copy(env_id):
    env = to_gymnasium(gym.make(env_id))
    env.reset(seed=1)
    twins = [pickle.loads(pickle.dumps(env)), copy.deepcopy(env)]
    expected = table(play_new(env, None, 9))
    assert all(np.array_equal(table(play_new(twin, None, 9)), expected) for twin in twins)


def test_ansi_is_a_string():
    env = to_gymnasium(gym.make(LAKE), render_mode="ansi")
    env.reset()
    assert "FHFH" in env.render()


def registered(name, env_class, **kwargs):
    env_id = f"Test{name}{env_class.__name__}-v0"
    entry_point = f"{env_class.__module__}:{env_class.__name__}"
    gym.envs.register(env_id, entry_point=entry_point, max_episode_steps=3, kwargs=kwargs)
    return env_id


@pytest.mark.parametrize("env_class", [Underscored, Classic])
@pytest.mark.parametrize(
    "length, ends", [(9, (False, True)), (3, (True, True)), (2, (True, False))]
)
def test_the_time_limit_is_told_from_the_end_of_the_task(env_class, length, ends):
    env_id = registered(f"Limit{length}", env_class, length=length)
    for env in to_gymnasium(gym.make(env_id)), make_gymnasium(env_id):
        for _ in range(2):
            env.reset(seed=0)
            results = [env.step(0)[2:] for _ in range(min(length, 3))]
            assert results[-2:] == [(False, False, {}), (*ends, {})]
        assert env.spec.max_episode_steps == 3
        copy.deepcopy(env)


def test_a_time_limit_under_another_wrapper_truncates():
    env_id = registered("Buried", FiveResults if minor >= 26 else Classic)
    env = to_gymnasium(gym.Wrapper(gym.make(env_id)))
    env.reset(seed=0)
    assert [env.step(0)[2:4] for _ in range(3)][-1] == (False, True)


def test_an_episode_in_progress_goes_on():
    old = gym.make("MountainCar-v0")
    old.reset()
    old.step(0)
    env = to_gymnasium(old)
    assert [env.step(0)[3] for _ in range(199)][-2:] == [False, True]


def test_stepping_before_reset_is_still_refused():
    real_gym(first=12)
    with pytest.raises(gymnasium.error.ResetNeeded):
        to_gymnasium(gym.make("CartPole-v0")).step(0)


def test_the_limit_comes_off():
    old = gym.make("CartPole-v0")
    assert without_time_limit(old) == (old.unwrapped, 200)


def test_new_step_api():
    real_gym(25, 25)
    env = to_gymnasium(gym.make("Pendulum-v1", new_step_api=True))
    assert np.array_equal(table(play_new(env, 1)), table(play_old(gym.make("Pendulum-v1"), 1)))


def test_old_multi_discrete_pairs():
    real_gym(last=9)
    old = Classic()
    old.action_space = gym.spaces.MultiDiscrete([[1, 3], [0, 4]])
    space = to_gymnasium(old).action_space
    assert (space.start.tolist(), space.nvec.tolist()) == ([1, 0], [3, 5])


def test_pairs_that_this_gym_misreads_are_refused():
    real_gym(first=10)
    old = Underscored()
    old.action_space = gym.spaces.MultiDiscrete([[1, 3], [2, 4]])
    with pytest.raises(ValueError, match="--stand-in-gym"):
        to_gymnasium(old)


def test_gyms_own_checker_accepts_to_gym():
    real_gym(first=21)
    from gym.utils.env_checker import check_env as gyms_check

    env = to_gym(gymnasium.make("CartPole-v1"), "0.26" if minor >= 26 else "0.21")
    env.reset()  # Up to 0.23 the checker begins with a step.
    gyms_check(env, skip_render_check=True)
    assert env.unwrapped is env


def test_our_ids_can_be_registered():
    assert "Platoon-v6" in register_in_gym()
    assert register_in_gym() == []
    env = gym.make("Platoon-v6")
    assert isinstance(env.unwrapped, gym.Env)
    expected = table(play_new(gymnasium.make("Platoon-v6"), 2, 30))
    assert np.array_equal(table(play_directly(env, 2, 30)), expected)


def test_an_env_that_truncates_on_the_step_of_gyms_limit_is_not_said_to_have_finished():
    real_gym(last=25)
    register_in_gym("GridCollect-v0")
    env = gym.make("GridCollect-v0")
    env.reset()
    *_, done, info = [env.step(0) for _ in range(env.spec.max_episode_steps)][-1]
    assert done and info["TimeLimit.truncated"] is True


def test_a_registered_id_keeps_its_limit():
    register_in_gym("GridReach-v0")
    assert without_time_limit(gym.make("GridReach-v0"))[1] == 50
