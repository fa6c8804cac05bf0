"""What differs between the releases that the stand-in answers for, and how one is chosen."""

import importlib
import sys

import gymnasium
import numpy as np
import pytest

from compat_tests.adapters.gym.helpers import play_old, standing_in
from compat_tests.adapters.gym.test_standin import Screen


def stack(env):
    return [type(env).__name__, *stack(env.env)] if env is not env.unwrapped else []


@pytest.mark.parametrize(
    ("api", "under_the_limit"),
    [
        ("0.21", []),
        ("0.23", ["OrderEnforcing"]),
        ("0.25", ["OrderEnforcing", "StepAPICompatibility", "PassiveEnvChecker"]),
        ("0.26", ["OrderEnforcing", "PassiveEnvChecker"]),
    ],
)
def test_make_adds_that_releases_wrappers(api, under_the_limit):
    with standing_in(api) as gym:
        assert stack(gym.make("CartPole-v1")) == ["TimeLimit", *under_the_limit]
        assert gym.__version__.startswith(api)


@pytest.mark.parametrize("api", ["0.22", "0.23", "0.24", "0.25"])
def test_the_middle_releases_have_the_new_streams_and_four_results(api):
    with standing_in(api) as gym:
        env = gym.make("CartPole-v1")
        assert np.array_equal(env.reset(seed=3), gymnasium.make("CartPole-v1").reset(seed=3)[0])
        assert len(env.step(0)) == 4 and env.reset(return_info=True)[1] == {}


def test_gym_025_gives_five_results_and_lists_of_frames_when_asked():
    with standing_in("0.25") as gym:
        env = gym.make("FrozenLake-v1", new_step_api=True, render_mode="ansi")
        env.reset()
        assert len(env.step(0)) == 5 and len(env.render()) == 2
        assert len(gym.wrappers.RecordEpisodeStatistics(env).step(0)) == 4


def test_the_keywords_of_make(gym26):
    assert gym26.make("CartPole", apply_api_compatibility=False).spec.id == "CartPole-v1"
    env = gym26.make("CliffWalking-v0", autoreset=True, max_episode_steps=1)
    env.reset()
    observation, *_, info = env.step(0)
    assert (observation, info["final_observation"]) == (36, 24)
    lake = gym26.make("FrozenLake-v1", render_mode="ansi_list")
    lake.reset(seed=0)
    lake.step(0)
    assert [len(lake.render()), len(lake.render())] == [2, 0]
    gym26.register("TestScreen-v0", Screen, apply_api_compatibility=True)
    old = gym26.make("TestScreen-v0", render_mode="rgb_array")
    assert (old.reset()[1], old.step(0)[2:4], old.render().ndim) == ({}, (True, False), 3)


def test_namespaces_and_missing_versions(gym):
    with gym.envs.registration.namespace("Test"):
        gym.register("Screen-v2", entry_point=Screen)
    assert gym.spec("Test/Screen").id == "Test/Screen-v2"
    with pytest.raises(gym.error.DeprecatedEnv, match="Test/Screen-v2"):
        gym.make("Test/Screen-v1")


@pytest.mark.parametrize("api", ["0.21", "0.23", "0.26"])
def test_the_checker(api):
    with standing_in(api) as gym:
        check_env = gym.utils.env_checker.check_env
        env = gym.make("CartPole-v1").unwrapped
        check_env(env)
        env.observation_space = gym.spaces.Box(5, 6, (4,))
        with pytest.raises(AssertionError, match="not in Box"):
            check_env(env)


def test_a_box_of_scalar_arrays_has_no_axes(gym):
    assert gym.spaces.Box(np.array(0.0), np.array(1.0)).shape == ()


def test_pixel_observations(gym):
    env = gym.wrappers.pixel_observation.PixelObservationWrapper(Screen(), pixels_only=False)
    assert list(env.reset()) == ["state", "pixels"] and env.reset() in env.observation_space


def test_a_monitors_results_are_read_back(gym, tmp_path):
    inner = gym.make("CartPole-v0")
    inner.seed(0)
    with gym.wrappers.Monitor(inner, tmp_path, video_callable=False) as env:
        for _ in range(2):
            env.reset()
            while not env.step(1)[2]:
                pass
        env.reset()
        env.step(1)
        env.stats_recorder.done = True  # As rllab ends an episode early.
        env.reset()
    results = gym.wrappers.monitor.load_results(tmp_path)
    assert results["episode_rewards"] == [10.0, 9.0] and results["episode_types"] == ["t", "t"]
    assert env.stats_recorder.episode_lengths == [10, 9]
    next(tmp_path.glob("*.stats.json")).write_text("{")
    with pytest.raises(gym.error.Error, match="json is damaged"):
        gym.monitoring.load_results(tmp_path)


def test_the_attached_monitor_of_the_first_releases(gym, tmp_path):
    env = gym.make("MountainCar-v0", max_episode_steps=3)
    env.monitor.start(tmp_path, video_callable=False)
    play_old(env, 0, 7)
    env.monitor.close()
    play_old(env, 0, 7)
    assert gym.monitoring.load_results(tmp_path)["episode_lengths"] == [3, 3]


def test_an_error_from_expecting_gym_026_names_the_flag(gym, capsys):
    with pytest.raises(ValueError, match="unpack") as caught:
        _observation, _info = gym.make("CartPole-v1").reset()
    sys.excepthook(caught.type, caught.value, caught.tb)
    assert "--gym-api 0.26" in capsys.readouterr().err


def test_a_package_may_describe_its_envs_to_the_scoreboard_but_not_upload(gym):
    from gym.scoreboard.registration import add_task

    assert add_task(id="TestScreen-v0", summary="A screen") is None
    with pytest.raises(ImportError, match="scoreboard has closed"):
        importlib.import_module("gym.scoreboard.api")
