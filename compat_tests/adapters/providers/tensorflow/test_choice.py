"""Which TensorFlow a program gets. None of this needs TensorFlow."""

import importlib.util

import pytest

from compat_tests.support import run_gymport
from gymport.adapters.hook.reading.deciding import stack_of
from gymport.adapters.hook.reading.program import Program
from gymport.adapters.providers.tensorflow.provider import PROVIDER

TF = "import tensorflow as tf\n"
LAUNCHER = f"{TF}from sandbox.rocky.tf.algos.trpo import TRPO\n"


def program(folder, script, **modules):
    for name, text in {"main": script, **modules}.items():
        file = folder / f"{name.replace('__', '/')}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return Program(str(folder / "main.py"), [str(folder)])


def is_version_1(program):
    return stack_of(program, {}).before("tensorflow", "2")


@pytest.mark.parametrize(
    ("script", "is_old"),
    [
        (TF + "tf.placeholder(tf.float32)", True),
        (TF + "tf.train.AdamOptimizer().minimize(0)", True),
        ("from tensorflow.contrib.layers.python import layers", True),
        ("from tensorflow import Session", True),
        ("from stable_baselines import PPO2", True),
        (TF + "tf.enable_eager_execution(); tf.GradientTape()", True),
        (TF + "tf.GradientTape()", False),
        (TF + "tf.random.set_seed(0)\ndef unused(): tf.Session()", False),
        ("import tensorflow.compat.v1 as tf; tf.disable_v2_behavior(); tf.Session()", False),
        (TF + "tf.keras.Sequential()\ndef unused(x): tf.log(x)", None),
        (TF + "# tf.Session()\n'tf.placeholder'", None),
        ("import other as tf; tf.Session()", None),
        ("from stable_baselines3 import PPO", None),
    ],
)
def test_the_names_that_a_script_uses_tell_the_version(tmp_path, script, is_old):
    assert is_version_1(program(tmp_path, script)) is bool(is_old)


def test_the_modules_that_it_imports_count_and_others_do_not(tmp_path):
    modules = {"net": TF + "tf.get_variable('w')", "ported": TF + "tf.function"}
    assert is_version_1(program(tmp_path, "import net", **modules))


def test_a_module_of_the_project_is_not_taken_for_the_library_of_its_name(tmp_path):
    own = program(tmp_path, TF + "import baselines", baselines="RANDOM = 0")
    assert not is_version_1(own)


@pytest.mark.parametrize(
    ("lines", "extras"),
    [
        ("with tf.Session(): tf.set_random_seed(1); tf.nn.relu; tf.train.AdamOptimizer", set()),
        ("with tf.Session(): tf.placeholder(tf.float32)", {"tf1"}),
        ("with tf.Session(): tf.nn.dropout", {"tf1"}),
        ("tf.function", None),
    ],
)
def test_a_launcher_needs_the_extra_only_for_a_graph_of_its_own(tmp_path, lines, extras):
    launcher = program(tmp_path, LAUNCHER + lines)
    assert PROVIDER.extras_for("tensorflow", launcher, stack_of(launcher, {})) == extras


@pytest.mark.skipif(importlib.util.find_spec("tensorflow") is not None, reason="It is installed.")
def test_the_flag_without_the_extra_names_the_extra(tmp_path):
    result = run_gymport("run", "--tf1", program(tmp_path, TF + "tf.Session()").target)
    assert result.returncode != 0
    assert "--extra tf1" in result.stderr and "Traceback" not in result.stderr
