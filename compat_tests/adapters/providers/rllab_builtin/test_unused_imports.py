"""The built-in rllab lets an import pass that nothing uses, and has rllab's small stock names."""

import pickle
import runpy
import shlex
import textwrap

import numpy as np
import pytest

from gymport.adapters.imports import legacy_imports, restore_imports
from gymport.common import pickling
from gymport.common.errors import MissingDependency


@pytest.fixture
def run(tmp_path, monkeypatch):
    def script(source):
        (tmp_path / "script.py").write_text(textwrap.dedent(source))
        return runpy.run_path(str(tmp_path / "script.py"))

    monkeypatch.syspath_prepend(tmp_path)
    legacy_imports(rllab="builtin")
    yield script
    restore_imports()


@pytest.mark.parametrize(
    ("statement", "use"),
    [
        ("from rllab.envs.mujoco.swimmer_env import SwimmerEnv as X", "X()"),
        ("from rllab.algos import ddpg as X", "X.DDPG"),
        ("import rllab.algos.ddpg as X", "X.DDPG(1)"),
        ("from rllab.misc.instrument import launch_ec2 as X", "if X: pass"),
        ("from rllab.core.network import (\n MLP,\n ConvNetwork as X)", "X(1)"),
        ("from rllab.algos.cem import CEM as X\nclass Mine(X): pass", "Mine()"),
        ("from sandbox.rocky.tf.core.layers import DenseLayer as X", "X + 1"),
    ],
)
def test_it_fails_only_where_it_is_used_and_says_how_to_host(run, statement, use):
    passed = run(statement)["X"]
    with pytest.raises(MissingDependency, match=r"does not provide .*--rllab PATH"):
        run(f"{statement}\n{use}")
    with pytest.raises(MissingDependency, match="does not provide"):
        pickle.loads(pickling.dumps(passed))()


def test_an_import_that_expects_to_fail_still_does(run, tmp_path):
    (tmp_path / "needs_cem.py").write_text("from rllab.algos.cem import CEM")
    source = """
        failed = []
        try:
            from rllab.algos.ddpg import DDPG
        except ImportError:
            failed.append("directly")
        try:
            import needs_cem
        except ImportError:
            failed.append("in a module")
        from rllab.misc import instrument
        has_it = hasattr(instrument, "launch_ec2")
    """
    names = run(source)
    assert (names["failed"], names["has_it"]) == (["directly", "in a module"], False)


@pytest.mark.parametrize("source", ["from rllab.algos.cem import *", "import sandbox.me.mine"])
def test_what_cannot_wait_fails_at_once(run, source):
    with pytest.raises(MissingDependency, match="does not provide"):
        run(source)


def test_the_compiled_functions_of_the_policies(run):
    names = run("""
        from rllab.envs.env_spec import EnvSpec
        from rllab.policies.categorical_mlp_policy import CategoricalMLPPolicy
        from rllab.policies.gaussian_mlp_policy import GaussianMLPPolicy
        from rllab.spaces import Box, Discrete
        box = Box(-1, 1, (2,))
        normal = GaussianMLPPolicy(EnvSpec(box, box), init_std=2.0)
        choice = CategoricalMLPPolicy(EnvSpec(box, Discrete(3)))
    """)
    seen, normal, choice = np.ones(2), names["normal"], names["choice"]
    means, log_stds = normal._f_dist([seen])
    np.testing.assert_allclose(means, [normal.get_action(seen)[1]["mean"]])
    np.testing.assert_allclose(log_stds, np.log([[2, 2]]))
    np.testing.assert_allclose(choice._f_prob([seen]), [choice.get_action(seen)[1]["prob"]])


def test_stock_names_that_scripts_import(run):
    names = run("""
        from rllab.config_personal import *
        from rllab.misc.instrument import to_local_command
        from rllab.sampler.parallel_sampler import _get_scoped_G, _worker_set_policy_params
        options = {"a": "x y", "algo": {"_name": "trpo", "sizes": [1, 2]}, "flag": None}
        command = to_local_command(options, script="go.py")
    """)
    assert names["LOG_DIR"].endswith("data")
    assert names["_worker_set_policy_params"].__name__ == "_worker_set_policy_params"
    assert shlex.split(names["command"])[1:] == [
        *("go.py", "--a", "x y", "--algo", "trpo", "--algo_sizes", "1", "2", "--flag")
    ]


def test_the_replay_pool_keeps_the_latest_steps_and_no_state_spans_two_episodes(run):
    kind = run("from rllab.algos.util import ReplayPool")["ReplayPool"]
    pool = kind((1,), 1, 6, concat_observations=True, concat_length=2, rng=np.random.RandomState(0))
    for step in range(10):
        pool.add_sample([step], [-step], step / 2, step == 6)
    batch = pickle.loads(pickle.dumps(pool)).random_batch(50)
    states = batch["observations"][..., 0]
    assert set(map(tuple, states.tolist())) == {(4, 5), (5, 6), (7, 8)}
    np.testing.assert_array_equal(batch["next_observations"][..., 0], states + 1)
    np.testing.assert_array_equal(batch["rewards"], states[:, 1] / 2)
    np.testing.assert_array_equal(batch["next_actions"][:, 0], -states[:, 1] - 1)
    assert pool.concat_state([10]).tolist() == [[9], [10]]


def test_normalize_moves_its_statistics_by_a_thousandth_by_default(run):
    env = run("""
        import numpy as np
        from rllab.envs.base import Env, Step
        from rllab.envs.normalized_env import normalize
        from rllab.spaces import Box
        class Constant(Env):
            observation_space = action_space = Box(-1000, 1000, (1,))
            def reset(self):
                return np.array([1000.0])
            def step(self, action):
                return Step(self.reset(), 1000.0, False)
        env = normalize(Constant(), normalize_obs=True, normalize_reward=True)
    """)["env"]
    spread = np.sqrt(0.999 + 0.001 * 999**2)
    assert env.reset()[0] == pytest.approx(999 / spread)
    assert env.step(np.zeros(1))[1] == pytest.approx(1000 / spread)
