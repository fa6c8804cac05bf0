"""to_gymnasium on envs of every era, whichever gym is installed."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from compat_tests.adapters.gym.helpers import play_new, play_old, table
from compat_tests.adapters.gym.old_envs import ERAS, Classic, ReturnsInfo, Underscored, gym
from gymport.adapters import to_gymnasium
from gymport.adapters.convert import detect_api
from gymport.common.errors import UsageError

every_era = pytest.mark.parametrize("era", ERAS.values())


@pytest.mark.parametrize("api", ERAS)
def test_probing_names_the_era_and_uses_nothing_up(api):
    old = ERAS[api]()
    assert detect_api(old) == api
    to_gymnasium(old, render_mode="ansi")
    assert (old.steps, old.resets, old.frames) == (0, 0, 0)
    assert old.random.uniform() == np.random.RandomState(0).uniform()


@every_era
def test_every_era_gives_the_same_seeded_episodes(era):
    env = to_gymnasium(era())
    dtype = env.observation_space.dtype
    assert np.array_equal(table(play_new(env, 3, 20)), table(play_old(Classic(), 3, 20), dtype))
    check_env(env)


@every_era
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_continues_alike_and_apart(era, clone):
    env = to_gymnasium(era())
    env.reset(seed=1)
    env.step(1)
    twin = clone(env)
    ahead = twin.step(1)
    assert (env.steps, twin.steps) == (1, 2)
    assert env.step(1) == ahead


@pytest.mark.parametrize(
    "vector", [gymnasium.vector.SyncVectorEnv, gymnasium.vector.AsyncVectorEnv]
)
def test_it_vectorises(vector):
    envs = vector([lambda: to_gymnasium(Underscored())] * 2)
    observations, _ = envs.reset(seed=[4, 5])
    rewards = envs.step(np.array([0, 1]))[1]
    envs.close()
    assert observations[1] == to_gymnasium(Underscored()).reset(seed=5)[0]
    assert rewards.tolist() == [1, 1]


@every_era
def test_it_renders_when_asked_and_only_then(era):
    env = to_gymnasium(era(), render_mode="ansi")
    env.reset()
    env.step(0)
    assert env.frames == 0
    assert env.render() == "step 1"
    assert env.metadata == {"render_modes": ["ansi", "human"], "render_fps": 7}


def test_human_mode_draws_at_every_step():
    env = to_gymnasium(Classic(), render_mode="human")
    env.reset()
    env.step(0)
    assert env.frames == 2


def test_an_early_envs_own_render_mode_attribute_is_left_alone():
    old = Classic()
    old.render_mode = "human"
    assert to_gymnasium(old).render_mode is None
    assert to_gymnasium(old, render_mode="ansi").render() == "step 0"


def test_an_unknown_render_mode_is_refused():
    with pytest.raises(UsageError, match="ansi, human"):
        to_gymnasium(Classic(), render_mode="rgb_array")


def test_attributes_are_read_and_written_through_wrappers():
    old = Classic()
    env = to_gymnasium(gym.Wrapper(old), max_episode_steps=9)
    env.unwrapped.length = 1
    env.unwrapped.novel = "kept"
    assert (old.length, old.novel, env.unwrapped.length) == (1, "kept", 1)
    env.reset()
    assert env.step(0)[2] is True
    assert not hasattr(env.unwrapped, "absent")


def test_reset_info_and_options_are_kept_or_refused():
    assert to_gymnasium(ReturnsInfo()).reset(options={"a": 1})[1] == {"options": {"a": 1}}
    with pytest.raises(UsageError, match="takes no options"):
        to_gymnasium(Classic()).reset(options={"a": 1})


def test_a_wrapper_older_than_return_info_is_not_handed_a_pair():
    class Doubled(gym.Wrapper):
        def reset(self, **kwargs):
            return 2 * self.env.reset(**kwargs)

    plain = to_gymnasium(ReturnsInfo()).reset(seed=1)[0]
    assert to_gymnasium(Doubled(ReturnsInfo())).reset(seed=1)[0] == 2 * plain


@pytest.mark.parametrize(
    "info, ends",
    [
        ({"TimeLimit.truncated": True}, (False, True)),
        ({"TimeLimit.truncated": False}, (True, False)),
        (None, (True, False)),
    ],
)
def test_an_envs_own_time_limit_mark(info, ends):
    class Marks(Classic):
        def step(self, action):
            return self.place, 0, np.True_, info

    env = to_gymnasium(Marks())
    env.reset()
    assert env.step(0)[2:] == (*ends, {})


def test_max_episode_steps_truncates():
    env = to_gymnasium(Classic(), max_episode_steps=2)
    env.reset()
    assert [env.step(0)[2:4] for _ in range(2)] == [(False, False), (False, True)]


def fixed(space, observation):
    class Fixed(Classic):
        def reset(self):
            return observation

        def step(self, action):
            return observation, 0, False, {}

    old = Fixed()
    old.observation_space = space
    return to_gymnasium(old)


spaces = gymnasium.spaces


@pytest.mark.parametrize(
    "space, given",
    [
        (spaces.Box(0, 9, (2,)), np.array([1.5, 2.5])),
        (spaces.Box(0, 9, (2,)), [1, 2]),
        (spaces.Box(0, 9, (2,)), (1.5, 2)),
        (spaces.Box(0, 9, (1,)), 3),
        (spaces.Box(0, 9, (2,)), np.ones((2, 1), np.float32)),
        (spaces.Box(0, 9, (2,), np.uint8), np.array([1.0, 2.0])),
        (spaces.Discrete(4), np.array([3.0])),
        (spaces.MultiBinary(2), [True, False]),
        (spaces.Tuple([spaces.Discrete(4), spaces.Discrete(2)]), [3, np.True_]),
    ],
)
def test_observations_are_cast_into_their_space(space, given):
    env = fixed(space, given)
    for seen in env.reset()[0], env.step(0)[0]:
        assert seen in space
        assert np.array_equal(np.ravel(seen), np.ravel(given))


@pytest.mark.parametrize("given", [np.array([0.5, 1]), np.array([300, 1]), np.ones(3)])
def test_a_cast_that_would_change_a_number_is_not_made(given):
    env = fixed(spaces.Box(0, 9, (2,), np.uint8), given)
    with pytest.warns(UserWarning, match="does not fit"):
        assert env.reset()[0] is given


def test_a_dtype_that_changes_within_an_episode_is_still_cast():
    dtypes = iter([np.float32, np.float32, np.float64])

    class Drifts(Classic):
        def step(self, action):
            return np.ones(1, next(dtypes)), 0, False, {}

    old = Drifts()
    old.observation_space = spaces.Box(-9, 9, (1,))
    env = to_gymnasium(old)
    env.reset()
    assert [env.step(0)[0].dtype for _ in range(3)] == [np.float32] * 3


def test_an_observation_that_looks_like_a_pair_with_info_stays_whole():
    space = spaces.Tuple([spaces.Discrete(2), spaces.Dict(a=spaces.Discrete(2))])
    assert fixed(space, (1, {"a": 0})).reset() == ((1, {"a": 0}), {})


@pytest.mark.skipif(not hasattr(gym.Env, "seed"), reason="gym 0.26's wrappers need five results")
def test_underscore_wrappers():
    class Halved(gym.RewardWrapper):
        def _reward(self, reward):
            return reward / 2

    env = to_gymnasium(Halved(Underscored()))
    env.reset(seed=0)
    assert env.step(0)[1] == 0.5


@pytest.mark.skipif(not hasattr(gym.Env, "seed"), reason="gym 0.26's wrappers need five results")
def test_a_wrapper_with_one_public_method_and_one_underscored():
    class Mixed(gym.Wrapper):
        def reset(self):
            return self.env.reset()

        def _step(self, action):
            return self.env.step(action)[0], 7, False, {}

    env = to_gymnasium(Mixed(Classic()))
    env.reset()
    assert env.step(0)[1] == 7


@pytest.mark.parametrize("done", [[False, False], {"__all__": False}, np.zeros(2, bool)])
def test_a_flag_for_each_agent_is_not_taken_for_an_end(done):
    class Team(Classic):
        def step(self, action):
            return self.place, 0, done, {}

    env = to_gymnasium(Team())
    env.reset()
    with pytest.raises(UsageError, match=r"several agents.*to_pettingzoo"):
        env.step(0)


def test_a_list_of_spaces_and_prices_named_close():
    old = Classic()
    old.action_space, old.close = [gym.spaces.Discrete(2), gym.spaces.Discrete(3)], [9.5]
    with to_gymnasium(old) as env:
        assert env.action_space == spaces.Tuple([spaces.Discrete(2), spaces.Discrete(3)])


def test_an_info_that_is_none_only_now_and_then():
    infos = iter([{}, None])

    class Terse(Classic):
        def step(self, action):
            return 0, 0, False, next(infos)

    old = Terse()
    old.observation_space = gym.spaces.Discrete(2)
    env = to_gymnasium(old)
    assert [env.step(0)[-1] for _ in range(2)] == [{}, {}]
