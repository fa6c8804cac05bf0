"""These run where GYMPORT_RLLAB_CLONE names a clone of rll/rllab. They work on a copy of it."""

import csv
import os
import shutil

import pytest

from compat_tests.adapters.providers.rllab_hosted.project import run, sources
from compat_tests.support import framework, run_gymport

CLONE = os.environ.get("GYMPORT_RLLAB_CLONE")
if not CLONE:
    pytest.skip("GYMPORT_RLLAB_CLONE is not set", allow_module_level=True)
framework("pytensor")

STUBBED_RUN = """
from examples.point_env import PointEnv
from rllab.algos.trpo import TRPO
from rllab.baselines.zero_baseline import ZeroBaseline
from rllab.envs.normalized_env import normalize
from rllab.misc.instrument import stub
from rllab.policies.gaussian_mlp_policy import GaussianMLPPolicy
stub(globals())
env = normalize(PointEnv())
algo = TRPO(env=env, policy=GaussianMLPPolicy(env.spec, hidden_sizes=(4,)),
            baseline=ZeroBaseline(env.spec), batch_size=20, max_path_length=5, n_itr=3)
run_experiment_lite(algo.train(), log_dir="out", n_parallel=2, seed=1, mode="ec2")
"""


def column(table, name):
    with table.open() as file:
        return [float(row[name]) for row in csv.DictReader(file)]


def test_an_edited_clone_trains_with_workers_and_resumes(tmp_path):
    ignored = shutil.ignore_patterns(".git", "data", "docs", "config_personal.py")
    clone = shutil.copytree(CLONE, tmp_path / "clone", ignore=ignored)
    wrapper = clone / "rllab" / "envs" / "normalized_env.py"
    wrapper.write_text(wrapper.read_text().replace("reward * self._scale_reward", "2.0"))
    before = sources(clone)

    run(tmp_path, STUBBED_RUN, "--local", "--rllab", clone)
    assert column(tmp_path / "out" / "progress.csv", "MaxReturn") == [10, 10, 10]

    resume = clone / "scripts" / "resume_training.py"
    done = run_gymport("run", resume, "out/itr_0.pkl", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert column(tmp_path / "out" / "progress.csv", "Iteration") == [1, 2]
    assert column(tmp_path / "out" / "progress.part1.csv", "Iteration") == [0, 1, 2]
    assert sources(clone) == before
