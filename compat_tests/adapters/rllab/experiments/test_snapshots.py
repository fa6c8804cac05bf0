import os
import pickle
import sys
import threading
import zlib

import joblib
import numpy as np
import pytest

from gymport.adapters.rllab.api import seeding
from gymport.adapters.rllab.api.base import EnvSpec
from gymport.adapters.rllab.api.spaces import Box, Dict, Discrete, Product
from gymport.adapters.rllab.envs.gym_env import GymEnv
from gymport.adapters.rllab.experiments import load_policy, snapshots
from gymport.adapters.rllab.experiments.models import nonlinearities
from gymport.adapters.rllab.experiments.models.network import MLP
from gymport.adapters.rllab.experiments.models.policies import GaussianMLPPolicy
from gymport.adapters.rllab.experiments.tf import models as tf_models
from gymport.common.errors import UsageError

from .parts import RECORDED, Doors, Drift, assert_gives_recorded_outputs

SPEC = Drift().spec
NESTED = EnvSpec(Dict({"a": Product(Discrete(np.int64(2)), Box(0, 1, (2, 2)))}), SPEC.action_space)


class MakesFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


def assert_same_policy(loaded, policy):
    assert type(loaded) is type(policy)
    observation = policy.observation_space.sample()
    np.testing.assert_equal(loaded.get_action(observation)[1], policy.get_action(observation)[1])


@pytest.mark.parametrize("run", ["trpo_puck", "vpg_corridor"])
def test_rllabs_snapshots_give_their_outputs_and_import_nothing(run):
    load_policy(RECORDED / "snapshot_v1.pkl")
    before = set(sys.modules)
    policy = load_policy(RECORDED / run / "params.pkl")
    assert set(sys.modules) == before
    assert_gives_recorded_outputs(policy, run)


@pytest.mark.parametrize("file", ["snapshot_v1.pkl", "snapshot_v2.pkl"])
def test_a_snapshot_of_each_version_opens(file):
    assert_gives_recorded_outputs(load_policy(RECORDED / file), "trpo_puck", 1e-3)


@pytest.mark.parametrize(("version", "id"), [(1, "Pendulum-v1"), (2, "Pendulum-v0")])
def test_a_retired_id_keeps_the_env_that_it_stood_for(tmp_path, monkeypatch, version, id):
    monkeypatch.setattr("gymport.adapters.rllab.api.snapshot_format.FORMAT_VERSION", version)
    snapshots.save_snapshot(tmp_path / "a.pkl", {"env": GymEnv("Pendulum-v0")})
    assert joblib.load(tmp_path / "a.pkl")["env"].env_id == id


def test_loading_draws_no_random_numbers(monkeypatch):
    monkeypatch.setattr(seeding, "_weights", np.random)
    load_policy(RECORDED / "trpo_puck" / "params.pkl")
    assert np.random.rand() == np.random.RandomState(0).rand()


@pytest.mark.parametrize(
    "build",
    [
        lambda: GaussianMLPPolicy(NESTED, [3], adaptive_std=True, output_nonlinearity=np.tanh),
        lambda: GaussianMLPPolicy(SPEC, hidden_nonlinearity=nonlinearities.very_leaky_rectify),
        lambda: GaussianMLPPolicy(SPEC, std_network=MLP(2, (), None, None, input_shape=(3,))),
        lambda: tf_models.GaussianMLPPolicy("p", SPEC, std_parametrization="softplus"),
        lambda: tf_models.CategoricalMLPPolicy("p", Doors().spec, (3,), nonlinearities.relu),
    ],
)
def test_our_snapshots_open_both_ways(tmp_path, build):
    policy, path = build(), tmp_path / "params.pkl"
    policy.set_param_values(np.random.normal(size=policy.get_param_values().shape))
    snapshots.save_snapshot(path, {"itr": 3, "policy": policy, "note": lambda: "kept"})
    assert_same_policy(load_policy(path), policy)
    whole = joblib.load(path)
    assert (list(whole), whole["note"]()) == (["itr", "policy", "note"], "kept")
    assert_same_policy(whole["policy"], policy)


