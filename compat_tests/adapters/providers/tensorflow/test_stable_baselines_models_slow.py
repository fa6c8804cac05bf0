"""gymport's reading of models of stable-baselines 2, against the library's own `predict`."""

import importlib.util
import json

import numpy as np
import pytest

from compat_tests.support import DATA, run_gymport
from gymport.common.errors import UsageError
from gymport.common.sb2_models import Sb2Policy

pytestmark = pytest.mark.skipif(
    not importlib.util.find_spec("stable_baselines"), reason="It needs stable_baselines."
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    result = run_gymport("run", DATA / "sb2/save_models.py", folder)
    assert result.returncode == 0, result.stderr
    return folder


def test_each_stock_policy_takes_the_librarys_actions(folder):
    records = sorted(folder.glob("*.npz"))
    assert len(records) >= 11
    for file in records:
        record, policy = np.load(file), Sb2Policy(folder / file.stem)
        policy.sample = False
        actions = [policy(x) for x in record["seen"]]
        assert len(np.unique(actions)) > 1, file.stem
        np.testing.assert_allclose(actions, record["actions"], atol=1e-4, err_msg=file.stem)


@pytest.mark.parametrize("name", ["a2c.zip", "plan.pkl", "buttons.zip", "choices.zip", "sac.zip"])
def test_drawn_actions_spread_as_the_librarys(folder, name):
    record, policy = np.load(folder / f"{name}.npz"), Sb2Policy(folder / name)
    assert policy.sample == (name != "sac.zip")
    policy.sample = True
    policy.reset(0)
    drawn = np.array([policy(record["seen"][0]) for _ in record["drawn"]])
    for measure in np.mean, np.std:
        np.testing.assert_allclose(measure(drawn, 0), measure(record["drawn"], 0), atol=0.1)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("lstm", "MlpLstmPolicy"), ("own", "the file itself contains"), ("swish", "act_fun")],
)
def test_an_unknown_network_is_refused(folder, name, cause):
    with pytest.raises(UsageError, match=cause):
        Sb2Policy(folder / f"{name}.zip")


def test_eval_takes_a_new_model(folder):
    model = folder / "a2c.zip"
    result = run_gymport("eval", "CartPole-v1", "--policy", model, "--episodes", "2", "--json")
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["mean_return"] > 5
