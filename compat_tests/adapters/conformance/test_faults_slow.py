"""Each deliberate fault is found by the right check, at the right place, in every API."""

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from gymport.adapters.conformance import run_checks
from gymport.adapters.convert import to_gymnasium
from gymport.adapters.rllab.bridge.outgoing import ToRllab
from gymport.envs.grid.env import GridReachEnv

from .walks import LATE, LENGTH, WALKS, GymnasiumWalk, GymWalk

# fault: the check that finds it, then the step, the field, and words of the two values and the fix
FAULTS = {
    "raises": ("steps", LATE, "step()", "no exception", "KeyError: 'fuel'", "walks.py, line"),
    "exits": ("steps", LATE, "step()", "no exception", "SystemExit", "walks.py, line"),
    "wrong count": ("steps", LATE, "step()", "(observation, reward,", "results", "half ported"),
    "nan reward": ("steps", LATE, "reward", "finite", "nan", "every branch"),
    "leaves its space": ("spaces", LATE, "observation[1]", "to 100.0", "101.0", "inside"),
    "nan observation": ("spaces", LATE, "observation[0]", "from -100.0", "nan", "NaN"),
    "wrong shape": ("spaces", LATE, "observation.shape", "(2,)", "(1, 2)", "agree"),
    "reused buffer": ("buffers", LATE, "observation[0]", ".", ".", "copy"),
    "live info": ("buffers", LATE, "info['trail'][0]", "1.0", "2.0", "copy"),
    "ignores the seed": ("seeding", 0, "observation[0]", ".", ".", "seed reaches"),
    "entropy": ("seeding", LATE, "reward", ".", ".", "seed reaches"),
    "remembers": ("seeding", LATE, "reward", ".", ".", "counters"),
    "mark without an end": ("truncation", LATE, "truncated", "True", "False", "time limit"),
    "holds a lock": ("pickling", 0, "pickle(env)", "no exception", "lock", "__getstate__"),
    "pickle drops rng": ("pickling", 20, "observation[0]", ".", ".", "generator"),
    "class state": ("vectorising", LATE, "reward", ".", ".", "not in the class"),
}

every_api = pytest.mark.parametrize("api", WALKS)


def check(walk, fault=None, **options):
    return run_checks(walk, {"fault": fault}, **{"episodes": 1} | options)


@every_api
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_located(api, fault):
    name, step, field, expected, actual, fix = FAULTS[fault]
    report = check(WALKS[api], fault)
    found = report.faults[name]
    assert (found.episode, found.step, found.field) == (1, step, field)
    assert expected in found.expected and actual in found.actual and fix in found.fix
    assert found.expected != found.actual
    assert list(report.faults) == [name] and found.blame == "env", str(report)


@every_api
def test_a_flag_that_is_no_boolean(api):
    found = check(WALKS[api], "none flag").faults["steps"]
    assert (found.step, found.actual) == (LATE, "None")
    assert found.field == ("terminated" if api == "gymnasium" else "done")


@every_api
def test_only_rllab_may_draw_from_the_global_generator(api):
    report = check(WALKS[api], "global generator")
    if api == "rllab":
        assert report.passed, str(report)
    else:
        assert list(report.faults) == ["seeding"]
        assert report["vectorising"].follows_from == "seeding"
        assert report.faults["seeding"].step == LATE
        assert "np.random" in report.faults["seeding"].fix


@every_api
@pytest.mark.parametrize("fault", ["none in info", "int and float in info"])
def test_an_info_value_that_a_vector_env_cannot_pack(api, fault):
    report = check(WALKS[api], fault)
    assert list(report.faults) == ["vectorising"]
    found = report.faults["vectorising"]
    assert (found.episode, found.step, found.field) == (1, LATE, "info['target']")


@pytest.mark.parametrize("walk", [GymnasiumWalk, GymWalk])
def test_a_cast_by_the_adapter_is_never_silent(walk):
    report = check(walk, "float64")
    if walk.observation_space.contains(np.zeros(2)):  # gym allowed it up to 0.19.
        assert report.passed, str(report)
    else:
        found = report.faults["spaces"]
        assert (found.step, found.expected, found.actual) == (LATE, "float32", "float64")
    if walk is GymWalk and walk.observation_space.low.dtype == np.float32:
        assert "rounded" in report["to_gymnasium"].remark


def test_a_render_that_draws_a_random_number():
    report = check(GymnasiumWalk, "render draws")
    assert list(report.faults) == ["to_retro"]
    assert "render()" in report.faults["to_retro"].fix


def test_a_clock_in_the_info_is_set_aside_and_named():
    report = check(GymnasiumWalk, "clock in info")
    assert report.passed, str(report)
    assert "info['elapsed']" in report["seeding"].remark


