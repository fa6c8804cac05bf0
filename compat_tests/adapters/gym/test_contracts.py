"""What Gymnasium promises of any env holds for a converted one, and its old modules import."""

import copy
import importlib

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec

from compat_tests.adapters.gym.test_standin import Screen
from gymport.adapters import FlattenDict, to_gym, to_gymnasium
from gymport.adapters.goal import GOAL_KEYS
from gymport.adapters.gym.standin import core, spaces
from gymport.adapters.providers.gymnasium0.provider import PROVIDER
from gymport.common.errors import UsageError


class Lottery(core.Env):
    observation_space = action_space = spaces.Discrete(1000)
    times_closed = 0

    def seed(self, seed=None):
        self.np_random = np.random.RandomState(seed)

    def reset(self):
        return self.np_random.randint(1000)

    def step(self, action):
        return self.reset(), 0.0, False, {}

    def close(self):
        self.times_closed += 1


def test_np_random_is_a_generator_on_the_envs_own_stream():
    env, expected = to_gymnasium(Lottery()), np.random.RandomState(0)
    assert env.reset(seed=0)[0] == expected.randint(1000)
    assert isinstance(env.np_random, np.random.Generator)
    assert env.np_random.integers(1, 31) == expected.randint(1, 31)
    assert env.np_random.random() == expected.rand()
    assert copy.deepcopy(env.np_random).randint(1000) == env.step(0)[0] == expected.randint(1000)
    env.np_random = np.random.default_rng(1)
    assert env.step(0)[0] == np.random.default_rng(1).integers(1000)


def test_a_reward_in_an_array_of_one_becomes_a_number():
    old = Lottery()
    old.step = lambda action: (0, np.array([1.5]), False, {})
    assert isinstance(to_gymnasium(old).step(0)[1], float)


def test_an_old_wrapper_can_draw_between_seed_and_reset():
    envs = [to_gym(gymnasium.make("CartPole-v1")) for _ in range(2)]
    for env in envs:
        env.seed(1)
    assert envs[0].np_random.rand() == envs[1].np_random.rand()
    assert np.array_equal(envs[0].reset(), gymnasium.make("CartPole-v1").reset(seed=1)[0])


def test_closing_twice_closes_once():
    env = to_gymnasium(Lottery())
    env.close()
    env.close()
    assert env.times_closed == 1


def test_a_spec_goes_through_json_and_has_the_list_modes(gym):
    gym.register("TestScreen-v0", entry_point=f"{Screen.__module__}:Screen", max_episode_steps=3)
    spec = EnvSpec.from_json(gymnasium.make("TestScreen-v0").spec.to_json())
    env = gymnasium.make(spec, render_mode="rgb_array_list")
    env.reset()
    env.step(0)
    assert (len(env.render()), env.spec.max_episode_steps) == (2, 3)


def test_an_env_with_a_space_for_each_agent_names_to_pettingzoo():
    env = Lottery()
    env.n, env.action_space = 2, [spaces.Discrete(2)] * 2
    with pytest.raises(UsageError, match="to_pettingzoo"):
        to_gymnasium(env)


class Nested(core.GoalEnv):
    observation_space = spaces.Dict({k: spaces.Dict(p=spaces.Box(0, 9, (2,))) for k in GOAL_KEYS})
    action_space = spaces.Discrete(2)

    def reset(self):
        return self.observation_space.sample()

    def step(self, action):
        return self.reset(), 0.0, False, {}

    def compute_reward(self, achieved, desired, info):
        return -float(np.abs(achieved["p"] - desired["p"]).sum())


def test_nested_goals_are_rewarded_in_batches():
    reward = FlattenDict(to_gymnasium(Nested()), ["observation"]).compute_reward
    places, goal = np.arange(6).reshape(3, 2), {"p": np.zeros(2)}
    assert reward({"p": places}, {"p": np.zeros((3, 2))}, [{}] * 3).tolist() == [-1, -5, -9]
    assert reward([{"p": place} for place in places], goal, None).tolist() == [-1, -5, -9]
    assert reward({"p": places[1]}, goal, {}) == -5


def test_the_module_paths_of_gymnasium_029_import(gym):
    for name, file in PROVIDER.module_files():
        if file.name != "__init__.py":
            module = importlib.import_module(name)
            assert any(callable(getattr(module, x)) for x in dir(module) if x[0] != "_"), name
    assert gymnasium.wrappers.time_limit.TimeLimit is gymnasium.wrappers.TimeLimit


def test_the_removed_wrappers_of_gymnasium_keep_their_behaviour(gym):
    from gymnasium.wrappers import AutoResetWrapper, FrameStack

    env = FrameStack(gymnasium.make("MountainCar-v0", max_episode_steps=1), num_stack=3)
    env = AutoResetWrapper(env)
    env.reset(seed=0)
    observation, *_, info = env.step(2)
    assert np.array(observation)[:, 1].tolist() == [0, 0, 0]
    assert np.array(info["final_observation"])[2, 1] > 0
