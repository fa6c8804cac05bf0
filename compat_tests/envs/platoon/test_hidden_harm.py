"""PlatoonDefense-v1 pays as v0 does, however an episode is cut."""

import pickle

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from compat_tests.support import DATA
from gymport.adapters import to_gym, to_gymnasium
from gymport.envs.platoon.env import PlatoonEnv
from gymport.envs.platoon.game import PlatoonGame
from gymport.envs.registry import HAS_NATIVE_VECTORS

from .strategies import configs, seeds

V0, V1 = "PlatoonDefense-v0", "PlatoonDefense-v1"


def total(env, seed, actions):
    env.reset(seed=seed)
    earned = 0.0
    for action in actions:
        _, reward, terminated, truncated, _ = env.step(action)
        earned += np.sum(reward)
        if terminated or truncated:
            break
    return earned


@given(configs(V1), seeds, st.integers(1, 26))
def test_every_kind_of_cut_leaves_v0s_return(config, seed, cut):
    actions = np.random.default_rng(seed).integers(config["num_vehicles"] + 1, size=30)
    expected = total(PlatoonEnv(V0, config), seed, actions[:cut])
    shorter = {"steps_before_truncation": min(cut, config["steps_before_truncation"])}
    limited = [
        gymnasium.make(V1, max_episode_steps=cut, disable_env_checker=True, **config),
        gymnasium.wrappers.TimeLimit(PlatoonEnv(V1, config), cut),
        to_gymnasium(to_gym(PlatoonEnv(V1, config)), max_episode_steps=cut),
        PlatoonEnv(V1, config | shorter),
    ]
    found = [total(env, seed, actions) for env in limited]
    found.append(total(PlatoonEnv(V1, config), seed, actions[:cut]))
    if HAS_NATIVE_VECTORS:
        batch = gymnasium.make_vec(V1, 1, max_episode_steps=cut, **config)
        found.append(total(batch, seed, actions[:, None]))
    assert found == pytest.approx([expected] * len(found), abs=1e-9)


def test_the_observed_reward_is_the_pay_without_the_harm():
    game = PlatoonGame(V1, num_vehicles=2, num_vulns_max=1, cycle_num=0)
    game.reset(0)
    game.set_state([1, 1], [[3], [1]], [[1], [0]])
    _, rewards, *_, infos = game.step({"defender": 0, "attacker": 1})
    assert rewards == {"defender": (2 - 3) / 2, "attacker": 0.5}
    assert infos["defender"]["observed_reward"] == 1


def test_a_game_that_version_0_3_pickled_plays_on_to_the_same_return():
    if int(np.__version__.partition(".")[0]) < 2:
        pytest.skip("NumPy 2 wrote this pickle.")
    game = pickle.loads((DATA / "game" / "game-0.3.pkl").read_bytes())
    rewards = [game.step({"defender": action})[1]["defender"] for action in [1, 2, 3] + [0] * 9]
    assert sum(rewards) == pytest.approx(8 / 3)
