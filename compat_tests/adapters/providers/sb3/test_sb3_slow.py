"""Stable-Baselines3 2 on the stand-in's envs, used as scripts for version 1 used it."""

import copy
import inspect
import json
import runpy

import gymnasium
import numpy as np
import pytest

from compat_tests.adapters.gym.helpers import (
    close_to,
    play_new,
    play_old,
    sides,
    standing_in,
    table,
)
from compat_tests.support import DATA, framework, run_gymport

sb3 = framework("stable_baselines3")
common = sb3.common
for name in "atari_wrappers", "env_checker", "env_util", "evaluation", "monitor", "vec_env":
    framework(f"stable_baselines3.common.{name}")
RECORDER = runpy.run_path(str(DATA / "gym" / "sb3_probes.py"))
RECORDED = json.loads((DATA / "gym" / "sb3.json").read_text())


def doubling(gym):
    class Doubled(gym.Wrapper):
        def step(self, action):
            observation, reward, done, info = self.env.step(action)
            return observation, 2 * reward, done, info

    return Doubled


def test_ppo_trains_saves_and_is_evaluated(gym, tmp_path):
    model = sb3.PPO("MlpPolicy", gym.make("CartPole-v1"), n_steps=64, n_epochs=1, seed=0).learn(64)
    assert model.ep_info_buffer
    model.save(tmp_path / "model")
    model = sb3.PPO.load(tmp_path / "model", gym.make("CartPole-v1"))
    returns, lengths = common.evaluation.evaluate_policy(
        model, common.monitor.Monitor(gym.make("CartPole-v1")), 2, return_episode_rewards=True
    )
    assert returns == lengths


def test_the_random_steps_of_dqn_are_those_of_sb3_18_on_gym_021(gym):
    model = sb3.DQN("MlpPolicy", gym.make("CartPole-v1"), buffer_size=100, seed=2).learn(90)
    assert [episode["r"] for episode in model.ep_info_buffer] == [12, 14, 21, 19, 24]


def test_the_evaluation_options_of_sb3_1(gym, tmp_path):
    model = sb3.A2C("MlpPolicy", "FrozenLake-v0", create_eval_env=True)
    model.learn(20, eval_freq=10, n_eval_episodes=2, eval_log_path=str(tmp_path))
    assert np.load(tmp_path / "evaluations.npz")["results"].shape == (2, 2)


def test_hindsight_replay_with_the_options_of_sb3_1(gym):
    options = {"online_sampling": True, "max_episode_length": 50}
    model = sb3.DQN(
        "MultiInputPolicy",
        gym.make("GridReach-v0", max_episode_steps=5),
        replay_buffer_class=sb3.HerReplayBuffer,
        replay_buffer_kwargs=options,
        buffer_size=100,
        learning_starts=10,
    )
    assert model.learn(20).replay_buffer.sample(4).rewards.shape == (4, 1)


def test_a_wrappers_own_seed_method_is_called(gym):
    class Seeded(gym.Wrapper):
        def seed(self, seed=None):
            self.given = seed

    venv = common.vec_env.DummyVecEnv([lambda: Seeded(gym.make("CartPole-v1"))])
    venv.seed(4)
    venv.reset()
    assert venv.get_attr("given") == [4]


@pytest.mark.parametrize("api", ["0.21", "0.23", "0.25"])
def test_a_monitor_around_an_old_env_is_an_old_env(api):
    with standing_in(api) as gym:
        monitor = common.monitor.Monitor(gym.make("Pendulum-v0"))
        rows = play_old(monitor, 3, 200)
        assert np.array_equal(table(rows), table(play_old(gym.make("Pendulum-v0"), 3, 200)))
        assert monitor.get_episode_lengths() == [200]
        assert isinstance(monitor, gym.Wrapper) and monitor.spec.id == "Pendulum-v0"
        assert monitor.unwrapped.max_speed == monitor.max_speed == 8
        assert np.array_equal(copy.deepcopy(monitor).reset(), monitor.reset())


def test_a_monitor_keeps_the_five_results_of_gym_026(gym26):
    rows = play_new(common.monitor.Monitor(gym26.make("CartPole-v1")), 3, 40)
    assert np.array_equal(table(rows), table(play_new(gym26.make("CartPole-v1"), 3, 40)))


def test_a_subclass_of_monitor_gets_four_results(gym):
    class Noting(common.monitor.Monitor):
        def step(self, action):
            observation, reward, done, info = super().step(action)
            return observation, reward, done, {**info, "noted": True}

    env = Noting(gym.make("CartPole-v0", max_episode_steps=1))
    env.reset()
    assert env.step(0)[3].keys() == {"noted", "episode", "TimeLimit.truncated"}


def test_a_monitor_under_old_wrappers_is_found(gym):
    env = doubling(gym)(common.monitor.Monitor(gym.make("CartPole-v0")))
    model = sb3.A2C("MlpPolicy", env, n_steps=60, seed=0).learn(60)
    assert all(episode["r"] == episode["l"] for episode in model.ep_info_buffer)
    assert model.ep_info_buffer


