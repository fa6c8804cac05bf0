import base64
import json
import os
import pickle
import types
import zipfile

import cloudpickle
import gymnasium
import numpy as np
import pytest

from compat_tests.support import framework
from gymport.adapters.imports import legacy_imports
from gymport.agents.lookup import find_policy
from gymport.cli.main import execute
from gymport.common.errors import UsageError


class Marker:
    def __reduce__(self):
        return os.mkdir, ("opened",)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_snapshot_runs_its_code_only_on_trust(tmp_path, capsys):
    (tmp_path / "params.pkl").write_bytes(pickle.dumps({"policy": Marker()}, 2))
    command = ["eval", "CartPole-v1", "--policy", "params.pkl"]
    assert execute(command) == 2 and not (tmp_path / "opened").exists()
    said = capsys.readouterr().err
    assert "mkdir" in said and "--trust" in said
    execute([*command, "--trust"])
    assert (tmp_path / "opened").exists()


def test_a_module_that_came_with_a_snapshot_is_not_the_projects(tmp_path):
    (tmp_path / "download").mkdir()
    (tmp_path / "download/extra.py").write_text("open('opened', 'w')")
    (tmp_path / "download/params.pkl").write_bytes(b"\x80\x02cdownload.extra\nPolicy\n)\x81.")
    with pytest.raises(UsageError, match=r"download\.extra\.Policy.*--trust"):
        find_policy("download/params.pkl", gymnasium.make("CartPole-v1"))
    assert not (tmp_path / "opened").exists()


@pytest.fixture
def model_with(tmp_path):
    model = framework("stable_baselines3").PPO("MlpPolicy", "CartPole-v1", seed=0)
    model.save(tmp_path / "plain.zip")

    def write(**fields):
        with zipfile.ZipFile("plain.zip") as source, zipfile.ZipFile("model.zip", "w") as target:
            for name in source.namelist():
                content = source.read(name)
                if name == "data":
                    new = {
                        k: {":serialized:": base64.b64encode(x).decode()} for k, x in fields.items()
                    }
                    content = json.dumps(json.loads(content) | new)
                target.writestr(name, content)
        return find_policy("model.zip", gymnasium.make("CartPole-v1"))

    return write


def test_a_model_skips_what_acting_does_not_need_and_refuses_the_rest(model_with, tmp_path):
    marker = pickle.dumps(Marker())
    assert model_with(lr_schedule=marker, ep_info_buffer=marker)(np.zeros(4)) in (0, 1)
    with pytest.raises(UsageError, match=r"mkdir.*--trust"):
        model_with(policy_kwargs=marker)
    assert not (tmp_path / "opened").exists()


def test_an_old_model_opens_with_the_statistics_beside_it(model_with, tmp_path):
    moments = types.SimpleNamespace(mean=np.ones(4), var=np.full(4, 4.0))
    stored = types.SimpleNamespace(obs_rms=moments, norm_obs=True, clip_obs=1.5, epsilon=0.0)
    (tmp_path / "vecnormalize.pkl").write_bytes(pickle.dumps(stored))
    state = pickle.dumps({"n": 2, "shape": ()}, 2)[2:-1]
    policy = model_with(
        action_space=b"\x80\x02cgym.spaces.discrete\nDiscrete\n)\x81" + state + b"b."
    )
    policy.model.predict = lambda seen, *_, **__: (seen.tolist() == [0, 1, 1.5, -1], None)
    assert policy(np.array([1.0, 3.0, 9.0, -1.0])) == 1


def test_weights_load_beside_a_function_of_an_old_cloudpickle():
    def call(name, *arguments):
        return b"ccloudpickle.cloudpickle\n" + name + b"\n(" + b"".join(arguments) + b"tR"

    legacy_imports()
    code = call(b"_builtin_type", b"VCodeType\n") + b"(K\x01tR"
    function = call(b"_fill_function", call(b"_make_skel_func", code), b"}")
    schedule, weight = pickle.loads(b"\x80\x02(" + function + b"K\x07t.")
    assert weight == 7 and pickle.loads(cloudpickle.dumps(lambda: 3))() == 3
    with pytest.raises(UsageError, match="earlier Python"):
        schedule(0.5)
