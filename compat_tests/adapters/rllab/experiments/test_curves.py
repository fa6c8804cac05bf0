"""The example launchers against what the real rllab wrote for them."""

import json

import numpy as np
import pytest

from compat_tests.support import run_gymport
from gymport.adapters.rllab.experiments import load_policy

from .parts import EXAMPLES, RECORDED, assert_gives_recorded_outputs, read_progress


@pytest.mark.parametrize(
    ("run", "settings_file"), [("trpo_puck", "variant.json"), ("vpg_corridor", "params.json")]
)
def test_an_unmodified_launcher_gives_rllabs_curve(tmp_path, run, settings_file):
    result = run_gymport("run", EXAMPLES / f"{run}.py", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    folder = tmp_path / "out" / run
    ours, theirs = (read_progress(place / "progress.csv") for place in (folder, RECORDED / run))
    assert list(ours) == list(theirs)
    assert len(ours["Iteration"]) == 20
    np.testing.assert_allclose(ours["AverageReturn"], theirs["AverageReturn"], rtol=1e-4)
    for column, expected in theirs.items():
        np.testing.assert_allclose(ours[column], expected, rtol=1e-3, atol=1e-3, err_msg=column)

    files = {path.name for path in folder.iterdir()}
    assert files == {"progress.csv", "debug.log", "params.pkl", "gymport.json", settings_file}
    name = json.loads((folder / settings_file).read_text())["exp_name"]
    assert f"| [{name}] itr #19 | 20 of 20 iterations done" in (folder / "debug.log").read_text()
    assert_gives_recorded_outputs(load_policy(folder / "params.pkl"), run, tolerance=1e-3)