def test_a_vector_env_keeps_seeds_spaces_limits_and_attributes(gym):
    def make():
        env = gym.make("MountainCar-v0", max_episode_steps=2)
        env.seed(5)
        env.action_space.seed(5)
        return env

    venv, twin = common.vec_env.DummyVecEnv([make]), make()
    assert np.array_equal(venv.reset()[0], twin.reset())
    assert [venv.action_space.sample() for _ in range(9)] == [
        twin.action_space.sample() for _ in range(9)
    ]
    venv.step([0])
    assert venv.step([0])[3][0]["TimeLimit.truncated"]
    assert (venv.get_attr("goal_position"), venv.env_method("seed", 7)) == ([0.5], [[7]])
    stacked = common.vec_env.VecFrameStack(venv, 2)
    assert isinstance(stacked.observation_space, gym.spaces.Box)
    assert not isinstance(stacked.observation_space, gym.spaces.Discrete)
    framework("pygame")
    assert venv.render(mode="rgb_array").shape == (400, 600, 3)


def test_make_vec_env_takes_a_retired_id_and_an_old_wrapper(gym):
    venv = common.env_util.make_vec_env("FrozenLake-v0", 2, seed=1, wrapper_class=doubling(gym))
    assert venv.reset().tolist() == [0, 0]
    assert len(venv.step([0, 0])) == 4
    assert venv.env_is_wrapped(common.monitor.Monitor) == [True, True]


def test_the_checker_passes_a_sound_env_and_finds_a_fault(gym):
    env = gym.make("CartPole-v1")
    common.env_checker.check_env(env)
    env.observation_space = gym.spaces.Box(5, 6, (4,))
    with pytest.raises(AssertionError, match="bounds"):
        common.env_checker.check_env(env)


def test_the_atari_wrappers_give_the_frames_of_sb3_1_on_atari_py():
    framework("ale_py")
    framework("cv2")
    with standing_in(release="0.19.0") as gym:
        assert RECORDER["atari_frames"](gym) == RECORDED["atari frames"]


@pytest.mark.parametrize("name", RECORDER["PROBES"])
def test_each_release_trains_as_it_did(name):
    for release, result in sides(RECORDED, name):
        with standing_in(stable_baselines3=release, gymnasium="0.29.1", torch="2.13.0") as gym:
            found = RECORDER["PROBES"][name](gym if release < "2" else gymnasium)
            assert found == close_to(result, 1e-4), release


def test_gymnasium_envs_and_restored_imports_are_left_alone():
    original = common.monitor.Monitor.__init__
    with standing_in():
        assert type(common.monitor.Monitor(gymnasium.make("CartPole-v1"))) is common.monitor.Monitor
        venv = common.env_util.make_vec_env("CartPole-v1")
        assert type(venv.envs[0].unwrapped).__module__.startswith("gymnasium.")
    assert common.monitor.Monitor.__init__ is original


SCRIPT = """
import gym
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv

if __name__ == "__main__":
    venv = make_vec_env("CartPole-v1", seed=3, vec_env_cls=SubprocVecEnv)
    single = gym.make("CartPole-v1")
    single.seed(3)
    print((venv.reset()[0] == single.reset()).all(), isinstance(venv.action_space, gym.Space))
    venv.close()
"""


def test_a_script_for_gym_gets_gyms_episodes_in_its_workers(tmp_path):
    (tmp_path / "train.py").write_text(SCRIPT)
    run = run_gymport("run", "--stand-in-gym", tmp_path / "train.py")
    assert run.stdout == "True True\n", run.stderr


@pytest.mark.parametrize(
    "owner, name, first",
    [
        (sb3.PPO, "_wrap_env", ["env", "verbose"]),
        (sb3.PPO, "_init_callback", ["self", "callback"]),
        (sb3.PPO, "_update_info_buffer", ["self", "infos"]),
        (common.base_class, "_patch_env", ["env"]),
        (common.env_util, "_patch_env", ["env"]),
        (common.vec_env.dummy_vec_env, "_patch_env", ["env"]),
        (common.vec_env.subproc_vec_env, "_patch_env", ["env"]),
    ],
)
def test_the_private_names_that_the_patches_count_on(owner, name, first):
    assert list(inspect.signature(getattr(owner, name)).parameters)[: len(first)] == first


SEEDED = """
import gym
from gymport.adapters.providers.sb3.envs import ForSb3

env, twin = gym.make("CartPole-v1"), gym.make("CartPole-v1")
env.seed(1), twin.seed(1)
assert (ForSb3(env).reset(seed=None)[0] == twin.reset()).all()
"""


def test_a_runs_seed_does_not_seed_an_old_env_again_through_sb3s_view_of_it(tmp_path):
    (tmp_path / "train.py").write_text(SEEDED)
    run = run_gymport("run", "--stand-in-gym", "--seed", "1", "train.py", cwd=tmp_path)
    assert run.returncode == 0, run.stderr
