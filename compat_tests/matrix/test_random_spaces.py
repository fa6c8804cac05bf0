"""Random nested spaces and their samples, there and back through each adapter."""

import copy

import gymnasium
import numpy as np
from gymnasium import spaces
from hypothesis import given
from hypothesis import strategies as st

from compat_tests.adapters.test_spaces import any_space, boxes, discretes, multi_discretes, shapes
from compat_tests.support import framework
from gymport.adapters import to_gym, to_gymnasium, to_retro, to_rllab
from gymport.adapters.conformance import check_conformance
from gymport.adapters.conformance.values import Comparison, snapshot
from gymport.adapters.rllab.api.base import ProxyEnv
from gymport.adapters.rllab.bridge.space_conversion import translate

from .ways import as_old_gym

flat_spaces = boxes() | discretes | multi_discretes() | st.builds(spaces.MultiBinary, shapes)


def tuples_and_dicts(parts):
    pairs = st.lists(st.tuples(st.sampled_from("cab"), parts), min_size=1, unique_by=lambda x: x[0])
    return st.lists(parts, min_size=1, max_size=3).map(spaces.Tuple) | pairs.map(spaces.Dict)


nested_spaces = st.recursive(flat_spaces, tuples_and_dicts, max_leaves=5)
seeds = st.integers(0, 2**31)


class Echo(gymnasium.Env):
    """Shows samples of one space, and keeps the last action, which must be in the other."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 1}
    render_mode = "rgb_array"

    def __init__(self, observation_space, action_space):
        self.observation_space, self.action_space = observation_space, action_space

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.show(), {}

    def show(self):
        self.observation_space.seed(int(self.np_random.integers(2**31)))
        self.shown = self.observation_space.sample()
        return self.shown

    def step(self, action):
        assert action in self.action_space
        self.action = action
        return self.show(), 0.0, False, False, {}

    def render(self):
        return np.zeros((2, 2, 3), np.uint8)


def assert_same(expected, actual):
    assert Comparison().first("value", snapshot(expected), snapshot(actual)) is None


def sample_of(space, seed):
    space.seed(seed)
    return space.sample()


@given(nested_spaces, seeds, st.booleans())
def test_a_sample_goes_to_rllab_and_back(space, seed, for_actions):
    sample, translation = sample_of(space, seed), translate(space, for_actions)
    there = translation.to_rllab(sample)
    assert translation.space.contains(there)
    assert_same(there, translation.space.unflatten(translation.space.flatten(there)))
    back = translation.to_gymnasium(there)
    assert back in space
    assert_same(sample, back)


@given(nested_spaces, seeds, st.sampled_from([lambda env: env, as_old_gym]))
def test_rllab_flattens_an_observation_as_gymnasium_does(space, seed, first_hop):
    echo = Echo(space, spaces.Discrete(1))
    env = to_rllab(first_hop(echo))
    observation = env.reset(seed=seed)
    flat = env.observation_space.flatten(observation)
    assert_same(spaces.flatten(space, echo.shown), flat)


@given(nested_spaces, nested_spaces, seeds)
def test_an_env_goes_to_rllab_and_back(seen, done, seed):
    echo = Echo(seen, done)
    env = to_gymnasium(ProxyEnv(to_rllab(echo)))
    env.reset(seed=seed)
    action = sample_of(done, seed)
    observation = env.step(translate(done, for_actions=True).to_rllab(action))[0]
    assert observation in env.observation_space
    assert_same(action, echo.action)
    assert_same(echo.shown, translate(seen).to_gymnasium(observation))


@given(nested_spaces, flat_spaces.filter(lambda space: spaces.flatdim(space) > 1), seeds)
def test_an_action_goes_to_buttons_and_back(seen, done, seed):
    if isinstance(done, spaces.MultiDiscrete) and done.nvec.max() == 1:
        done = spaces.Discrete(2)  # There would be no button.
    echo = Echo(seen, done)
    console = to_retro(echo)
    console.reset(seed=seed)
    console.step(sample_of(console.action_space, seed))
    action, buttons = echo.action, np.zeros(console.num_buttons, int)
    buttons[console.pads[0].buttons_for(action)] = 1
    console.step(buttons)
    assert_same(action, echo.action)
    assert_same(echo.shown, console.variables()["observation"])
    assert_same(spaces.flatten(seen, echo.shown).astype(np.float32), console.vector())


def echo_game(seen, done):
    class EchoGame(framework("pettingzoo").ParallelEnv):
        metadata, possible_agents = {}, ["left", "right"]

        def observation_space(self, agent):
            return seen

        def action_space(self, agent):
            return done

        def reset(self, seed=None, options=None, return_info=True):
            self.agents = self.possible_agents[:]
            self.echoes = {agent: Echo(seen, done) for agent in self.agents}
            return self.by_agent(echo.reset(seed=seed) for echo in self.echoes.values())

        def step(self, actions):
            return self.by_agent(self.echoes[agent].step(actions[agent]) for agent in self.agents)

        def by_agent(self, results):
            columns = zip(*results, strict=True)
            return tuple(dict(zip(self.agents, column, strict=True)) for column in columns)

    return EchoGame()


def test_a_seat_passes_samples_on_to_old_gym():
    framework("pettingzoo")
    from gymport.adapters.pettingzoo import seat

    @given(nested_spaces, nested_spaces, seeds)
    def passes_on(seen, done, seed):
        game, action = echo_game(seen, done), sample_of(done, seed)
        env = to_gym(seat(game, "right"))
        env.reset(seed=seed)
        observation = env.step(action)[0]
        assert env.observation_space.contains(observation)
        assert_same(game.echoes["right"].shown, observation)
        assert_same(action, game.echoes["right"].action)

    passes_on()


@given(any_space, nested_spaces)
def test_the_checks_find_no_fault_in_a_sound_env_of_any_space(seen, done):
    def make():
        return Echo(*copy.deepcopy((seen, done)))

    report = check_conformance(make, episodes=1, max_steps=3)
    assert report["to_gym_0.21"].status == "passed"
