import copy
import itertools
import pickle
import random
import threading

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import TimeLimit

from gymport.adapters import to_gymnasium, to_rllab
from gymport.adapters.rllab import Box, Dict, Discrete, GymEnv, Product, ProxyEnv, Step, normalize
from gymport.common.errors import UsageError
from gymport.common.streams import PrivateStreams

from .samples import Counter, Drifter, Walk

PUSH = np.array([0.5, -0.5])

pytestmark = pytest.mark.filterwarnings("ignore:.*WARN")


class Structured(Counter):
    observation_space = Product(
        Discrete(9), Dict({"where": Box(np.zeros(2, int), np.ones(2, int))})
    )

    def reset(self):
        return [np.random.randint(9), {"where": [0.25, 1]}]

    def step(self, action):
        return Step(self.reset(), np.array([1]), False)


class Painter(Counter):
    def render(self, mode="human"):
        return np.zeros((4, 4, 3), np.uint8)


class HoldsAHandle(Drifter):
    def reset(self):
        self.handle = threading.Lock()
        return super().reset()


class Echo(gymnasium.Env):
    observation_space = action_space = spaces.Dict(
        shifted=spaces.Discrete(3, start=-1),
        several=spaces.Tuple([spaces.MultiDiscrete([[2, 3]]), spaces.MultiBinary(2)]),
    )

    def reset(self, *, seed=None, options=None):
        return self.observation_space.sample(), {}

    def step(self, action):
        return action, 0.0, False, False, {"got": action}


def ends(env, steps):
    env.reset(seed=0)
    return [env.step(0)[2:4] for _ in range(steps)]


@pytest.mark.parametrize(
    "make",
    [Drifter, Counter, Structured, lambda: normalize(Drifter()), lambda: normalize(GymEnv(Walk()))],
)
def test_passes_gymnasiums_checker(make):
    check_env(to_gymnasium(make()).unwrapped, skip_render_check=True)


def test_a_seed_gives_what_the_global_seed_gave_whatever_else_draws():
    np.random.seed(5)
    random.seed(5)
    bare = Drifter()
    expected = [bare.reset().copy()] + [bare.step(PUSH).observation.copy() for _ in range(700)]

    env, mine, my_python = to_gymnasium(Drifter()), np.random.RandomState(1), random.Random(1)
    np.random.seed(1)
    random.seed(1)
    seen = [env.reset(seed=5)[0]]
    for _ in range(700):
        assert (np.random.normal(), random.random()) == (mine.normal(), my_python.random())
        seen.append(env.step(PUSH)[0])
    np.testing.assert_array_equal(seen, expected)


def test_without_a_seed_the_global_generator_decides():
    np.random.seed(2)
    expected = Drifter().reset()
    np.random.seed(2)
    assert (to_gymnasium(Drifter()).reset()[0] == expected).all()


def test_the_global_generator_comes_back_after_an_error():
    np.random.seed(3)
    with pytest.raises(ZeroDivisionError), PrivateStreams(2**40):
        np.random.rand() / 0
    assert np.random.rand() == np.random.RandomState(3).rand()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_with_the_episode(duplicate):
    env = to_gymnasium(normalize(Drifter(), normalize_reward=True), max_episode_steps=2)
    env.reset(seed=1)
    env.step(PUSH)
    twin = duplicate(env)
    np.testing.assert_equal(twin.step(PUSH), env.step(PUSH))


def test_an_env_that_only_pickles_as_its_arguments_needs_a_reset():
    env = to_gymnasium(HoldsAHandle(reach=3))
    env.reset(seed=0)
    twin = copy.deepcopy(env)
    assert twin.reach == 3
    with pytest.raises(gymnasium.error.ResetNeeded):
        twin.step(PUSH)


