"""A pickle that names a module of an earlier release still opens."""

import importlib
import pickle

import pytest

from compat_tests.support import DATA
from gymport.adapters.rllab.experiments.snapshots import load_policy, open_snapshot


def test_a_snapshot_that_names_former_modules_opens_whole():
    snapshot = open_snapshot(DATA / "rllab" / "snapshot_v1_gym_env.pkl")
    observation = snapshot["env"].reset()
    means = [
        policy.get_action(observation)[1]["mean"]
        for policy in (snapshot["policy"], load_policy(DATA / "rllab" / "snapshot_v1_gym_env.pkl"))
    ]
    assert means[0] == means[1] != 0
    assert snapshot["algo"].n_itr == 1 and snapshot["env"].horizon == 200


def test_a_plain_pickle_that_names_a_former_module_opens():
    assert pickle.loads(b"cgymport.adapters.rllab.spaces\nDiscrete\n(I3\ntR.").n == 3


def test_a_module_of_a_former_package_is_not_loaded_twice():
    from gymport.common.streams import PrivateStreams

    assert pickle.loads(b"cgymport.adapters.common.streams\nPrivateStreams\n.") is PrivateStreams


def test_a_module_that_never_was_is_not_found():
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("gymport.adapters.legacy.nothing")
