"""A snapshot of a hosted rllab is replayed with that rllab."""

import json
import subprocess
import sys

import pytest

from compat_tests.adapters.providers.rllab_hosted.project import copy_project, run, write
from compat_tests.support import framework, run_gymport

framework("pytensor")

POLICY = """
    import numpy as np

    class Forward:
        def reset(self):
            pass

        def get_action(self, observation):
            return np.ones(1), {}
"""
SAVE = """
    import joblib
    from rllab.envs.walk import Walk
    from rllab.misc.forward import Forward
    joblib.dump({"env": Walk(), "policy": Forward()}, "params.pkl", compress=3)
"""
LATE_IMPORT = """    from rllab.misc.forward import Forward
            assert isinstance(self, Forward)
            return np"""
FIND = """
import os, sys, gymnasium
from gymport.agents.lookup import find_policy

env = gymnasium.make("Pendulum-v1")
before = list(sys.path), list(sys.meta_path), os.environ.get("PYTHONPATH")
for policy in [find_policy("params.pkl", env) for _ in range(2)]:
    print(*policy(env.reset()[0]))
assert (sys.path, sys.meta_path, os.environ.get("PYTHONPATH")) == before
assert "rllab" not in sys.modules
"""


def test_the_copy_is_found_above_the_snapshot_or_named(tmp_path):
    project = copy_project(tmp_path / "my project")
    write(project / "rllab" / "misc" / "forward.py", POLICY)
    run(project, SAVE)

    def mean_return(*arguments):
        done = run_gymport("eval", *arguments, "--episodes", 20, "--json", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        assert "hosting the rllab" in done.stderr
        return json.loads(done.stdout)["mean_return"]

    # Five strides from a start between 0 and 1 earn 1 + 2 + ... + 5, and five times the start.
    found = mean_return(project / "params.pkl", "--trust")
    assert found == pytest.approx(17.5, abs=1)
    (project / "params.pkl").rename(tmp_path / "params.pkl")
    assert mean_return("params.pkl", "--rllab", project) == found


def test_find_policy_borrows_the_copy_for_each_call(tmp_path):
    project = copy_project(tmp_path / "project")
    write(project / "rllab" / "misc" / "forward.py", POLICY.replace("    return np", LATE_IMPORT))
    run(project, SAVE)
    done = subprocess.run(
        [sys.executable, "-I", "-c", FIND], cwd=project, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.split()) == (0, ["1.0", "1.0"]), done.stderr
