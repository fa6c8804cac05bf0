"""What a release called a module or a name still leads to it."""

import importlib
import pickle

import pytest

from compat_tests.support import DATA
from gymport.adapters import convert, moved
from gymport.adapters.rllab.experiments.snapshots import load_policy, open_snapshot

NEED_EXTRAS = {
    f"adapters.retro.{name}" for name in ("displays", "emulator", "parallel", "scenario", "vec_env")
}


@pytest.mark.parametrize("old", sorted(moved.MOVED_MODULES.keys() - NEED_EXTRAS))
def test_a_former_module_has_all_that_its_successor_has(old):
    former = importlib.import_module(f"gymport.{old}")
    present = importlib.import_module(f"gymport.{moved.MOVED_MODULES[old]}")
    for name, value in vars(present).items():
        if getattr(value, "__module__", None) == present.__name__:
            assert getattr(former, name) is value


def test_a_name_that_left_its_module_is_found_there():
    for old, homes in moved.MOVED_NAMES.items():
        for name, home in homes.items():
            former = importlib.import_module(f"gymport.{old}")
            present = importlib.import_module(f"gymport.{home}")
            assert getattr(former, name) is vars(present)[name]


def test_the_conversions_are_still_in_their_frameworks_packages():
    from gymport.adapters.gym import to_gym
    from gymport.adapters.rllab import config, to_rllab
    from gymport.adapters.rllab.api import config as present

    assert (to_gym, to_rllab, config) == (convert.to_gym, convert.to_rllab, present)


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
