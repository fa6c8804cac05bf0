"""What PlatoonDefense-v2 adds: a detector that errs, fees, a price for a breach, and a budget."""

import numpy as np
import pytest

from gymport.common.errors import UsageError
from gymport.envs.platoon.env import PlatoonEnv
from gymport.envs.platoon.game import PlatoonGame
from gymport.envs.registry import HAS_NATIVE_VECTORS

ID = "PlatoonDefense-v2"
STILL = {"num_vehicles": 2, "num_vulns_max": 2, "cycle_num": 0, "attack_interval": 10**6}
ARRIVED = [[0.5, 0.25], [0.5, 0.25]]
LOOK_AT_FIRST = 3


def prepared(probs, members=(0, 0), **settings):
    """Past the only attack, with the first vehicle's true probabilities as given."""
    env = PlatoonEnv(ID, STILL | {"steps_before_truncation": 10**6} | settings)
    env.reset(seed=0)
    env.set_state(members, [[5, 3], [2, 1]], ARRIVED, steps_done=1)
    env.set_state(probs=[probs, ARRIVED[1]])
    return env


def readings(env, count=2000):
    seen = [tuple(env.view(env.step(LOOK_AT_FIRST)[0])["probs"][0]) for _ in range(count)]
    return {one: seen.count(one) / count for one in set(seen)}


def test_a_miss_shows_the_vehicle_as_it_arrived():
    found = readings(prepared([1, 0], miss_rate=0.3, false_alarm_rate=0.5))
    assert found == pytest.approx({(1, 0): 0.7, (0.5, 0.25): 0.3}, abs=0.035)


def test_a_false_alarm_looks_like_a_true_one():
    found = readings(prepared(ARRIVED[0], miss_rate=0.3, false_alarm_rate=0.5))
    # An attack that succeeds leaves (1, 0), (1, 1) and (0, 1) as 3 to 1 to 1.
    expected = {(0.5, 0.25): 0.5, (1, 0): 0.3, (1, 1): 0.1, (0, 1): 0.1}
    assert found == pytest.approx(expected, abs=0.035)


def test_alarms_count_up_until_a_look_shows_none():
    env, streak, counts = prepared([1, 0], miss_rate=0.2), 0, set()
    for _ in range(200):
        observation = env.step(LOOK_AT_FIRST)[0]
        view = env.view(observation)
        streak = min(streak + 1, 5) if view["probs"][0, 0] == 1 else 0
        assert view["alarms"].tolist() == [streak, 0] and observation in env.observation_space
        counts.add(streak)
    assert counts == set(range(6))


def test_looks_changes_and_a_breach_have_their_prices():
    prices = {"look_cost": 0.25, "change_cost": 0.5, "breach_cost": 7, "breach_severity": 8}
    env = prepared([1, 1], members=(0, 1), **prices)
    steps = [env.step(action) for action in (0, LOOK_AT_FIRST, 1)]
    assert [step[1] for step in steps] == [1 / 2, (1 - 0.25) / 2, (2 - 8 - 0.5) / 2 - 7]
    assert [step[4]["observed_reward"] for step in steps] == [1 / 2, 0.75 / 2, 1.5 / 2 - 7]
    assert [step[2] for step in steps] == [False, False, True]


def test_all_defenders_meet_the_same_vehicles_on_a_seed():
    envs = [PlatoonEnv(ID, breach_severity=1000, miss_rate=rate) for rate in (0, 0.5)]
    for env, action in zip(envs, (0, 12), strict=True):
        env.reset(seed=1)
        for _ in range(30):
            env.step(action)
    assert np.array_equal(envs[0].probs, envs[1].probs)


def test_the_attacker_spends_its_budget_in_one_step():
    game = PlatoonGame(ID, render_mode="ansi", num_vehicles=5, attack_budget=3, cycle_num=0)
    mask = game.reset(0)[1]["attacker"]["action_mask"]
    assert game.action_spaces["attacker"].sample(mask).shape == (3,)
    game.step({"defender": 0, "attacker": [4, 0, 2]})
    assert np.isin(game.probs, (0, 1)).all(1).tolist() == [True, False, True, False, True]
    assert game.render().count("attacked") == 3
    assert game.view(game.observe("defender"))["doubt"] == pytest.approx([1 - 0.8**3] * 5)
    for bad in 1, [0, 1], [0, 1, 5]:
        with pytest.raises(UsageError, match=r"must name 3 vehicles|target must be"):
            game.step({"defender": 0, "attacker": bad})


@pytest.mark.skipif(not HAS_NATIVE_VECTORS, reason="needs Gymnasium 1.0")
def test_a_batch_with_a_budget_equals_single_games():
    from gymport.envs.platoon.vector import PlatoonVectorGame

    config = {"attack_budget": 2, "false_alarm_rate": 0.4, "breach_severity": 1000}
    batch, games = PlatoonVectorGame(ID, 3, config), [PlatoonGame(ID, config) for _ in range(3)]
    batch.reset(seed=5)
    batch.action_space.seed(0)
    for row, game in enumerate(games):
        game.reset(5 + row)
    for _ in range(30):
        moves = batch.action_space.sample()
        seen, rewards, *_ = batch.step(moves)
        for row, game in enumerate(games):
            alone, earned, *_, infos = game.step({agent: x[row] for agent, x in moves.items()})
            assert np.array_equal(alone["defender"], seen["defender"][row])
            assert earned["defender"] == rewards["defender"][row]
            assert infos["defender"]["observed_reward"] == batch.observed_rewards()[row]


@pytest.mark.parametrize("setting", [{"miss_rate": 1.5}, {"look_cost": -1}, {"attack_budget": 11}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(UsageError, match=f"{next(iter(setting))} must be"):
        PlatoonEnv(ID, setting)
