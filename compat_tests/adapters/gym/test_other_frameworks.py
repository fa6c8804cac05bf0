"""Gymnasium-Robotics, dm_env, dm_control and OpenSpiel, with the real packages."""

import os

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env

from compat_tests.support import framework
from gymport.adapters import to_gym, to_gymnasium
from gymport.adapters.convert import detect_api

os.environ.setdefault("MUJOCO_GL", "disable")


def test_a_robotics_goal_env_through_rllab_and_old_gym():
    framework("gymnasium_robotics")
    from gymport.adapters.rllab import FlattenDictWrapper, GoalEnv

    keys = ["observation", "desired_goal"]
    env = GoalEnv("PointMaze_UMazeDense-v3")
    env.reset()
    seen, reward, _, info = env.step(np.ones(2))
    assert reward == env.compute_reward(seen["achieved_goal"], seen["desired_goal"], info)
    flat = FlattenDictWrapper(env, keys)
    assert flat.reset().shape == flat.observation_space.shape == (6,)

    old = to_gym(gymnasium.make("PointMaze_UMazeDense-v3"))
    old.reset()
    seen, reward, _, info = old.step(np.ones(2))
    assert reward == old.compute_reward(seen["achieved_goal"], seen["desired_goal"], info)


def test_dm_control():
    suite = framework("dm_control.suite")
    assert detect_api(suite.load("cartpole", "balance")) == "dm_control"
    env = to_gymnasium(suite.load("cartpole", "balance"), max_episode_steps=1)
    direct = suite.load("cartpole", "balance", task_kwargs={"random": 3})
    np.testing.assert_equal(env.reset(seed=3)[0], dict(direct.reset().observation))
    assert env.step(np.ones(1))[1:4] == (direct.step(np.ones(1)).reward, False, True)


def test_a_plain_dm_env():
    dm_env, specs = framework("dm_env"), framework("dm_env.specs")

    class Guess(dm_env.Environment):
        def __init__(self):
            self._rng = np.random.RandomState()

        def observation_spec(self):
            return specs.BoundedArray((1,), np.float64, 0, 1)

        def action_spec(self):
            return specs.DiscreteArray(2)

        def reset(self):
            return dm_env.restart(self._rng.rand(1))

        def step(self, action):
            end = dm_env.termination if action < 2 else dm_env.truncation
            return end(1.0, self._rng.rand(1))

    assert detect_api(Guess()) == "dm_env"
    env = to_gymnasium(Guess())
    assert env.reset(seed=1)[0] == np.random.RandomState(1).rand(1)
    assert (env.step(0)[2:4], env.step(2)[2:4]) == ((True, False), (False, True))
    check_env(env)


def test_an_open_spiel_game_keeps_its_parameters():
    game = framework("pyspiel").load_game("kuhn_poker", {"players": 3})
    assert detect_api(game) == "openspiel"
    env = to_gymnasium(game)
    env.reset(seed=0)
    assert env.game_state.num_players() == len(env.agents) == 3


def test_an_open_spiel_game_for_one_is_a_gymnasium_env():
    env = to_gymnasium(framework("pyspiel").load_game("catch"))
    first, info = env.reset(seed=2)
    assert info["action_mask"].tolist() == [1, 1, 1]
    assert np.array_equal(first, env.reset(seed=2)[0])
    results = [env.step(1) for _ in range(9)]
    assert [result[2] for result in results] == [False] * 8 + [True]
    assert results[-1][1] in (-1, 1)
    assert all(result[0] in env.observation_space for result in results)
