"""Habits of old training scripts and packages, under the stand-in gym."""

import numpy as np
import pytest

from compat_tests.adapters.gym.helpers import play_old
from compat_tests.adapters.gym.test_standin import Dice, Screen
from compat_tests.support import framework
from gymport.adapters import to_gymnasium
from gymport.adapters.gym import make_gymnasium


def test_cart_poles_bounds_can_be_cut_into_bins(gym):
    assert np.isfinite(gym.make("CartPole-v0").observation_space.high).all()


def test_frozen_lakes_table_has_equal_thirds_and_float_rewards(gym):
    env = gym.make("FrozenLake-v0")
    assert {(row[0], type(row[2])) for row in env.P[14][2]} == {(1 / 3, float)}
    assert env.spec.reward_threshold == 0.78


@pytest.mark.parametrize("env_id", ["FrozenLake-v0", "Taxi-v3", "CliffWalking-v0"])
def test_a_text_env_has_a_state_before_its_first_reset(gym, env_id):
    env = gym.make(env_id).env
    assert env.render(mode="ansi")
    assert env.step(0)[0] in env.observation_space


def test_subclasses_with_their_own_constructor_or_seed(gym):
    class OwnConstructor(gym.envs.classic_control.CartPoleEnv):
        def __init__(self):
            self.gravity = self.masspole = self.length = self.force_mag = self.tau = 0.1
            self.total_mass = self.polemass_length = 1.0
            self.x_threshold = self.theta_threshold_radians = 1.0
            self.action_space = gym.spaces.Discrete(2)

    class OwnSeed(gym.envs.classic_control.CartPoleEnv):
        def seed(self, seed=7):
            return super().seed(seed)

    with OwnConstructor() as env:
        assert play_old(env, 0, 1)[1][1] == 1
    assert (OwnSeed().reset() == OwnSeed().reset()).all()


def test_underscore_methods_without_defaults_or_beside_public_ones(gym):
    class Mixed(gym.Env):
        def reset(self):
            return self._step(0)[0]

        def _step(self, action):
            return action, 0, False, {}

        def _seed(self, seed):
            return [seed]

        def _render(self, mode, close):
            self.drawn = mode, close

    env = Mixed()
    assert (env.reset(), env.step(1)[0], env.seed()) == (0, 1, [None])
    env.render()
    assert env.drawn == ("human", False)
    env.close()
    assert env.drawn == ("human", True)


def test_spaces_that_only_old_gym_accepted(gym):
    env = Dice()
    env.observation_space = gym.spaces.Box(np.array([0, 5, np.nan]), np.array([1, 2, 3]))
    env.action_space = gym.spaces.Discrete(3**81)
    new = to_gymnasium(env)
    np.testing.assert_equal(new.observation_space.low, [0, 5, np.nan])
    assert 3**80 in new.action_space
    assert gym.spaces.Discrete(0).n == 0
    assert gym.spaces.MultiDiscrete([[3, 3], [3, 3]]).shape == (2, 2)


def test_a_variant_is_registered_from_a_built_in_spec(gym):
    spec = gym.spec("FrozenLake8x8-v0")
    assert spec.entry_point == "gym.envs.toy_text:FrozenLakeEnv"
    gym.register("TestLake-v0", entry_point=spec.entry_point, kwargs=spec._kwargs)
    assert gym.make("TestLake-v0").nS == 64
    assert gym.make("TestLake-v0", max_episode_steps=3)._max_episode_steps == 3


def test_a_hyphenated_folder_a_float_limit_and_keywords(gym, tmp_path, monkeypatch):
    source = f"from {Dice.__module__} import Dice\ndef make(**config): return Dice(config)"
    (tmp_path / "gym-dice.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    gym.register("TestFolder-v0", entry_point="gym-dice:make", max_episode_steps=1e3)
    assert gym.make("TestFolder-v0", max_episode_steps=3).sides == {"max_episode_steps": 3}
    assert make_gymnasium("TestFolder-v0").spec.max_episode_steps == 1000


def test_an_env_that_keeps_another_as_a_part(gym):
    class Composed(Dice):
        def __init__(self):
            self.env = gym.make("CartPole-v0")

    gym.register("TestComposed-v0", entry_point=Composed)
    env = make_gymnasium("TestComposed-v0").unwrapped
    env.novel = 1
    old = env.gym_env
    assert (old.spec.id, old.env.spec.id, old.novel) == ("TestComposed-v0", "CartPole-v0", 1)


def test_what_is_gone_names_the_way_forward(gym):
    with pytest.raises(gym.error.Error, match="gym-legacy-toytext"):
        gym.make("NChain-v0")
    with pytest.raises(gym.error.Error, match="--gym-api"):
        gym.make("CartPole-v1", new_step_api=True)
    with pytest.raises(AttributeError, match="scoreboard has closed"):
        gym.upload("results")


def test_a_vector_env_resets_on_the_step_that_ends_an_episode(gym):
    env = gym.vector.SyncVectorEnv([lambda: gym.make("CliffWalking-v0", max_episode_steps=2)] * 2)
    env = gym.wrappers.RecordEpisodeStatistics(env)
    first = env.reset()
    assert (env.step([0, 0])[0] != first).all()
    observations, _, dones, infos = env.step([0, 0])
    assert (observations == first).all() and dones.all()
    assert [info["episode"]["r"] for info in infos] == [-2, -2]


def test_a_video_recorder(gym, tmp_path):
    ffmpeg = framework("imageio_ffmpeg")
    from gym.wrappers.monitoring.video_recorder import VideoRecorder

    recorder = VideoRecorder(Screen(), base_path=tmp_path / "run")
    for _ in range(3):
        recorder.capture_frame()
    recorder.close()
    assert ffmpeg.count_frames_and_secs(recorder.path)[0] == 3
