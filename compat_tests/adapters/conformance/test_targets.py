"""`check_conformance` on sound envs of each kind, and on mistaken arguments."""

import pickle
import random
import sys

import numpy as np
import pytest

from compat_tests.support import ROOT, framework
from gymport.adapters.conformance import ConformanceError, check_conformance
from gymport.adapters.gym.standin import registration
from gymport.common.errors import UsageError

from .walks import LATE, GymnasiumWalk, GymWalk, RllabWalk

BRIEFLY = {"episodes": 2, "max_steps": 45}


@pytest.mark.parametrize("id", ["CartPole-v1", "Pendulum-v1", "Blackjack-v1"])
def test_gymnasiums_own_envs_pass(id):
    assert check_conformance(id, **BRIEFLY)["to_rllab"].status == "passed"


def test_frozen_lake_loses_a_probability_in_a_vector_env():
    report = check_conformance("FrozenLake-v1", known_faults=["vectorising"], max_steps=100)
    found = report.faults["vectorising"]
    assert (found.field, found.expected[:5], found.actual) == ("info['prob']", "0.333", "0")


@pytest.mark.parametrize("id", ["CartPole-v0", "MountainCar-v0"])
def test_the_installed_gyms_own_envs_pass(id):
    gym = framework("gym")
    report = check_conformance(lambda: gym.make(id), episodes=2)
    assert report.api.startswith("gym ")
    assert report["truncation"].status == "passed"


@pytest.mark.parametrize("target", ["puck_env.py:PuckEnv", "corridor_env.py:CorridorEnv"])
def test_the_rllab_examples_pass(target):
    assert check_conformance(f"{ROOT}/examples/rllab/{target}", **BRIEFLY).api == "rllab"


def test_an_id_that_old_code_registered_is_run_in_its_own_api(monkeypatch):
    monkeypatch.delitem(sys.modules, "gym.envs.registration", raising=False)
    registration.register("CheckedWalk-v0", entry_point=GymWalk, max_episode_steps=LATE + 1)
    report = check_conformance(
        "CheckedWalk-v0", {"fault": "leaves its space"}, known_faults=["spaces"], episodes=1
    )
    assert (report.api, report.episode_lengths) == ("gym 0.21", [LATE + 1])


def test_an_rllab_horizon_and_a_given_limit_end_episodes():
    class Short(RllabWalk):
        horizon = 12

    assert check_conformance(Short, episodes=2).episode_lengths == [12, 12]
    report = check_conformance(Short, {"max_episode_steps": 20}, episodes=1)
    assert (report.episode_lengths, report.episodes_cut) == ([20], 0)


@pytest.mark.parametrize("role", [None, "attacker"])
@pytest.mark.parametrize("form", ["parallel_env", "env"])
def test_a_seat_of_a_pettingzoo_game(form, role):
    framework("pettingzoo")
    target = f"gymport.adapters.pettingzoo.platoon:{form}"
    report = check_conformance(target, {"id": "Platoon-v4"}, role=role, episodes=1)
    assert (report.api, report.role) == ("pettingzoo", role or "defender")


def test_an_openspiel_game():
    pyspiel = framework("pyspiel")
    framework("pettingzoo")
    report = check_conformance(lambda: pyspiel.load_game("tic_tac_toe"), episodes=2)
    assert (report.api, report["to_rllab"].status) == ("openspiel", "passed")


def test_a_dm_control_env(monkeypatch):
    monkeypatch.setenv("MUJOCO_GL", "disable")
    monkeypatch.delenv("DISPLAY", raising=False)
    suite = framework("dm_control.suite")
    report = check_conformance(lambda: suite.load("cartpole", "balance"), episodes=1, max_steps=20)
    assert (report.api, report["to_rllab"].status) == ("dm_control", "passed")


def test_a_goal_env_of_gymnasium_robotics(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    framework("gymnasium_robotics")
    assert check_conformance("PointMaze_UMaze-v3", **BRIEFLY)["goals"].status == "passed"


def test_a_fault_raises_with_the_table():
    with pytest.raises(
        ConformanceError, match=r"(?s)spaces failed.*step 37, observation\[1\]"
    ) as e:
        check_conformance(GymnasiumWalk, {"fault": "leaves its space"}, episodes=1)
    assert isinstance(e.value, AssertionError)
    assert list(e.value.report.faults) == ["spaces"]


def test_a_check_can_be_left_out():
    report = check_conformance(GymWalk, {"fault": "holds a lock"}, skip=["pickling"], episodes=1)
    assert report["pickling"].status == "skipped"


def test_a_known_fault_has_to_be_there():
    with pytest.raises(ConformanceError, match="seeding is in known_faults but did not fail"):
        check_conformance(GymnasiumWalk, known_faults=["seeding"], episodes=1)


def test_the_callers_generators_and_settings_are_left_alone():
    counter = [0]
    before = random.getstate(), pickle.dumps(np.random.get_state())
    check_conformance(RllabWalk, episodes=1)
    settings = {"global_step_ref": counter}
    check_conformance("CloudArena-v0", settings, known_faults=["seeding"], episodes=1, max_steps=9)
    assert (random.getstate(), pickle.dumps(np.random.get_state())) == before
    assert counter == [0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": GymnasiumWalk()}, "a function that makes it"),
        ({"target": lambda: 3}, "not an env"),
        ({"target": "Platon-v6"}, "Platoon-v6"),
        ({"target": "CartPole-v1", "settings": {"mass": 1}}, "mass"),
        ({"settings": {"falt": 1}}, "fault"),
        ({"known_faults": ["seedng"]}, "seeding"),
        ({"skip": ["picling"]}, "pickling"),
        ({"role": "attacker"}, "no roles"),
        ({"episodes": 0}, "episodes"),
        ({"episodes": 2000}, "1,000,000"),
        ({"seed": 2**32}, "seed"),
    ],
)
def test_a_mistake_is_no_fault_of_the_env(arguments, message):
    with pytest.raises(UsageError, match=message):
        check_conformance(**{"target": GymnasiumWalk} | arguments)
