import pickle

import gymnasium
import numpy as np
import pytest

from compat_tests.support import framework
from gymport.adapters.gym import make_gymnasium, seeding

ale_py = framework("ale_py")


def test_frames_equal_those_of_ale_pys_own_env(gym):
    ours = gym.make("BreakoutDeterministic-v4")
    theirs = gymnasium.make("ALE/Breakout-v5", repeat_action_probability=0.0)
    ours.reset(), theirs.reset()
    assert ours.get_action_meanings() == theirs.unwrapped.get_action_meanings()
    for step in range(150):
        frame, reward, done, info = ours.step(np.array([[step % 4]]))
        expected = theirs.step(step % 4)
        assert (frame == expected[0]).all()
        assert (reward, done, info["ale.lives"]) == (*expected[1:3], expected[4]["lives"])
    assert info["ale.lives"] == ours.ale.lives() < 5
    assert isinstance(ours.unwrapped, gym.envs.atari.atari_env.AtariEnv)


def test_a_plain_id_draws_its_frame_skip_from_gyms_stream(gym):
    env = gym.make("Pong-ram-v0")
    env.seed(7)
    assert env.reset().shape == (128,)
    frames = [env.step(0)[3]["episode_frame_number"] for _ in range(20)]
    assert frames == list(seeding.classic_random(7).randint(2, 5, 20).cumsum())
    assert env.ale.getFloat("repeat_action_probability") == 0.25


@pytest.mark.parametrize(
    "env_id, skip, limit",
    [("SpaceInvadersDeterministic-v4", 3, 100_000), ("Pong-ramNoFrameskip-v4", 1, 400_000)],
)
def test_an_id_has_its_skip_and_limit_under_gymnasium_too(env_id, skip, limit):
    env = pickle.loads(pickle.dumps(make_gymnasium(env_id)))
    env.reset(seed=0)
    assert (env.step(0)[4]["episode_frame_number"], env.spec.max_episode_steps) == (skip, limit)


def test_a_full_state_repeats_the_sticky_actions(gym):
    env = gym.make("Pong-ramNoFrameskip-v0").unwrapped
    env.reset()
    state = pickle.loads(pickle.dumps(env.clone_full_state()))
    runs = []
    for _ in range(2):
        for _ in range(20):  # The emulator's state leaves out the action that may stick next.
            env.step(0)
        env.restore_full_state(state)
        runs.append([env.step(2 + step % 2)[0] for step in range(100)])
    np.testing.assert_array_equal(*runs)
