"""reset(seed=) on old envs that have no proper seed()."""

import importlib
import random

import numpy as np
import pytest

from compat_tests.adapters.gym.helpers import play_new, table
from compat_tests.adapters.gym.old_envs import Classic, Walk, gym
from gymport.adapters import to_gymnasium


def test_a_number_named_seed_does_not_hide_the_method():
    old = Classic()
    old.seed = 7
    env = to_gymnasium(gym.Wrapper(old))
    assert env.reset(seed=2)[0] == to_gymnasium(Classic()).reset(seed=2)[0]
    assert old.seed == 7


class Unseeded(Walk):
    def _seed(self):
        pass

    def reset(self):
        return np.array([self.np_random.uniform()])

    def step(self, action):
        return np.array([np.random.normal() + random.random()]), 0, False, {}


def test_an_env_with_no_real_seed_method_is_seeded_without_touching_the_callers_draws():
    old = Unseeded()
    old.np_random = np.random.RandomState()
    env = to_gymnasium(old)
    np.random.seed(8)
    first = table(play_new(env, 1, 3))
    assert np.random.uniform() == np.random.RandomState(8).uniform()
    assert np.array_equal(first, table(play_new(env, 1, 3)))
    assert (first[:, 0] != table(play_new(env, 2, 3))[:, 0]).all()


GAME = """
from random import random as draw
class Game:
    def roll(self):
        return draw()
"""
SEEDLESS = """
import numpy as np
import {game} as rules
from compat_tests.adapters.gym.old_envs import box, gym
class Seedless(gym.Env):
    def __init__(self):
        self.observation_space = box(0, 1, 1)
        self.action_space = gym.spaces.Discrete(2)
        self.rng = np.{kind}()
    def reset(self):
        return [{draw}]
    def step(self, action):
        return self.reset(), 0, False, {{}}
"""


@pytest.mark.parametrize(
    "kind, draw",
    [
        ("float64", "rules.Game().roll()"),
        ("random.default_rng", "self.rng.uniform()"),
        ("random.RandomState", "self.rng.uniform()"),
    ],
)
def test_the_seed_reaches_other_modules_and_generators(tmp_path, monkeypatch, kind, draw):
    (tmp_path / f"{tmp_path.name}_game.py").write_text(GAME)
    source = SEEDLESS.format(game=f"{tmp_path.name}_game", kind=kind, draw=draw)
    (tmp_path / f"{tmp_path.name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    env = to_gymnasium(importlib.import_module(tmp_path.name).Seedless())
    assert play_new(env, 1, 3) == play_new(env, 1, 3) != play_new(env, 2, 3)
