import json

import gymnasium
import numpy as np
import pytest

from compat_tests.support import DATA
from gymport.common.errors import UsageError
from gymport.envs.cloud.actions import ANALYZE, DELETE, RESTART, STOP, VERIFY
from gymport.envs.cloud.original_observation import PHASE_INDEX

from .playing import allows, play

pytestmark = pytest.mark.filterwarnings("ignore:.*CloudArena-v0 is out of date")

TRACES = [f"phase{phase}" for phase in range(6)] + [f"boss{boss}" for boss in range(1, 6)]
RESET = -1


def make(**settings):
    return gymnasium.make("CloudArena-v0", **settings)


@pytest.mark.parametrize("name", TRACES)
def test_the_original_trace_replays(name):
    with np.load(DATA / "cloud" / f"cloud-{name}.npz") as file:
        trace = dict(file)
    meta = json.loads(str(trace["meta"]))
    env = gymnasium.make(meta["id"], **meta["kwargs"])
    rows = []
    for action in trace["action"]:
        if action == RESET:
            seed = None if rows else meta["seed"]
            outcome = env.reset(seed=seed, options=meta.get("options"))[0], 0.0, False, False
        else:
            outcome = env.step(action)[:4]
        rows.append((*outcome, env.action_masks()))
    keys = "observation", "reward", "terminated", "truncated", "action_mask"
    for key, values in zip(keys, zip(*rows, strict=True), strict=True):
        np.testing.assert_allclose(np.array(values, float), trace[key], 0, 1e-6, err_msg=key)


def test_the_callers_lists_stay_shared():
    phase, steps = [0], [7]
    env = make(curriculum_ref=phase, global_step_ref=steps)
    env.reset(seed=0)
    phase[0] = 5
    assert env.step(0)[0][PHASE_INDEX] == 1
    assert (steps, env.curriculum_level) == ([8], 5)


def test_steps_draw_from_the_counter_and_not_the_seed():
    counter = [0]
    env = make(curriculum_ref=[5], global_step_ref=counter)

    def rewards():
        env.reset(seed=1)
        return [env.step(0)[1] for _ in range(20)]

    first = rewards()
    assert rewards() != first
    counter[0] = 0
    assert rewards() == first


def test_info_has_the_original_keys_and_describes_the_state():
    env = make()
    assert env.reset(seed=0)[1] == {}
    observation, *_, info = play(env, STOP, 3)
    risk, saved = observation[80], observation[93]
    assert saved > 0.1
    expected = {
        "win": 0,
        "cost_score": saved,
        "security_score": 1 - risk,
        "reliability_score": 1,
        "savings_pct": 100 * saved,
        "veto_rate": 0,
        "cascade_count": 0,
        "risk": risk,
        "chaos_active": False,
    }
    assert info == pytest.approx(expected)


def test_the_mask_and_the_veto_disagree_both_ways():
    env = make(curriculum_ref=[1])
    env.reset(seed=0)
    assert not allows(env, STOP, 4)
    assert play(env, STOP, 4)[4]["veto_rate"] == 0
    play(env, ANALYZE, 4)
    play(env, VERIFY, 4)
    assert allows(env, DELETE, 4)
    assert play(env, DELETE, 4)[4]["veto_rate"] == 1 / 4


def test_the_critical_resource_cannot_be_restarted():
    env = make(curriculum_ref=[5])
    env.reset(seed=0, options={"scenario": 3})
    play(env, ANALYZE, 0)
    observation, *_, info = play(env, RESTART, 0)
    assert (observation[0], info["veto_rate"]) == (0, 1 / 2)
    assert info["reliability_score"] <= 1 - 2.2 / 4.9 + 1e-9


@pytest.mark.parametrize(
    "settings",
    [
        {"curriculum_ref": 3},
        {"curriculum_ref": (3,)},
        {"curriculum_ref": [6]},
        {"curriculum_ref": [-1]},
        {"global_step_ref": 0},
        {"global_step_ref": ["0"]},
    ],
)
def test_a_bad_list_is_named(settings):
    with pytest.raises(UsageError, match=next(iter(settings))):
        make(**settings)


def test_the_seed_and_options_may_be_positional_as_in_the_original():
    by_name = make().reset(seed=3, options={"scenario": 2})[0]
    assert np.array_equal(make().reset(3, {"scenario": 2})[0], by_name)


@pytest.mark.parametrize("id", ["CloudArena-v0", "CloudArena-v1"])
def test_an_unknown_setting_is_named(id):
    with pytest.raises(UsageError, match="Unknown setting 'level'"):
        gymnasium.make(id, level=3)
