"""A clone of rll/rllab gives the curves that it gave on Theano 0.8.2."""

import json
import os
import shutil

import numpy as np
import pytest

from compat_tests.support import DATA, run_gymport

CLONE = os.environ.get("GYMPORT_RLLAB_CLONE")
RUNS = DATA / "theano" / "runs"
# Those of the recording. The SciPy of rllab's own time ran L-BFGS for longer.
PINS = "--pin", "numpy==1.15.4", "--pin", "scipy==1.1.0"
pytestmark = pytest.mark.skipif(not CLONE, reason="GYMPORT_RLLAB_CLONE names no clone of rllab")


def run_hosted(folder, *arguments):
    for file in RUNS.glob("*.py"):
        shutil.copy(file, folder)
    run = run_gymport("run", "--rllab", os.path.abspath(CLONE), *PINS, *arguments, cwd=folder)
    assert run.returncode == 0, run.stderr
    return run


def curves(path):
    return np.genfromtxt(path, delimiter=",", names=True)


@pytest.mark.parametrize(
    ("name", "columns", "rows", "tolerance"),
    [
        *[(name, None, 5, 1e-14) for name in ("ddpg", "cem", "tnpg", "vpg_gru")],
        *[(name, None, 5, 1e-9) for name in ("ppo", "erwr")],
        ("own_graph", None, 5, 1e-7),
        ("trpo_mlp_baseline", ["AverageReturn"], 5, 1e-5),
        ("reps", ["AverageReturn"], 3, 1e-5),
        ("trpo_gru", None, 5, 2e-3),
    ],
)
def test_a_run_gives_the_recorded_curves(tmp_path, name, columns, rows, tolerance):
    run_hosted(tmp_path, *(["own_graph.py"] if name == "own_graph" else ["zoo.py", name]))
    ours = curves(tmp_path / "out" / name / "progress.csv")
    recorded = curves(RUNS / "expected" / f"{name}.csv")
    for column in columns or recorded.dtype.names:
        np.testing.assert_allclose(
            ours[column][:rows], recorded[column][:rows], tolerance, tolerance, err_msg=column
        )


def test_cma_es_runs(tmp_path):
    run_hosted(tmp_path, "zoo.py", "cma_es")
    returns = curves(tmp_path / "out" / "cma_es" / "progress.csv")["AverageReturn"]
    assert len(returns) == 5
    assert np.isfinite(returns).all()


ACT = """
import json, sys
import joblib, numpy as np, rllab
policy = joblib.load(sys.argv[1])["policy"]
policy.reset()
action, info = policy.get_action(np.array(json.loads(sys.argv[2])))
print(info.get("mean", action).tolist())
"""


@pytest.mark.parametrize("name", ["ddpg.pkl", "trpo_gru.pkl"])
def test_a_snapshot_of_the_original_stack_gives_its_action(tmp_path, name):
    observation, action = json.loads((RUNS / "expected/policy_outputs.json").read_text())[
        name
    ].values()
    (tmp_path / "act.py").write_text(ACT)
    run = run_hosted(tmp_path, "act.py", RUNS / "expected" / name, observation)
    np.testing.assert_allclose(json.loads(run.stdout.splitlines()[-1]), action, rtol=1e-12)