def test_an_endless_env_is_cut_and_says_so():
    report = check(GymWalk, "never ends", episodes=2, max_steps=55)
    assert report.passed, str(report)
    assert (report.episode_lengths, report.episodes_cut) == ([55, 55], 2)
    assert "at most 55; 2 did not end" in str(report)


def test_a_fault_in_a_later_episode():
    class Tiring(GymnasiumWalk):
        def observe(self):
            return super().observe() + np.float32(200 * (self.resets == 3 and self.time == 9))

    found = check(Tiring, episodes=3).faults["spaces"]
    assert (found.episode, found.step) == (3, 9)


def test_a_buffer_that_is_reused_much_later():
    class Ring(GymnasiumWalk):
        def observe(self):
            ring = vars(self).setdefault("ring", np.zeros((30, 2), np.float32))
            ring[self.time % 30] = super().observe()
            return ring[self.time % 30]

    assert check(Ring).faults["buffers"].step == 0


def test_an_env_that_edits_its_action():
    class Clipping(GymnasiumWalk):
        action_space = spaces.Box(-1, 1, (2,), np.float32)

        def step(self, action):
            action[1] = 0
            return super().step(action[0] > 0)

    report = check(Clipping)
    assert {name: fault.field for name, fault in report.faults.items()} == {"buffers": "action[1]"}


def test_a_nested_observation_names_its_part():
    class Nested(GymnasiumWalk):
        observation_space = spaces.Dict(arm=spaces.Tuple([spaces.Discrete(2), spaces.Discrete(30)]))

        def observe(self):
            return {"arm": (0, self.time)}

    found = check(Nested).faults["spaces"]
    assert (found.step, found.field, found.actual) == (30, "observation['arm'][1]", "30")


class LateBonus(GridReachEnv):
    def step(self, action):
        observation, reward, *rest = super().step(0)
        self.taken = getattr(self, "taken", 0) + 1
        return observation, reward + (self.taken == LATE), *rest


class RewardFromState(GridReachEnv):
    def step(self, action):
        observation, _, *rest = super().step(0)
        self.taken = getattr(self, "taken", 0) + 1
        return observation, self.compute_reward(None, None, {}), *rest

    def compute_reward(self, achieved_goal, desired_goal, info):
        return -float(getattr(self, "taken", 0) >= LATE)


@pytest.mark.parametrize(("env", "step"), [(LateBonus, LATE), (RewardFromState, 1)])
def test_the_goal_contract(env, step):
    found = run_checks(env, episodes=1, max_steps=LENGTH).faults["goals"]
    assert (found.step, found.field) == (step, "compute_reward()")
    assert (found.expected, found.actual) in [("0.0", "-1.0"), ("-0.0", "-1.0")]


def test_a_constructor_that_raises_is_a_fault():
    report = run_checks(lambda: 1 / 0)
    assert report.faults["steps"].field == "constructor"
    assert "ZeroDivisionError" in str(report)


def test_a_reset_that_raises_skips_the_rest():
    class Stillborn(GymnasiumWalk):
        def begin(self):
            raise OSError("no licence")

    report = check(Stillborn)
    assert report.faults["steps"].field == "reset()"
    assert {result.status for result in report.results[1:]} == {"skipped"}


def test_an_adapter_that_changes_a_number_is_caught(monkeypatch):
    def lossy(*arguments):
        return gymnasium.wrappers.TransformReward(to_gymnasium(*arguments), np.float32)

    monkeypatch.setattr("gymport.adapters.conformance.subject.to_gymnasium", lossy)
    ((name, found),) = check(GymWalk).faults.items()
    assert (name, found.step, found.field, found.blame) == ("to_gymnasium", 1, "reward", "gymport")


def test_an_adapter_that_loses_a_truncation_is_caught(monkeypatch):
    real_step = ToRllab.step

    def step(self, action):
        result = real_step(self, action)
        result.info.pop("TimeLimit.truncated", None)
        return result

    monkeypatch.setattr(ToRllab, "step", step)
    found = check(GymnasiumWalk).faults["truncation"]
    assert (found.step, found.field, found.actual) == (LENGTH - 1, "terminated", "True")
    assert "to_rllab" in found.fix and found.blame == "gymport"


def test_large_observations_shorten_the_run(monkeypatch):
    class Camera(gymnasium.ObservationWrapper):
        def observation(self, observation):
            return np.zeros(2**18, np.uint8)

    def make():
        env = Camera(GymnasiumWalk())
        env.observation_space = spaces.Box(0, 255, (2**18,), np.uint8)
        return env

    monkeypatch.setattr("gymport.adapters.conformance.direct.MAX_BYTES", 2**21)
    report = run_checks(make, episodes=2)
    assert report.passed, str(report)
    assert report.episode_lengths == [3, 3]
    assert "cut early" in report["steps"].remark
