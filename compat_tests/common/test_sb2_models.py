"""Models of stable-baselines 2.10.2 open without it. `data/sb2/save_models.py` made them."""

import os
import pickle
import shutil
from pathlib import Path

import gymnasium
import numpy as np
import pytest

from compat_tests.support import DATA
from gymport.agents.lookup import find_policy
from gymport.common.errors import UsageError
from gymport.common.sb2_models import Sb2Policy, sb2_pins


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DATA / "sb2", tmp_path / "models"))


def opened(name):
    return find_policy(name, gymnasium.make("Pendulum-v1"))


def assert_acts_as_recorded(name):
    policy, record = opened(name), np.load(f"{name}.npz")
    policy.sample = False
    np.testing.assert_allclose([policy(x) for x in record["seen"]], record["actions"], atol=1e-5)


@pytest.mark.parametrize("name", ["scaled.pkl", "ddpg.zip"])
def test_a_model_takes_the_actions_that_the_library_took(name):
    assert_acts_as_recorded(name)


def test_running_averages_take_their_arguments_from_the_zoos_config():
    os.remove("scaled/vecnormalize.pkl")
    config = "!!python/object/apply:collections.OrderedDict\n- - [normalize, {}]\n"
    Path("scaled/config.yml").write_text(config.format("\"{'clip_obs': 2.0}\""))
    assert_acts_as_recorded("scaled.pkl")
    Path("scaled/config.yml").write_text(config.format("false"))
    assert not opened("scaled.pkl").scale.moments


def test_a_seed_repeats_the_drawn_actions():
    policy, actions = opened("scaled.pkl"), []
    for seed in 1, 1, 2:
        policy.reset(seed)
        actions.append([policy(np.zeros(3)).item() for _ in range(5)])
    assert actions[0] == actions[1] != actions[2]


def test_stored_code_does_not_run():
    stored = Path("scaled.pkl").read_bytes()
    call = b"cos\nmkdir\n(Vopened\ntR0"
    assert stored[-1:] == pickle.STOP
    Path("scaled.pkl").write_bytes(stored[:-1] + call + pickle.STOP)
    assert_acts_as_recorded("scaled.pkl")
    assert not Path("opened").exists()


def test_a_misfit_and_a_damaged_file_are_refused():
    with pytest.raises(UsageError, match="Use the env and wrappers of its training"):
        find_policy("ddpg.zip", gymnasium.make("CartPole-v1"))
    Path("cut.pkl").write_bytes(Path("scaled.pkl").read_bytes()[:-100])
    for read in Sb2Policy, sb2_pins:
        with pytest.raises(UsageError, match=r"cut\.pkl cannot be loaded"):
            read(Path("cut.pkl"))
