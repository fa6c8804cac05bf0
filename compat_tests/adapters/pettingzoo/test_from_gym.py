import copy
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from compat_tests.support import framework
from gymport.adapters import to_gymnasium
from gymport.adapters.gym.standin import core, spaces, wrappers
from gymport.common.errors import UsageError

framework("pettingzoo")

from gymport.adapters.pettingzoo import to_pettingzoo  # noqa: E402
from gymport.adapters.pettingzoo.eras import INFOS_ON_REQUEST, reset_parallel  # noqa: E402


def box(size):
    return spaces.Box(-np.inf, np.inf, (size,), np.float32)


def start(game, seed=0):
    return reset_parallel(game, seed, None)[0]


def step_all(game, action=1):
    return game.step(dict.fromkeys(game.agents, action))


class Particles(core.Env):
    """The particle envs' habits: one-hot actions, the global generator, and no end."""

    metadata = {"render.modes": ["rgb_array"]}
    discrete_action_input = False
    n = 2

    def __init__(self):
        self.action_space = [spaces.Discrete(3), spaces.MultiDiscrete([3, 2])]
        self.observation_space = [box(1), box(2)]
        self.noise = np.random.uniform

    def __getstate__(self):
        return {**vars(self), "noise": None}

    def __setstate__(self, state):
        vars(self).update(state, noise=np.random.uniform)

    def reset(self):
        self.places = self.noise(size=2)
        return [self.places[:1].copy(), self.places.copy()]

    def step(self, actions):
        self.given = actions
        self.places += [action[1] - action[2] for action in actions] + self.noise(size=2)
        seen = [self.places[:1].copy(), self.places.copy()]
        return seen, list(-self.places), [False, False], {"n": [{"hits": 1}, 7]}

    def render(self, mode="human"):
        return [np.zeros((4, 5, 3), np.uint8)]


class Race(core.Env):
    """Lists, with one space for all. The first runner finishes at step 1, the second at step 3."""

    action_space = spaces.Discrete(3)
    observation_space = box(1)

    def __init__(self, late_reward=0.0):
        self.late_reward, self.given = late_reward, []

    def reset(self):
        self.steps = 0
        return np.zeros((2, 1))

    def step(self, actions):
        self.steps += 1
        self.given.append(actions)
        rewards = [1.0 if self.steps == 1 else self.late_reward, 2.0]
        return np.full((2, 1), self.steps), rewards, [True, self.steps >= 3], {"lap": self.steps}


class Turns(core.Env):
    """RLlib's dicts, in which only the agent to move is shown anything."""

    action_space = spaces.Discrete(3)
    observation_space = spaces.Discrete(9)
    _agent_ids = {"x", "o"}

    def reset(self):
        self.given = []
        return {"x": 0}

    def step(self, actions):
        self.given.append(actions)
        (mover,), turn = actions, len(self.given)
        other = {"x": "o", "o": "x"}[mover]
        return {other: turn}, {mover: 1}, {"__all__": turn == 3}, {other: {"turn": turn}}


class Team(gymnasium.Env):
    """Today's API, with one observation and one reward for all."""

    action_space = gymnasium.spaces.Dict(
        a=gymnasium.spaces.Discrete(2), b=gymnasium.spaces.Discrete(3)
    )
    observation_space = gymnasium.spaces.Box(0, 1, (2,))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.np_random.random(2, np.float32), {"options": options}

    def step(self, actions):
        reward = actions["a"] + actions["b"]
        return self.np_random.random(2, np.float32), reward, False, reward == 3, {}


@pytest.mark.skipif(INFOS_ON_REQUEST, reason="These tests of 1.22 call a seed() that envs lack.")
@pytest.mark.parametrize("make", [Particles, Race, Turns, Team])
def test_pettingzoos_api_and_seed_tests_pass(make):
    from pettingzoo.test import parallel_api_test, parallel_seed_test

    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        parallel_api_test(to_pettingzoo(make(), max_episode_steps=20), 30)
    parallel_seed_test(lambda: to_pettingzoo(make()), 10)


