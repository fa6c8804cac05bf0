import gymnasium
import numpy as np
import pytest
from hypothesis import given

from gymport.common.errors import UsageError
from gymport.envs.platoon.env import PlatoonEnv
from gymport.envs.platoon.settings import GAME_IDS

from .strategies import seeds, tasks


def started(id, seed=0, **settings):
    env = PlatoonEnv(id, **settings)
    env.reset(seed=seed)
    return env


@pytest.mark.parametrize(("version", "length"), list(enumerate([17, 11, 11, 51, 51, 101, 100])))
def test_episode_lengths(version, length):
    env = gymnasium.make(f"Platoon-v{version}")
    env.reset(seed=0)
    assert [env.step(0)[3] for _ in range(length)] == [False] * (length - 1) + [True]


def test_keywords_win_over_a_partial_config_and_survive_remaking():
    env = gymnasium.make("Platoon-v4", env_config={"num_vehicles": 4, "cycle_num": 2}, cycle_num=3)
    assert gymnasium.make(env.spec).unwrapped.settings.config == {
        "num_vehicles": 4,
        "steps_before_truncation": 50,
        "cycle_interval": 1,
        "cycle_num": 3,
    }


@pytest.mark.parametrize(
    ("id", "config", "message"),
    [
        ("Platoon-v6", {"num_vehicle": 3}, "Did you mean 'num_vehicles'"),
        ("Platoon-v0", {"num_vehicles": 3}, "Unknown setting"),
        ("Platoon-v4", {"values": [-1]}, "Unknown setting"),
        ("Platoon-v3", {"num_vehicles": 0}, "num_vehicles"),
        ("Platoon-v3", {"num_vehicles": 10**7}, "10,000"),
        ("Platoon-v4", {"cycle_num": 11}, "cycle_num"),
        ("Platoon-v5", {"attack_interval": 0}, "attack_interval"),
        ("Platoon-v5", {"cycle_interval": 1.5}, "cycle_interval"),
        ("Platoon-v6", {"num_vulns_min": 5}, "num_vulns_min"),
        ("PlatoonDefense-v0", {"severity_cost": -1}, "severity_cost"),
        ("Platoon-v3", {"values": [-1, -2], "probs": [0.5]}, "probs has 1"),
        ("Platoon-v3", {"values": [-1, -2], "num_vehicles": 3}, "values has 2"),
        ("Platoon-v3", {"probs": [1.5]}, "probs"),
        ("Platoon-v3", {"probs": 0.5}, "list"),
        ("Platoon-v3", "num_vehicles=3", "dict"),
        ("Platoon-v7", {}, "Unknown platoon env"),
    ],
)
def test_bad_settings_are_named(id, config, message):
    with pytest.raises(UsageError, match=message):
        PlatoonEnv(id, config)


@pytest.mark.parametrize(
    ("id", "members", "values"),
    [("Platoon-v5", "state", "values"), ("Platoon-v6", "members", "severities")],
)
def test_info_shows_the_state_after_the_step(id, members, values):
    env = started(id)
    _, reward, _, _, first = env.step(3)
    assert (first["action"], first["reward"], len(first["cycled"])) == (3, reward, 1)
    assert first["attacker_action"] == env.last_target >= 0
    for key, name in (members, "members"), (values, "values"), ("probs",) * 2, ("obs_probs",) * 2:
        np.testing.assert_array_equal(first[key], getattr(env, name))
    second = env.step(0)[4]
    assert (second["attacker_action"], second["cycled"]) == (-1, ())
    assert first["modes"].all()
    assert not second["modes"].any()


@given(tasks(["Platoon-v6"]), seeds)
def test_v6_ends_on_the_expected_severity_of_a_member(task, seed):
    env = started(task[0], seed, **task[1])
    for action in np.random.default_rng(seed).integers(env.action_space.n, size=40):
        _, _, terminated, _, info = env.step(action)
        risks = (info["severities"] * info["probs"]).sum(axis=1)
        assert terminated == (risks * info["members"] >= 5).any()


@pytest.mark.parametrize("slots", [4, 8, 13, 32])
def test_v6_rounds_a_borderline_risk_as_numpy_does(slots):
    env = started("Platoon-v6", num_vehicles=1, num_vulns_max=slots, cycle_num=0)
    rng, outcomes = np.random.default_rng(0), set()
    for _ in range(200):
        severities = np.full((1, slots), 5, np.float32)
        probs = rng.dirichlet(np.ones(slots), 1).astype(np.float32)
        env.set_state([1], severities, probs, steps_done=1)
        outcomes.add(fatal := (severities * probs).sum(axis=1)[0] >= 5)
        assert env.step(0)[2] == fatal
    assert outcomes == {True, False}


@given(tasks(GAME_IDS), seeds)
def test_running_totals_equal_a_recount(task, seed):
    env, recounted = (started(task[0], seed, **task[1]) for _ in range(2))
    for action in np.random.default_rng(seed).integers(env.action_space.n, size=40):
        recounted.set_state()
        assert env.step(action)[1:4] == recounted.step(action)[1:4]


def test_a_fixed_instance_starts_every_episode():
    env = PlatoonEnv("Platoon-v3", values=[-4, -2.5], probs=np.array([1, 0.25]))
    for seed in range(3):
        assert env.reset(seed=seed)[0].tolist() == [0, 0, -4, -2.5, 1, 0.25]
        assert env.step(1)[1] == pytest.approx((-1 - 4) / 200)


def test_writing_into_an_array_changes_the_episode():
    env = started("Platoon-v3", num_vehicles=2)
    members = env.members
    env.values[:], env.probs[:] = -3, 1
    assert env.step(0)[0].tolist() == [0, 0, -3, -3, 1, 1]
    members[:] = 1
    assert env.step(0)[1] == pytest.approx(-6 / 200)


@pytest.mark.parametrize(
    "change",
    [{"probs": [0.5]}, {"probs": [2, 0]}, {"values": [np.nan, 0]}, {"steps_done": -1}],
    ids=str,
)
def test_a_bad_state_changes_nothing(change):
    env = started("Platoon-v3", num_vehicles=2)
    with pytest.raises(UsageError, match=next(iter(change))):
        env.set_state(members=[1, 1], **change)
    assert not env.members.any()


def test_every_action_has_a_name():
    env = PlatoonEnv("PlatoonDefense-v0", num_vehicles=2)
    assert env.get_action_meanings() == ["NOOP", "TOGGLE_0", "TOGGLE_1", "MONITOR_0", "MONITOR_1"]
