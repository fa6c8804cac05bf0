import copy
import json
import pickle
import sys
from unittest import mock

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import TimeLimit

from compat_tests.adapters.gym.helpers import standing_in
from compat_tests.support import framework
from gymport.adapters import to_gym, to_gymnasium
from gymport.adapters.gym import make_by_id
from gymport.adapters.gym.standin import registration
from gymport.adapters.rllab import (
    Box,
    CappedCubicVideoSchedule,
    Discrete,
    FixedIntervalVideoSchedule,
    GymEnv,
    NoVideoSchedule,
    StockGymEnv,
    rollout,
    set_seed,
)
from gymport.adapters.rllab.api import logger
from gymport.adapters.rllab.envs import monitor
from gymport.common.errors import UsageError

from .samples import Steady, Walk


class Halved(gymnasium.RewardWrapper):
    def reward(self, reward):
        return reward / 2


class OldDie:
    """An old gym env whose seed() reseeds the global generator."""

    observation_space = action_space = gymnasium.spaces.Discrete(1000)

    def seed(self, seed=None):
        np.random.seed(seed)

    def reset(self):
        return np.random.randint(1000)

    def step(self, action):
        return self.reset(), 0.0, False, {}


def length(env, limit=250, action=0):
    return len(rollout(env, Steady(action), limit)["rewards"])


def statistics(folder):
    (path,) = folder.glob("*.stats.json")
    return json.loads(path.read_text())


def test_only_the_stock_env_ends_at_the_time_limit():
    for kind, expected in (GymEnv, 250), (StockGymEnv, 200):
        env = kind("MountainCar-v0")
        assert (env.env_id, env.horizon, length(env)) == ("MountainCar-v0", 200, expected)
        assert env.action_space == Discrete(3) and not env.monitoring


@pytest.mark.parametrize("convert", [lambda env: env, to_gym])
def test_the_limit_comes_off_wherever_it_is_and_the_given_env_keeps_it(convert):
    given = Halved(TimeLimit(Halved(TimeLimit(Walk(), 5)), 3))
    env = GymEnv(convert(given))
    assert env.horizon == 3
    assert rollout(env, Steady(0), 9)["rewards"].tolist() == [0.5] * 9
    assert length(StockGymEnv(given)) == 3


def test_an_envs_own_truncation_ends_the_episode():
    path = rollout(GymEnv(TimeLimit(Walk(cut=4), 2)), Steady(0))
    assert path["env_infos"]["TimeLimit.truncated"].tolist() == [False, False, False, True]


def test_steps_are_gymnasiums():
    env, direct = GymEnv("CartPole-v1"), gymnasium.make("CartPole-v1")
    env.env.seed(3)
    np.testing.assert_equal(env.reset(), direct.reset(seed=3)[0])
    np.testing.assert_equal(env.step(1)[:3], direct.step(1)[:3])
    assert to_gymnasium(env).observation_space == direct.observation_space


def test_a_retired_id_keeps_its_rules():
    assert GymEnv("Blackjack-v0").env.unwrapped.sab is False


@pytest.mark.parametrize("env_id", ["Platoon-v6", "GridReach-v0", "CloudArena-v1", "Blackjack-v1"])
def test_any_id_rolls_out(env_id):
    env = GymEnv(env_id)
    path = rollout(env, Steady(0), 5)
    assert path["observations"].shape[1] == env.observation_space.flat_dim


def test_a_subclass_may_build_its_own_env():
    class OwnEnv(GymEnv):
        def __init__(self):
            self.env = to_gym(Walk(end=3))
            self._observation_space, self._action_space = Box(0, 100, (2,)), Discrete(2)

    set_seed(0)
    assert length(OwnEnv()) == 3


def test_mistakes_are_named():
    with pytest.raises(UsageError, match="CartPole-v1"):
        GymEnv("CartPoel-v1")
    with pytest.raises(UsageError, match="video_schedule"):
        GymEnv("CartPole-v1", video_schedule=10)


def test_the_launchers_seed_reaches_each_env_without_a_global_draw():
    def starts():
        first = GymEnv("CartPole-v1")
        set_seed(1)
        envs = [first, pickle.loads(pickle.dumps(first)), first]
        return [tuple(env.reset()) for env in envs]

    assert starts() == starts() and len(set(starts())) == 3
    assert np.random.rand() == np.random.RandomState(1).rand()


def test_a_seed_given_by_hand_wins():
    set_seed(1)
    expected = Walk().reset(seed=8)[0]
    env = GymEnv(Walk())
    env.seed(8)
    assert (env.reset() == expected).all()

    given, twin = Walk(), Walk()
    given.reset(seed=8)
    twin.reset(seed=8)
    env = GymEnv(given)
    copied = copy.deepcopy(env)
    following = twin.reset()[0]
    assert (env.reset() == following).all() and (copied.reset() != following).any()


def test_an_old_env_on_the_global_generator_draws_what_it_drew_in_rllab():
    set_seed(4)
    assert GymEnv(OldDie()).reset() == np.random.RandomState(4).randint(1000)