def test_it_plays_as_the_env_does_under_a_global_seed_and_leaves_the_callers_stream():
    np.random.seed(5)
    old = Particles()
    old.reset()
    seen, rewards, _, _ = old.step([np.eye(3)[2], np.array([0, 1, 0, 0, 1.0])])

    game = to_pettingzoo(Particles(), "rgb_array", agents=["cat", "mouse"])
    np.random.seed(1)
    start(game, 5)
    observations, given_rewards, _, _, infos = game.step({"cat": 2, "mouse": [1, 1]})
    assert np.random.rand() == np.random.RandomState(1).rand()
    assert [one.tolist() for one in game.gym_env.given] == [[0, 0, 1], [0, 1, 0, 0, 1]]
    np.testing.assert_equal(list(observations.values()), [np.float32(one) for one in seen])
    assert list(given_rewards.values()) == rewards
    assert infos == {"cat": {"hits": 1}, "mouse": {"info": 7}}
    assert game.render().shape == (4, 5, 3)

    actions = {"cat": 0, "mouse": [2, 0]}
    twins = pickle.loads(pickle.dumps(game)), copy.deepcopy(game)
    expected = game.step(actions)
    for twin in twins:
        np.testing.assert_equal(twin.step(actions), expected)
    with pytest.raises(UsageError, match=r"3 of cat is outside Discrete\(3\)"):
        game.step({**actions, "cat": 3})
    with pytest.raises(UsageError, match="an action for each"):
        game.step({"cat": 0})


def test_an_agent_that_is_done_leaves_and_idles_in_the_list():
    game = to_pettingzoo(Race())
    assert not hasattr(game.gym_env, "steps")  # A copy was reset to count the agents.
    start(game)
    _, rewards, terminations, _, infos = step_all(game)
    assert terminations == {"agent_0": True, "agent_1": False}
    assert (rewards["agent_0"], infos["agent_1"]) == (1, {"lap": 1})
    assert step_all(game, 2)[1] == {"agent_1": 2}
    step_all(game)
    assert (game.agents, game.gym_env.given) == ([], [[1, 1], [0, 2], [0, 1]])
    with pytest.raises(ResetNeeded):
        game.step({"agent_1": 0})


def test_a_reward_after_the_end_is_pointed_out_or_kept():
    game = to_pettingzoo(Race(late_reward=5))
    start(game)
    step_all(game)
    with pytest.warns(UserWarning, match="end_together"):
        step_all(game)
    game = to_pettingzoo(Race(late_reward=5), end_together=True)
    for _ in range(2):
        start(game)
        steps = [step_all(game) for _ in range(3)]
        assert [step[1]["agent_0"] for step in steps] == [1, 5, 5]
        assert [sum(step[2].values()) for step in steps] == [0, 0, 2]


@pytest.mark.parametrize("outer", [lambda env: env, core.Wrapper], ids=["outermost", "wrapped"])
def test_gyms_time_limit_arrives_as_a_truncation(outer):
    game = to_pettingzoo(outer(wrappers.TimeLimit(Race(), 2)))
    start(game)
    step_all(game)
    assert step_all(game)[2:4] == ({"agent_1": False}, {"agent_1": True})


def test_in_a_dict_env_only_those_who_were_shown_something_move():
    game = to_pettingzoo(Turns())
    assert (start(game), game.possible_agents) == ({"x": 0}, ["o", "x"])
    observations, rewards, _, _, infos = step_all(game)
    assert (observations, rewards) == ({"o": 1, "x": 0}, {"o": 0, "x": 1})
    assert infos == {"o": {"turn": 1}, "x": {}}
    step_all(game, 2)
    assert step_all(game)[2] == {"o": True, "x": True}
    assert game.gym_env.given == [{"x": 1}, {"o": 2}, {"x": 1}]


def test_what_is_given_once_is_for_all():
    game = to_pettingzoo(Team())
    observations, infos = reset_parallel(game, 0, {"level": 1})
    assert np.array_equal(*observations.values()) and infos["b"] == {"options": {"level": 1}}
    _, rewards, terminations, truncations, _ = game.step({"a": 1, "b": 2})
    assert (rewards, terminations["a"], truncations["a"]) == ({"a": 3, "b": 3}, False, True)
    assert to_pettingzoo(game) is game


def test_mistakes_name_the_fix():
    with pytest.raises(UsageError, match="to_pettingzoo"):
        to_gymnasium(Particles())
    with pytest.raises(UsageError, match="one agent"):
        to_pettingzoo(gymnasium.make("CartPole-v1"))
    with pytest.raises(UsageError, match="is not an env"):
        to_pettingzoo(Race)
    with pytest.raises(UsageError, match="different names"):
        to_pettingzoo(Race(), agents=["a", "a"])
    with pytest.raises(UsageError, match="one space for each agent"):
        to_pettingzoo(Particles(), agents=["a", "b", "c"])
    with pytest.raises(UsageError, match="2 observations for its 3 agents"):
        start(to_pettingzoo(Race(), agents=["a", "b", "c"]))
    with pytest.raises(UsageError, match=r"for \['x'\], but its agents are"):
        start(to_pettingzoo(Turns(), agents=["a", "b"]))
