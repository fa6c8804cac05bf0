import collections
import importlib
import importlib.util
import inspect
import os
import pickle
import sys
from unittest import mock

import joblib
import numpy as np
import pytest

from compat_tests.adapters.rllab.experiments.parts import small
from gymport.adapters import legacy_imports, rllab
from gymport.adapters.hook.name_table import listed_names
from gymport.adapters.hook.real_modules import is_installed
from gymport.adapters.hook.registry import all_providers
from gymport.adapters.hook.settings import gym_api
from gymport.adapters.imports import name_table, restore_imports, serves_gym
from gymport.common.errors import MissingDependency, UsageError

# What public rllab projects import most.
WIDELY_USED = """
    misc.logger envs.normalized_env core.serializable misc.overrides envs.base misc.instrument
    baselines.linear_feature_baseline misc.ext algos.base envs.gym_env policies.gaussian_mlp_policy
    spaces sampler.utils algos.trpo misc.tensor_utils config sampler.parallel_sampler misc.autoargs
    envs.proxy_env misc.special baselines.zero_baseline plotter envs.env_spec
    optimizers.conjugate_gradient_optimizer policies.categorical_mlp_policy
"""


@pytest.fixture(autouse=True)
def old_names():
    restore_imports()
    legacy_imports()
    yield
    restore_imports()


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Writes files into a folder that is first on the path."""

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        monkeypatch.syspath_prepend(tmp_path)

    yield write
    for name in "platoonenv", "env_utils":
        sys.modules.pop(name, None)


def test_every_listed_name_is_there():
    assert {f"rllab.{name}" for name in WIDELY_USED.split()} <= name_table().keys()
    for provider in all_providers():
        names = [*dict(provider.module_files()), *provider.refusals]
        assert {name.partition(".")[0] for name in names} <= set(provider.roots)
    for old in name_table():
        if old.startswith("gym.") or is_installed(old.partition(".")[0]):
            continue
        module = importlib.import_module(old)
        assert [name for name in listed_names(old) if not hasattr(module, name)] == []


def test_the_two_gym_envs():
    import env_utils
    import gym_env
    from rllab.envs.gym_env import GymEnv

    assert GymEnv is rllab.StockGymEnv and gym_env.GymEnv is rllab.GymEnv
    assert env_utils.Dict is rllab.Dict


def test_old_modules_behave_like_modules():
    from rllab import config
    from rllab.misc import logger

    from gymport.adapters.rllab.api import config as ours

    with mock.patch.object(config, "LOG_DIR", "elsewhere"):
        assert ours.LOG_DIR == "elsewhere"
    assert ours.LOG_DIR.endswith("data")
    names = {}
    exec("from rllab.spaces import *", names)
    assert names["Box"] is rllab.Box and "record_tabular" in dir(logger)
    assert pickle.loads(pickle.dumps(logger)) is logger


def test_decorators_leave_a_class_as_it_is():
    from rllab.misc import autoargs
    from rllab.misc.overrides import overrides

    assert autoargs.arg("size", type=int)(autoargs.inherit(dict.__init__)(overrides(len))) is len


@pytest.mark.parametrize(
    "statement, message",
    [
        ("from rllab.envs.mujoco.ant_env import AntEnv", r"rllab.envs.mujoco.ant_env\. .*--rllab"),
        ("import rllab.envs.box2d.parser", r"box2d.parser\. .*--rllab"),
        ("from rllab.algos import ddpg", r"rllab.algos.ddpg\. .*TRPO and VPG"),
        ("from rllab.misc.ext import other", r"rllab.misc.ext.other\. .*docs/rllab.md"),
        ("import theano.tensor as TT", r"theano.tensor\. .*no Theano"),
    ],
)
def test_what_is_missing_gives_one_message(statement, message):
    with pytest.raises(MissingDependency, match=f"^gymport does not provide .*{message}"):
        exec(statement, {})


def test_asking_whether_a_module_exists_raises_nothing():
    assert importlib.util.find_spec("theano") is None
    assert importlib.util.find_spec("rllab.algos.ddpg") is None


def test_libraries_do_not_find_a_tensorflow():
    with pytest.raises(ModuleNotFoundError):
        exec(compile("import tensorflow", "/lib/site-packages/library.py", "exec"), {})


def test_our_modules_win_over_a_copy_which_fills_the_gaps(project, capsys):
    legacy_imports(rllab="builtin")
    project(
        {
            "rllab/__init__.py": "",
            "rllab/envs/__init__.py": "",
            "rllab/envs/base.py": "import theano",
            "rllab/envs/maze.py": "from .base import Env\nfrom ..spaces.ring import SIZE",
            "rllab/spaces/__init__.py": "import theano",
            "rllab/spaces/ring.py": "SIZE = 3",
            "rllab/algos/ddpg.py": "import rllab.algos.replay",
            "rllab/algos/replay.py": "import pyprind_of_old",
            "rllab/misc/broken.py": "1 / 0",
            "sandbox/me/launch.py": "from sandbox.rocky.tf.spaces import Box",
        }
    )
    from rllab.envs import maze
    from sandbox.me.launch import Box

    assert (maze.Env, maze.SIZE, Box) == (rllab.Env, 3, rllab.Box)
    ddpg = importlib.import_module("rllab.algos.ddpg")
    with pytest.raises(MissingDependency, match=r"replay, and your copy of it needs pyprind_of"):
        ddpg.rllab.algos.replay.Pool()
    with pytest.raises(ZeroDivisionError):
        importlib.import_module("rllab.misc.broken")
    assert capsys.readouterr().err.count("in place of the copy") == 1


@pytest.mark.parametrize("name", ["platoonenv", "env_utils"])
def test_a_users_own_module_is_not_shadowed(project, name):
    project({f"{name}.py": "MINE = True"})
    assert importlib.import_module(name).MINE


def test_a_mere_folder_does_not_hide_an_old_name(project):
    project({"env_utils/results.txt": ""})
    assert importlib.import_module("env_utils").Dict is rllab.Dict


def test_removed_aliases():
    assert np.zeros(1, np.float).dtype == np.float64 and np.int is int and np.Inf > 1e308
    assert np.cast["float32"]([1]).dtype == np.float32 and np.product([2, 3]) == 6
    assert isinstance([], collections.Iterable)
    assert inspect.getargspec(lambda a, **b: None).keywords == "b"


def test_joblib_still_reads_other_files(tmp_path):
    joblib.dump({"a": np.arange(3)}, tmp_path / "other.pkl", compress=3)
    assert joblib.load(tmp_path / "other.pkl")["a"].tolist() == [0, 1, 2]


def test_the_stand_in_serves_only_where_gym_is_absent():
    assert serves_gym() != is_installed("gym")


def test_flags_last_until_they_are_changed(monkeypatch):
    monkeypatch.delitem(sys.modules, "gym", raising=False)
    legacy_imports(stand_in_gym=True, gym_api="0.26")
    legacy_imports()
    assert serves_gym() and gym_api() == "0.26"


def test_flags_that_cannot_be_honoured_are_refused(project, monkeypatch):
    with pytest.raises(UsageError, match="Unknown gym API"):
        legacy_imports(gym_api="0.9")
    project({"gym/__init__.py": ""})
    with pytest.raises(UsageError, match="--stand-in-gym"):
        legacy_imports(gym_api="0.26")
    monkeypatch.setitem(sys.modules, "gym", collections)
    with pytest.raises(UsageError, match="imported already"):
        legacy_imports(stand_in_gym=True)


def test_restoring_leaves_no_trace():
    importlib.import_module("rllab.spaces")
    restore_imports()
    assert importlib.util.find_spec("rllab") is None
    assert "Iterable" not in vars(collections) and "float" not in vars(np)
    assert joblib.load.__module__.startswith("joblib")
    assert "startup" not in os.environ.get("PYTHONPATH", "")


def constructor(name, parameters, body="pass"):
    return f"import theano\nclass {name}:\n    def __init__(self, {parameters}):\n        {body}"


def test_an_argument_that_only_the_copy_understands_is_refused(project, capsys):
    legacy_imports(rllab="builtin")
    project(
        {
            "rllab/algos/npo.py": constructor("NPO", "step_size=0.01, entropy_weight=0, **kwargs"),
            "rllab/algos/batch_polopt.py": constructor("BatchPolopt", "**k", "k.get('bonus', 0)"),
            "rllab/algos/trpo.py": "print 'for Python 2'",
        }
    )
    from rllab.algos.trpo import TRPO
    from rllab.algos.vpg import VPG
    from sandbox.rocky.tf.algos.trpo import TRPO as TfTRPO

    for name, file in ("entropy_weight", "npo.py"), ("bonus", "batch_polopt.py"):
        with pytest.raises(UsageError, match=f"{name} is an argument of your own .*{file}"):
            small(TRPO, **{name: 0.5})
    small(TRPO, entropy_weight=0)
    small(VPG, step_size=0.5)
    small(TfTRPO, entropy_weight=0.5)
    assert "step_size has no effect on VPG" in capsys.readouterr().err


def test_other_defaults_and_a_removed_time_limit_in_the_copy_are_pointed_out(project, capsys):
    legacy_imports(rllab="builtin")
    project(
        {
            "rllab/algos/batch_polopt.py": constructor(
                "BatchPolopt", "env, gae_lambda=0.97, discount=0.99, sampler_cls=Mine"
            ),
            "rllab/policies/gaussian_mlp_policy.py": constructor(
                "GaussianMLPPolicy",
                "hidden_sizes=[32, 32], init_std=1, min_std=1e-6, dropout=0.5, noisy=False",
            ),
            "rllab/envs/gym_env.py": constructor("GymEnv", "env_name", "env = env.env"),
        }
    )
    for _ in range(2):
        from rllab.algos.trpo import TRPO  # noqa: F401
        from rllab.envs.gym_env import GymEnv  # noqa: F401
        from rllab.policies.gaussian_mlp_policy import GaussianMLPPolicy  # noqa: F401

    _, default, limit, added = capsys.readouterr().err.splitlines()
    assert "gae_lambda=0.97" in default and "import GymEnv from gym_env" in limit
    assert "dropout=0.5" in added and "no such argument" in added


def test_a_name_that_the_copy_adds_to_one_of_our_modules(project):
    legacy_imports(rllab="builtin")
    project({"rllab/misc/ext.py": "def mine(): pass"})
    with pytest.raises(MissingDependency, match=r"ext\.mine\. Its module replaces your .*ext\.py"):
        exec("from rllab.misc.ext import mine", {})