@pytest.mark.parametrize("force_reset", [False, True])
def test_statistics_count_episodes_that_were_reset_early(tmp_path, force_reset):
    logger.set_snapshot_dir(str(tmp_path))
    env = StockGymEnv(Walk(end=4), record_video=False, force_reset=force_reset)
    assert env.monitoring and [length(env, limit) for limit in (2, 9, 3)] == [2, 4, 3]
    env.terminate()
    recorded = statistics(tmp_path / "gym_log")
    assert recorded["episode_lengths"] == [2, 4, 3] and recorded["episode_rewards"] == [4, 8, 6]


def test_a_copy_removes_no_records(tmp_path):
    env = GymEnv(Walk(end=2), log_dir=tmp_path, record_log=True)
    length(env)
    copy.deepcopy(env).terminate()
    assert statistics(tmp_path)["episode_lengths"] == [2]


def test_video_schedules():
    def episodes(schedule):
        return [count for count in range(2001) if schedule(count)]

    assert episodes(CappedCubicVideoSchedule()) == [n**3 for n in range(11)] + [2000]
    assert episodes(FixedIntervalVideoSchedule(900)) == [0, 900, 1800]
    assert episodes(NoVideoSchedule()) == []


def test_videos_need_no_display(tmp_path, monkeypatch):
    ffmpeg = framework("imageio_ffmpeg")
    monkeypatch.delenv("DISPLAY", raising=False)
    schedule = FixedIntervalVideoSchedule(2)
    env = GymEnv(Walk(end=3), record_video=True, video_schedule=schedule, log_dir=tmp_path)
    for limit in 9, 9, 2:
        length(env, limit)
    env.terminate()
    videos = sorted(tmp_path.iterdir())
    assert [video.name[-10:] for video in videos] == ["000000.mp4", "000002.mp4"]
    assert [len(list(ffmpeg.read_frames(str(video)))[1:]) for video in videos] == [4, 3]


def test_without_the_video_extra_it_says_once_how_to_get_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    monitor.notice.cache_clear()
    for _ in range(2):
        assert length(StockGymEnv(Walk(end=2), log_dir=tmp_path)) == 2
    assert capsys.readouterr().err.count("--extra video") == 1


@pytest.mark.parametrize("monitored", [False, True])
def test_old_code_finds_the_bare_env_where_gym_had_it(tmp_path, monitored):
    set_seed(0)
    env = StockGymEnv("MountainCar-v0", record_video=False, record_log=monitored, log_dir=tmp_path)
    bare = env.env.env.env if monitored else env.env.env
    assert not hasattr(bare, "env")
    bare.seed(3)
    bare.force = 0.5
    np.testing.assert_equal(env.reset(), gymnasium.make("MountainCar-v0").reset(seed=3)[0])
    assert copy.deepcopy(bare).force == env.env.force == 0.5
    assert length(env) == 200
    env.env = bare  # How scripts took the time limit off.
    assert length(env) == 250


@pytest.mark.parametrize("kind", [GymEnv, StockGymEnv])
def test_an_old_envs_observations_are_not_rounded(kind):
    class Third(OldDie):
        env = "its own"
        observation_space = gymnasium.spaces.Box(0, 1, (1,), np.float32)

        def reset(self):
            return np.array([1 / 3])

    spec = registration.EnvSpec("Third-v0", entry_point=Third, max_episode_steps=2)
    with mock.patch.object(make_by_id, "_registered_by_old_code", return_value=spec):
        env = kind("Third-v0")
    seen = rollout(env, Steady(0), 3)["observations"].ravel().tolist()
    assert seen == [1 / 3] * (3 if kind is GymEnv else 2)
    assert (env.env_id, env.horizon) == ("Third-v0", 2)
    assert (env.env if kind is GymEnv else env.env.env).env == "its own"


def test_a_folder_that_cannot_be_made_costs_only_the_records(tmp_path, capsys):
    (tmp_path / "file").touch()
    env = GymEnv(Walk(end=2), record_log=True, log_dir=tmp_path / "file" / "gym_log")
    assert length(env) == 2
    env.terminate()
    assert "no episodes are recorded" in capsys.readouterr().err


@pytest.mark.parametrize("own_seed", [7, None])
def test_the_launchers_seed_replaces_only_an_arbitrary_one(own_seed):
    with standing_in(release="0.7.4") as gym:

        class Goals(gym.Env):
            observation_space = gym.spaces.Box(0.0, 100.0, (1,))
            action_space = gym.spaces.Discrete(2)

            def __init__(self):
                self._seed(own_seed)

            def _seed(self, seed=None):
                self.np_random, _ = gym.utils.seeding.np_random(seed)

            def _reset(self):
                return np.array([self.np_random.randint(100)], float)

            def _step(self, action):
                return np.zeros(1), 0.0, True, {}

        gym.register("TestGoals-v0", entry_point=Goals)
        runs = []
        for seed in 1, 1, 2:
            set_seed(seed)
            env = GymEnv("TestGoals-v0")
            runs.append([env.reset()[0] for _ in range(4)])
    if own_seed:
        assert runs == [[48, 27, 80, 79]] * 3  # As on the real rllab and gym 0.7.4.
    else:
        assert runs[0] == runs[1] != runs[2]


def test_a_stock_id_is_the_task_of_the_programs_gym():
    with standing_in(release="0.7.4") as gym:
        env, bare = GymEnv("CartPole-v0"), gym.make("CartPole-v0")
        env.env.seed(3), bare.seed(3)
        assert env.reset().tolist() == bare.reset().tolist()
