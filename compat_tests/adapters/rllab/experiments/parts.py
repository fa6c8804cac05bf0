"""Small envs, and ways to run launchers, for the tests in this folder."""

import csv
import json
import shutil
import textwrap

import numpy as np

from compat_tests.support import DATA, ROOT, run_gymport
from gymport.adapters.rllab.api import logger
from gymport.adapters.rllab.api.base import Env, Step
from gymport.adapters.rllab.api.spaces import Box, Discrete
from gymport.adapters.rllab.experiments.models.baselines import LinearFeatureBaseline
from gymport.adapters.rllab.experiments.models.policies import GaussianMLPPolicy
from gymport.adapters.rllab.experiments.training.algorithms import TRPO

EXAMPLES = ROOT / "examples" / "rllab"
RECORDED = DATA / "rllab"


class Drift(Env):
    """Steer a point to the origin. Paths end by chance, so their lengths differ."""

    observation_space = Box(-np.inf, np.inf, (3,))
    action_space = Box(-1, 1, (2,))

    def reset(self):
        self.point = np.random.uniform(-1, 1, 3)
        return self.point

    def step(self, action):
        self.point = self.point + 0.1 * np.append(action, 0)
        return Step(self.point, -np.sum(self.point**2), np.random.rand() < 0.1)


class Doors(Drift):
    action_space = Discrete(3)

    def step(self, action):
        return Step(self.point, float(action == 2), False)


def small(algo=TRPO, policy=None, env=None, **settings):
    env = env or Drift()
    settings = {"batch_size": 60, "max_path_length": 10, "n_itr": 2, **settings}
    policy = policy or GaussianMLPPolicy(env.spec, hidden_sizes=(4,))
    baseline = settings.pop("baseline", LinearFeatureBaseline(env.spec))
    return algo(env=env, policy=policy, baseline=baseline, **settings)


def trained(algo):
    """Train, and return the logged rows as columns of numbers."""
    earlier = len(logger.tabular_history())
    algo.train()
    rows = logger.tabular_history()[earlier:]
    return {key: np.array([float(row[key]) for row in rows]) for key in rows[0]}


def read_progress(path):
    with open(path, newline="") as file:
        rows = list(csv.DictReader(file))
    return {key: np.array([float(row[key]) for row in rows]) for key in rows[0]}


def assert_gives_recorded_outputs(policy, run, tolerance=1e-12):
    for case in json.loads((RECORDED / run / "policy_outputs.json").read_text()):
        _, info = policy.get_action(case.pop("observation"))
        assert info.keys() == case.keys()
        for key, expected in case.items():
            np.testing.assert_allclose(info[key], expected, rtol=tolerance, atol=tolerance)


_PUCK_LAUNCHER = """
import numpy as np
from puck_env import PuckEnv
from rllab.algos.trpo import TRPO
from rllab.baselines.linear_feature_baseline import LinearFeatureBaseline
from rllab.envs.normalized_env import normalize
from rllab.misc import logger
from rllab.misc.instrument import VariantGenerator, run_experiment_lite, stub
from rllab.policies.gaussian_mlp_policy import GaussianMLPPolicy

def puck(env=None, **settings):
    env = normalize(env or PuckEnv())
    settings = {"batch_size": 100, "max_path_length": 20, "n_itr": 3, **settings}
    policy = GaussianMLPPolicy(env.spec, (8,))
    return TRPO(env=env, policy=policy, baseline=LinearFeatureBaseline(env.spec), **settings)
"""


def write_launcher(folder, body):
    """A launcher beside the example envs, in which `puck()` gives a small TRPO."""
    for name in ("puck_env.py", "corridor_env.py"):
        shutil.copy(EXAMPLES / name, folder)
    (folder / "launcher.py").write_text(_PUCK_LAUNCHER + textwrap.dedent(body))
    return folder / "launcher.py"


def launch(folder, body, status=0):
    result = run_gymport("run", write_launcher(folder, body), cwd=folder)
    assert result.returncode == status, result.stderr
    return result