@pytest.mark.parametrize(
    "vector", [gymnasium.vector.SyncVectorEnv, gymnasium.vector.AsyncVectorEnv]
)
def test_vectorised_envs_match_single_ones(vector):
    envs = vector([lambda: to_gymnasium(Drifter())] * 2)
    unseeded = envs.reset()[0]
    assert (unseeded[0] != unseeded[1]).all()
    envs.reset(seed=10)
    batch = envs.step(np.stack([PUSH, PUSH]))[0]
    envs.close()
    for index in range(2):
        single = to_gymnasium(Drifter())
        single.reset(seed=10 + index)
        assert (single.step(PUSH)[0] == batch[index]).all()


def test_the_horizon_truncates_unless_a_limit_is_given():
    assert ends(to_gymnasium(Counter()), 5)[3:] == [(False, False), (False, True)]
    assert ends(to_gymnasium(Counter(end=7), max_episode_steps=9), 7)[4:] == [
        (False, False),
        (False, False),
        (True, False),
    ]


def test_attributes_options_and_fractions_pass_through():
    old = Drifter()
    env = to_gymnasium(normalize(old))
    env.reach = 7
    assert old.reach == env.reach == 7
    assert env.reset(options={"start": [1, 2]})[0].tolist() == [1, 2]
    assert to_gymnasium(Structured()).reset()[0][1]["where"].tolist() == [0.25, 1]


def test_rendering():
    env = to_gymnasium(ProxyEnv(Painter()), render_mode="rgb_array")
    env.reset()
    assert env.render().shape == (4, 4, 3)
    with pytest.raises(UsageError, match="It offers: none"):
        to_gymnasium(Counter(), render_mode="rgb_array")


def test_to_rllab_gives_steps_and_marks_truncation():
    env = to_rllab(TimeLimit(Walk(), 2))
    assert to_rllab(env) is env and env.horizon == 2 and env.action_space == Discrete(2)
    env.reset()
    first, last = env.step(0), env.step(0)
    assert not first.done and first.info == {"reward": "mine", 7: True}
    assert last.done and last.info["TimeLimit.truncated"]


def test_spaces_that_rllab_lacks_are_translated():
    env = pickle.loads(pickle.dumps(to_rllab(Echo())))
    assert env.observation_space.contains(env.reset())
    step = env.step({"shifted": 0, "several": ((1, 2), (0, 1))})
    assert Echo.action_space.contains(step.info["got"]) and step.info["got"]["shifted"] == -1
    assert step.observation["shifted"] == 0 and step.observation["several"][0] == (1, 2)


@pytest.mark.parametrize("between", [lambda env: env, normalize])
@pytest.mark.parametrize("options", [{}, {"end": 2}, {"end": 3}, {"cut": 2}])
def test_a_round_trip_keeps_seeds_and_both_ends(between, options):
    direct = TimeLimit(Walk(**options), 3)
    around = to_gymnasium(between(to_rllab(TimeLimit(Walk(**options), 3))))
    start = {"seed": 4, "options": {"start": 0}}
    np.testing.assert_equal(around.reset(**start), direct.reset(**start))
    for _ in range(min([3, *options.values()])):
        np.testing.assert_equal(around.step(1), direct.step(1))


def test_the_other_round_trip_keeps_seeds():
    np.random.seed(6)
    expected = Drifter().reset()
    env = to_rllab(to_gymnasium(Drifter()))
    np.random.seed(6)
    assert (env.reset() == expected).all()
    env.seed(6)
    assert (env.reset() == expected).all()


def test_pythons_generator_keeps_two_streams_whoever_draws():
    inside, outside = random.Random(5), random.Random(6)
    random.seed(6)
    streams = PrivateStreams(5)
    # A second gauss() only takes a stored value, and leaves the twister as it is.
    for draws_inside, draws_outside in itertools.product([0, 1, 1, 0, 2], [0, 1, 0, 1, 1]):
        with streams:
            assert all(random.gauss(0, 1) == inside.gauss(0, 1) for _ in range(draws_inside))
        assert all(random.gauss(0, 1) == outside.gauss(0, 1) for _ in range(draws_outside))
        streams = pickle.loads(pickle.dumps(streams))
