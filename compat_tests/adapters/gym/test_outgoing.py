import copy
import gc
import pickle

import gymnasium
import numpy as np
import pytest

from compat_tests.adapters.gym.helpers import play_new, play_old, table
from compat_tests.adapters.gym.old_envs import Classic, gym
from compat_tests.support import framework
from gymport.adapters import to_gym, to_gymnasium
from gymport.common.errors import UsageError


class Reach(gymnasium.Env):
    metadata = {"render_modes": ["ansi"], "render_fps": 4}
    observation_space = gymnasium.spaces.Discrete(9, start=1)
    action_space = gymnasium.spaces.Discrete(2)
    goal, closed = 3, False

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place = 1
        return self.place, {"options": options}

    def step(self, action):
        self.place += action
        return self.place, 0.0, self.place == self.goal, False, {}

    def compute_reward(self, achieved_goal, desired_goal, info):
        return -abs(achieved_goal - desired_goal)

    def render(self):
        return f"{self.render_mode} {self.place}"

    def close(self):
        self.closed = True


def limited():
    return gymnasium.wrappers.TimeLimit(Reach(), 2)


@pytest.mark.parametrize("api, play", [("0.21", play_old), ("0.26", play_new)])
def test_an_old_loop_gets_gymnasiums_episodes(api, play):
    env = to_gym(gymnasium.make("CartPole-v1"), api)
    assert isinstance(env, gym.Env)
    assert isinstance(env.observation_space, gym.spaces.Box)
    assert isinstance(env.action_space, gym.spaces.Discrete)
    assert (env.spec.id, env.spec.max_episode_steps, env.spec.timestep_limit) == (
        "CartPole-v1",
        500,
        500,
    )
    assert np.array_equal(table(play(env, 5)), table(play_new(gymnasium.make("CartPole-v1"), 5)))


@pytest.mark.parametrize(
    "actions, info, ends",
    [
        ((0, 0), {"TimeLimit.truncated": True}, (False, True)),
        ((1, 1), {"TimeLimit.truncated": False}, (True, True)),
    ],
)
def test_time_limits_are_marked_and_come_back_through_a_wrapper(actions, info, ends):
    env = to_gym(limited())
    assert env.reset() == 1
    assert [env.step(action)[2:] for action in actions] == [(False, {}), (True, info)]
    back = to_gymnasium(gym.Wrapper(env))
    back.reset()
    assert [back.step(action)[2:] for action in actions] == [(False, False, {}), (*ends, {})]
    assert back.observation_space == Reach.observation_space


def test_attributes_and_compute_reward_show_through():
    inner = limited()
    env = to_gym(inner)
    env.unwrapped.goal = 2
    assert (env.goal, inner.unwrapped.goal, env._max_episode_steps) == (2, 2, 2)
    assert env.compute_reward(1, 4, {}) == -3


def test_render_takes_a_mode(capsys):
    env = to_gym(limited())
    env.reset()
    assert env.metadata["render.modes"] == ["ansi"]
    assert env.render(mode="ansi") == "ansi 1"
    assert env.render() is None
    assert capsys.readouterr().out == "ansi 1"
    with pytest.raises(gymnasium.error.UnsupportedMode, match="ansi"):
        env.render("rgb_array")


@pytest.mark.parametrize("api", ["0.21", "0.26"])
def test_a_round_trip_gives_the_env_back_open(api):
    env = limited()
    assert to_gymnasium(to_gym(env, api)) is env
    gc.collect()
    assert not env.unwrapped.closed


def test_a_seed_given_before_the_way_back_still_counts():
    env = to_gym(gymnasium.make("CartPole-v1"))
    env.seed(2)
    assert (to_gymnasium(env).reset()[0] == gymnasium.make("CartPole-v1").reset(seed=2)[0]).all()


def test_the_other_round_trip_changes_nothing():
    env = to_gym(to_gymnasium(Classic()))
    assert np.array_equal(table(play_old(env, 1, 20)), table(play_old(Classic(), 1, 20)))
    assert env.render(mode="ansi").getvalue() == "step 0"


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_it_copies(clone):
    env = to_gym(limited())
    env.reset()
    twin = clone(env)
    assert (twin.step(1)[0], env.place) == (2, 1)
    assert isinstance(twin, gym.Env)


def test_bad_arguments_are_named():
    with pytest.raises(UsageError, match=r"0\.21"):
        to_gym(Reach(), api="0.19")
    with pytest.raises(UsageError, match="seed"):
        to_gym(Reach()).seed(-1)


@pytest.mark.parametrize(
    "api, adapter", [("0.21", "GymV21CompatibilityV0"), ("0.26", "GymV26CompatibilityV0")]
)
def test_shimmy_accepts_the_result(api, adapter):
    framework("gym")
    shimmy = framework("shimmy.openai_gym_compatibility")
    env = getattr(shimmy, adapter)(env=to_gym(gymnasium.make("Pendulum-v1"), api))
    assert np.array_equal(
        table(play_new(env, 5)), table(play_new(gymnasium.make("Pendulum-v1"), 5))
    )


def test_old_wrappers_draw_from_the_envs_stream_with_randint():
    env, twin = to_gym(Reach()), Reach()
    env.seed(1)
    env.reset()
    twin.reset(seed=1)
    drawn = [env.unwrapped.np_random.randint(1, 999) for _ in range(3)]
    assert drawn == [twin.np_random.integers(1, 999) for _ in range(3)]


def test_a_goal_env_is_one_of_gyms():
    env = to_gym(gymnasium.make("gymport.envs:GridReach-v0"))
    goal = env.reset()["desired_goal"]
    assert isinstance(env, getattr(gym, "GoalEnv", gym.Env))
    expected = env.gymnasium_env.unwrapped.compute_reward(goal, goal, {})
    assert pickle.loads(pickle.dumps(env)).compute_reward(goal, goal, {}) == expected
