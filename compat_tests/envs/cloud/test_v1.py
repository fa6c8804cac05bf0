import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from gymport.common.errors import UsageError
from gymport.envs.cloud import actions
from gymport.envs.cloud.observation import write_observation
from gymport.envs.cloud.state import STEPS_UNTIL_FOG

from .playing import CASES, allows, column, mostly_allowed, play, started


@pytest.mark.parametrize(("phase", "scenario"), CASES)
def test_an_action_is_vetoed_exactly_when_it_is_masked(phase, scenario):
    env = started(phase, phase=phase, scenario=scenario)
    rng = np.random.default_rng(scenario)
    for _ in range(400):
        mask = env.action_masks()
        action = mostly_allowed(rng, mask)
        observation, _, won, timed_out, info = env.step(action)
        assert info["vetoed"] == (not mask[action])
        assert info["is_success"] == won
        assert observation in env.observation_space
        if won or timed_out:
            env.reset()


def test_a_masked_action_changes_nothing_and_costs_its_fee_and_the_penalty():
    env = started(phase=5, scenario=5)
    rng = np.random.default_rng(0)
    # Stop on the step at which slot 9 is about to fog over, where v0's order of events would tell.
    play(env, actions.ANALYZE, 9)
    for _ in range(STEPS_UNTIL_FOG - 1):
        play(env, actions.ANALYZE, rng.integers(9))
    mask = env.action_masks()
    idle_observation, idle_reward, *_ = copy.deepcopy(env).step(1)
    for action in range(actions.ACTION_COUNT):
        observation, reward, *_, info = copy.deepcopy(env).step(action)
        assert info["vetoed"] == (not mask[action])
        if info["vetoed"]:
            assert np.array_equal(observation, idle_observation)
            assert reward == pytest.approx(idle_reward - actions.FEE[action // 10])


def test_the_seed_decides_the_episode_and_unseeded_starts_differ():
    env = started(phase=5)

    def rewards(seed):
        env.reset(seed=seed)
        return [env.step(0)[1] for _ in range(20)]

    assert rewards(1) == rewards(1) != rewards(2)
    assert len({tuple(rewards(None)) for _ in range(30)}) == 30


def test_all_ten_resources_are_shown():
    env = started(phase=5)
    observation = play(env, actions.ANALYZE, 9)[0]
    assert column(observation, "present").all()
    assert column(observation, "seen_risk")[9] == pytest.approx(env.arena.resources[9].risk)
    assert column(started(phase=0).step(0)[0], "present").tolist() == [1] * 4 + [0] * 6


def test_nothing_shows_through_the_fog():
    env = started(phase=5)
    play(env, actions.ANALYZE, 0)
    other = copy.deepcopy(env)
    for resource in other.arena.resources[1:]:
        resource.risk = resource.exposure = resource.credential_age = 0.9
        resource.usage = 0.65
        for flaw in "vulnerable", "unencrypted", "over_permitted", "unlogged":
            setattr(resource, flaw, not getattr(resource, flaw))
    for _ in range(10):
        assert np.array_equal(env.step(0)[0], other.step(0)[0])
        assert np.array_equal(env.action_masks(), other.action_masks())
    assert env.arena.risk != other.arena.risk


def test_the_fog_returns_and_leaves_the_last_risk_seen():
    env = started(phase=1)
    seen = column(play(env, actions.ANALYZE, 4)[0], "seen_risk")[4]
    fogged = [column(env.step(0)[0], "fogged")[4] for _ in range(STEPS_UNTIL_FOG)]
    assert fogged == [0] * (STEPS_UNTIL_FOG - 1) + [1]
    env.arena.resources[4].risk = 1.0
    assert column(env.step(0)[0], "seen_risk")[4] == seen
    assert not allows(env, actions.STOP, 4)


def test_phase_0_never_has_fog():
    env = started()
    for _ in range(2 * STEPS_UNTIL_FOG):
        observation = env.step(0)[0]
    assert not column(observation, "fogged").any()
    assert allows(env, actions.STOP, 3)


def test_the_largest_bill_stays_in_the_space():
    env = started(phase=5)
    env.arena.initial_cost, env.arena.cost = 7.0, 10.0
    observation = np.zeros_like(env.observation_space.low)
    write_observation(env.arena, observation)
    assert observation.max() > 1 and observation in env.observation_space


@pytest.mark.parametrize("slot", [0, 1])
def test_a_broken_resource_restarts_without_a_stop(slot):
    env = started(phase=5, scenario=3)
    assert column(play(env, actions.ANALYZE, slot)[0], "broken")[slot]
    assert not column(play(env, actions.RESTART, slot)[0], "broken")[slot]


def test_archiving_running_storage_saves_70_percent_until_a_restart():
    env = started()
    before = column(env.step(0)[0], "cost")[2]
    assert not allows(env, actions.ARCHIVE, 3)
    assert column(play(env, actions.ARCHIVE, 2)[0], "cost")[2] == pytest.approx(0.3 * before)
    assert not allows(env, actions.ARCHIVE, 2)
    assert column(play(env, actions.RESTART, 2)[0], "cost")[2] == before


@pytest.mark.parametrize("phase", [0, 1, 2])
def test_an_early_boss_is_played_by_the_rules_of_phase_3(phase):
    early, late = started(phase=phase, scenario=2), started(phase=3, scenario=2)
    for _ in range(40):
        got, expected = early.step(0), late.step(0)
        assert np.array_equal(got[0], expected[0]) and got[1:] == expected[1:]
    assert early.phase == phase


def test_a_new_phase_waits_for_the_next_reset():
    env = started(phase=1)
    env.phase = 4
    assert env.step(0)[4]["phase"] == 1
    observation, info = env.reset()
    assert (info["phase"], column(observation, "present").sum()) == (4, 8)


def test_the_reset_option_beats_the_settings_for_one_episode():
    env = started(scenario=2, boss_probability=1.0)
    assert [env.reset(options={"scenario": k})[1]["scenario"] for k in (4, 0)] == [4, 0]
    assert env.reset()[1]["scenario"] == 2


def test_boss_probability_mixes_in_every_boss():
    env = started(boss_probability=0.5)
    shares = np.bincount([env.reset()[1]["scenario"] for _ in range(1000)]) / 1000
    np.testing.assert_allclose(shares, [0.5] + [0.1] * 5, atol=0.04)


@pytest.mark.parametrize(
    ("name", "value"),
    [("phase", 6), ("phase", -1), ("phase", 2.5), ("scenario", 6), ("boss_probability", 1.5)],
)
def test_a_bad_setting_is_named_and_changes_nothing(name, value):
    with pytest.raises(UsageError, match=name):
        gymnasium.make("CloudArena-v1", **{name: value})
    env = started()
    with pytest.raises(UsageError, match=name):
        setattr(env, name, value)
    assert getattr(env, name) == 0


def test_bad_reset_options_and_early_masks_are_refused():
    env = gymnasium.make("CloudArena-v1")
    with pytest.raises(UsageError, match="Did you mean 'scenario'"):
        env.reset(options={"senario": 1})
    with pytest.raises(UsageError, match="scenario must be"):
        env.reset(options={"scenario": 9})
    with pytest.raises(ResetNeeded):
        env.action_masks()


def test_each_action_has_its_own_name():
    names = started().get_action_meanings()
    assert len(set(names)) == 150
    assert (names[0], names[34]) == ("NOOP", "RESIZE_DOWN_4")