def test_a_snapshot_with_the_names_of_the_tf_sandbox(tmp_path):
    policy = tf_models.GaussianMLPPolicy("p", SPEC, hidden_nonlinearity=nonlinearities.relu)
    data = pickle.dumps({"policy": policy}, 2)
    for ours, theirs in [
        (type(policy), "sandbox.rocky.tf.policies.gaussian_mlp_policy"),
        (Box, "sandbox.rocky.tf.spaces.box"),
        (EnvSpec, "rllab.envs.env_spec"),
        (nonlinearities.relu, "tensorflow.python.ops.gen_nn_ops"),
    ]:
        data = data.replace(ours.__module__.encode(), theirs.encode())
    assert b"gymport" not in data
    (tmp_path / "params.pkl").write_bytes(zlib.compress(data))
    assert_same_policy(load_policy(tmp_path / "params.pkl"), policy)


def _early_joblib(content, path):
    data = pickle.dumps(content, 2)
    path.write_bytes(b"ZF" + hex(len(data)).ljust(19).encode() + zlib.compress(data))


@pytest.mark.parametrize(
    "dump",
    [
        joblib.dump,
        lambda content, path: joblib.dump(content, path, compress=("gzip", 3)),
        lambda content, path: path.write_bytes(pickle.dumps(content, 0)),
        lambda content, path: path.write_bytes(pickle.dumps(content["policy"], 5)),
        _early_joblib,
    ],
)
def test_other_ways_of_saving(tmp_path, dump):
    policy = GaussianMLPPolicy(SPEC)
    dump({"infos": np.array([{}, None]), "set": {1}, "policy": policy}, tmp_path / "saved.pkl")
    assert_same_policy(load_policy(tmp_path / "saved.pkl"), policy)


def test_load_policy_calls_nothing_that_the_file_names(tmp_path):
    policy, path, call = GaussianMLPPolicy(SPEC), tmp_path / "a.pkl", MakesFolder(tmp_path / "ran")
    for dump in joblib.dump, lambda content, path: snapshots.save_snapshot(path, content):
        dump({"env": call, "infos": np.array([call]), "policy": policy}, path)
        assert_same_policy(load_policy(path), policy)
        dump({"policy": call}, path)
        with pytest.raises(UsageError, match=r"needs \w+\.mkdir.*joblib.load"):
            load_policy(path)
    assert not (tmp_path / "ran").exists()


def test_a_subclass_is_not_mistaken_for_the_stock_policy(tmp_path):
    class Greedy(GaussianMLPPolicy):
        pass

    snapshots.save_snapshot(tmp_path / "a.pkl", {"policy": Greedy(SPEC)})
    with pytest.raises(UsageError, match="code from its launcher"):
        load_policy(tmp_path / "a.pkl")


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("gymport.adapters.rllab.api.snapshot_format.FORMAT_VERSION", 3)
        snapshots.save_snapshot(tmp_path / "a.pkl", {"policy": GaussianMLPPolicy(SPEC)})
    for load in load_policy, joblib.load, snapshots.open_snapshot:
        with pytest.raises(UsageError, match=r"version 3.*Upgrade"):
            load(tmp_path / "a.pkl")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "cut short"),
        (b"Iteration,AverageReturn\n", "not an rllab snapshot"),
        ((RECORDED / "trpo_puck" / "params.pkl").read_bytes()[:5000], "cut short"),
        (pickle.dumps({"qf": 1, "itr": 2}), "Its keys are: qf, itr"),
        (pickle.dumps([1]), "holds a list"),
    ],
    ids=["empty", "csv", "cut", "no policy", "list"],
)
def test_a_file_without_a_policy_is_explained(tmp_path, content, message):
    (tmp_path / "a.pkl").write_bytes(content)
    with pytest.raises(UsageError, match=message):
        load_policy(tmp_path / "a.pkl")


@pytest.mark.parametrize("file", ["trpo_puck/params.pkl", "snapshot_v1.pkl"])
@pytest.mark.parametrize("length", [0, 3000, -2])
def test_old_scripts_get_one_message_for_a_cut_snapshot(tmp_path, file, length):
    (tmp_path / "a.pkl").write_bytes((RECORDED / file).read_bytes()[:length])
    with pytest.raises(UsageError, match="cut short"):
        snapshots.load_snapshot(tmp_path / "a.pkl", original=joblib.load)


def test_a_failed_save_keeps_the_last_snapshot(tmp_path):
    snapshots.save_snapshot(tmp_path / "params.pkl", {"itr": 0})
    with pytest.raises(UsageError, match="Serializable"):
        snapshots.save_snapshot(tmp_path / "params.pkl", {"env": threading.Lock()})
    assert joblib.load(tmp_path / "params.pkl") == {"itr": 0}
    assert len(list(tmp_path.iterdir())) == 1
