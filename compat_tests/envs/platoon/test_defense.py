import numpy as np
import pytest
from hypothesis import given

from gymport.envs.platoon.env import PlatoonEnv
from gymport.envs.platoon.layout import defender_blocks

from .strategies import configs, seeds

ID = "PlatoonDefense-v0"
ALMOST_SURE = np.float32(1 - 1e-7)


def two_vehicles(members, **settings):
    env = PlatoonEnv(ID, num_vehicles=2, num_vulns_max=2, cycle_num=0, **settings)
    env.reset(seed=0)
    env.set_state(members, [[5, 3], [2, 1]], [[ALMOST_SURE] * 2, [ALMOST_SURE, 0]])
    return env


def test_a_compromised_member_costs_its_severity_until_it_is_expelled():
    env = two_vehicles([1, 1], severity_cost=0.25)
    assert env.step_against(0, 1)[1:3] == ((2 - 0.25 * 2) / 2, False)
    assert env.step(2)[1:3] == (1 / 2, False)


def test_real_compromise_ends_the_episode_and_expected_risk_does_not():
    assert not two_vehicles([1, 0]).step_against(0, 1)[2]
    assert not two_vehicles([0, 1]).step_against(0, 0)[2]
    assert two_vehicles([1, 0]).step_against(0, 0)[2]


def test_severity_adds_up_over_the_members():
    env = two_vehicles([1, 1], breach_severity=10, attack_interval=1)
    assert [env.step_against(0, target)[2] for target in (0, 1)] == [False, True]


def test_the_defender_moves_before_the_attack():
    assert not two_vehicles([1, 0]).step_against(1, 0)[2]
    env = two_vehicles([0, 0])
    env.step_against(3, 0)
    assert env.obs_probs[0].tolist() == [ALMOST_SURE] * 2
    env.step(3)
    assert env.obs_probs[0].tolist() == [1, 1]
    assert not env.members.any()


@given(configs(ID), seeds)
def test_the_observation_is_what_the_defender_last_saw(config, seed):
    env = PlatoonEnv(ID, config, "ansi")
    env.reset(seed=seed)
    rules, count = env.settings.rules, config["num_vehicles"]
    seen, attacks_since = env.probs.copy(), np.zeros(count)
    for time, action in enumerate(np.random.default_rng(seed).integers(2 * count + 1, size=30)):
        if action > count:
            seen[action - count - 1] = env.probs[action - count - 1]
            attacks_since[action - count - 1] = 0
        observation, *_, info = env.step(action)
        attacks_since += env.last_target >= 0
        if time % config["cycle_interval"] == 0:
            new = env.arrays.cycled[0]
            seen[new], attacks_since[new] = env.probs[new], 0
        np.testing.assert_array_equal(defender_blocks(rules, observation).probs, seen)
        doubt = observation[-2 - count : -2]
        assert doubt == pytest.approx(1 - (1 - 1 / count) ** attacks_since, abs=1e-5)
        clock = (time + 1) % config["attack_interval"] == 0, (time + 1) / rules.episode_length
        assert observation[-2:] == pytest.approx(np.minimum(clock, 1))
        assert observation in env.observation_space
        assert info == {}
