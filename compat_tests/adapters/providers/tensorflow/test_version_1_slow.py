"""Whole programs on the real TensorFlow. Each process costs seconds, so each checks much."""

import csv
import importlib.util
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from compat_tests.support import DATA, run_gymport

RUNS = DATA / "tensorflow"
PIN = "--pin", "tensorflow==1.15.0"
NOTICE = "gymport: running as on"


def needs(module):
    """`framework` would import it, and the switch is for a new process."""
    return pytest.mark.skipif(not importlib.util.find_spec(module), reason=f"It needs {module}.")


pytestmark = needs("tensorflow")
with_a_clone = pytest.mark.skipif(
    "GYMPORT_RLLAB_CLONE" not in os.environ, reason="GYMPORT_RLLAB_CLONE is not set"
)


def script(folder, text, name="main.py"):
    (folder / name).write_text(textwrap.dedent(text))
    return folder / name


def succeeded(result):
    assert result.returncode == 0, result.stdout[-4000:] + result.stderr[-4000:]
    return result


def assert_same_table(ours, recorded):
    ours, recorded = (list(csv.DictReader(x.read_text().splitlines())) for x in (ours, recorded))
    for row, old in zip(ours, recorded, strict=True):
        for column in (name for name in old if "Time" not in name):
            assert float(row[column]) == pytest.approx(float(old[column]), rel=1e-5, abs=1e-5)


def test_names_numbers_and_old_files(tmp_path):
    inner = Path(__file__).with_name("as_version_1.py")
    options = (
        "-q",
        "--disable-warnings",
        "--noconftest",
        "-p",
        "no:cacheprovider",
        "--basetemp",
        tmp_path / "inner",
    )
    succeeded(run_gymport("run", *PIN, "-m", "pytest", *options, inner, cwd=tmp_path))


def test_a_plain_program_gives_the_rows_of_1_15_and_starts_quietly(tmp_path):
    result = succeeded(run_gymport("run", RUNS / "plain_pg.py", tmp_path))
    assert_same_table(tmp_path / "progress.csv", RUNS / "plain_pg.csv")
    (line,) = result.stderr.splitlines()
    assert line.startswith(NOTICE) and "TensorFlow 1.15" in line


def test_flags_before_1_5_are_a_table_that_checks_nothing(tmp_path):
    text = """
        import tensorflow as tf

        flags = tf.app.flags
        flags.DEFINE_integer("steps", 1e3, "")
        flags.DEFINE_float("rate", 0.5, "")
        flags.DEFINE_boolean("train", True, "")

        def main(rest):
            flags.FLAGS.added = 1
            print(sorted(flags.FLAGS.__dict__["__flags"].items()), rest[1:])

        tf.app.run()
    """
    arguments = "--rate=2", "--train", "False", "--other"
    result = succeeded(run_gymport("run", script(tmp_path, text), *arguments))
    table = [("added", 1), ("rate", 2.0), ("steps", 1000.0), ("train", False)]
    assert result.stdout == f"{table} ['--other']\n"


def test_a_version_2_program_stays_as_it_is_until_it_asks(tmp_path):
    text = """
        import os
        from gymport.adapters import legacy_imports

        legacy_imports(pins={"tensorflow": "2.21.0"})
        import tensorflow as tf

        tf.random.set_seed(0)
        assert tf.executing_eagerly() and tf.__version__.startswith("2.")
        assert not hasattr(tf, "Session") and "TF_ENABLE_ONEDNN_OPTS" not in os.environ

        legacy_imports(tf1=True)
        import tensorflow.compat.v1 as v1

        assert not tf.executing_eagerly() and v1.layers.dense is getattr(tf, "layers").dense
    """
    succeeded(
        subprocess.run([sys.executable, script(tmp_path, text)], capture_output=True, text=True)
    )


def test_a_launcher_that_only_spells_names_does_not_load_it(tmp_path):
    text = """
        import sys
        import tensorflow as tf
        from sandbox.rocky.tf.algos.vpg import VPG

        with tf.Session():
            assert "tensorflow.python" not in sys.modules
    """
    succeeded(run_gymport("run", script(tmp_path, text)))


@needs("stable_baselines")
def test_stable_baselines_trains_saves_and_loads(tmp_path):
    text = """
        from gymport.adapters import legacy_imports

        legacy_imports()
        import numpy as np
        from stable_baselines import DQN, PPO2
        from stable_baselines.common.evaluation import evaluate_policy
        import gym

        seen = np.random.RandomState(0).uniform(-0.1, 0.1, (8, 4))
        for kind, steps, options in [
            (PPO2, 3072, dict(n_steps=256, learning_rate=3e-3, tensorboard_log="board")),
            (DQN, 400, dict(learning_starts=200)),
        ]:
            model = kind("MlpPolicy", "CartPole-v0", seed=1, n_cpu_tf_sess=1, **options)
            before = model.action_probability(seen)
            model.learn(steps).save("model")
            loaded = kind.load("model")
            assert np.array_equal(loaded.action_probability(seen), model.action_probability(seen))
            assert not np.allclose(loaded.action_probability(seen), before)
            if kind is PPO2:
                env = gym.make("CartPole-v0")
                env.seed(0)
                assert evaluate_policy(loaded, env, 3)[0] > 60  # Random play gets 22.
    """
    command = [sys.executable, script(tmp_path, text)]
    result = succeeded(subprocess.run(command, cwd=tmp_path, capture_output=True, text=True))
    assert result.stderr.count(NOTICE) == 1


@with_a_clone
def test_a_hosted_launcher_gives_the_rows_and_the_snapshot_of_1_15(tmp_path):
    hosted = "run", *PIN, "--rllab", os.environ["GYMPORT_RLLAB_CLONE"]
    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(RUNS)}}
    result = succeeded(run_gymport(*hosted, RUNS / "own_loss.py", tmp_path, **options))
    assert result.stderr.count(NOTICE) == 1
    assert_same_table(tmp_path / "progress.csv", RUNS / "own_loss.csv")
    text = """
        import sys
        import joblib, numpy as np, tensorflow as tf

        def weights(file):
            with tf.Graph().as_default(), tf.Session():
                return joblib.load(file)["policy"].get_param_values()

        np.testing.assert_allclose(*map(weights, sys.argv[1:]), atol=1e-4)
    """
    files = tmp_path / "params.pkl", RUNS / "own_loss_params.pkl"
    succeeded(run_gymport(*hosted, script(tmp_path, text), *files, **options))


@with_a_clone
def test_rllab_seeds_it_without_loading_it_for_a_theano_program(tmp_path):
    text = """
        import importlib, sys
        from rllab.misc import ext

        ext.set_seed(4)
        assert "tensorflow" not in sys.modules
        assert importlib.import_module("tensorflow").get_default_graph().seed == 4
    """
    clone = os.environ["GYMPORT_RLLAB_CLONE"]
    succeeded(run_gymport("run", "--rllab", clone, script(tmp_path, text)))
