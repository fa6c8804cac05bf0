"""The real Keras 2.2.4 and tf-keras give the numbers of the old stacks.

They need `gymport doctor PROJECT --install` for the two projects in data/keras.
"""

import json
import os
import textwrap

import pytest

from compat_tests.support import DATA, framework, run_gymport
from gymport.adapters.hook.project_packages import search_path

FOLDER = DATA / "keras"
RECORDED = json.loads((FOLDER / "models.json").read_text())

# Each stack that is named after the package takes over in the same process.
COMPARISON = f"""
    import json, runpy, sys
    import numpy as np
    from gymport.adapters import legacy_imports

    recorded = json.load(open({str(FOLDER / "models.json")!r}))
    result = runpy.run_path({str(FOLDER / "models.py")!r})["result"]
    for stack in sys.argv[2:]:
        legacy_imports(pins=dict(part.lower().split() for part in stack.split(", ")))
        for name, numbers in recorded[stack].items():
            np.testing.assert_allclose(result(name), numbers, 2e-5, 1e-6, err_msg=name + stack)
"""


def packages_of(project):
    if not (folders := search_path(FOLDER / project)):
        pytest.skip(f"It needs: gymport doctor {FOLDER / project} --install")
    return folders


def output_of(*arguments, folder, path=(), **variables):
    env = {**os.environ, **variables, "KERAS_HOME": str(folder)}
    env["PYTHONPATH"] = os.pathsep.join(path)
    run = run_gymport("run", *arguments, cwd=folder, env=env)
    assert run.returncode == 0, run.stderr[-4000:]
    return run.stdout


def compare(folder, package, *stacks, more="", **options):
    (folder / "main.py").write_text(textwrap.dedent(COMPARISON) + textwrap.dedent(more))
    pins = [f"--pin={part.replace(' ', '==')}" for part in stacks[0].split(", ")]
    output_of(*pins, "main.py", package, *stacks, folder=folder, **options)


def test_keras_rl_trains_as_on_its_own_stack(tmp_path):
    """The original races, so it was recorded with `update_order` too."""
    packages_of("keras_rl")
    returns = json.loads(output_of(FOLDER / "keras_rl" / "train.py", folder=tmp_path))
    assert returns == json.loads((FOLDER / "keras_rl" / "returns.json").read_text())
    assert min(returns[-5:]) > 40  # Random play gets 22.


def test_models_on_tensorflow_and_a_file_of_the_original(tmp_path):
    more = f"""
        import keras
        net = keras.models.load_model({str(FOLDER / "saved_by_2.2.4.h5")!r})
        np.testing.assert_allclose(net.predict(np.ones((1, 3))), [[-0.20637804, 0.4183244]], 1e-6)
    """
    stack = "Keras 2.2.4, TensorFlow 1.15.0"
    compare(tmp_path, "keras", stack, more=more, path=packages_of("keras_rl"))


def test_models_on_theano(tmp_path):
    path = packages_of("keras_rl")
    framework("pytensor")
    compare(tmp_path, "keras", "Keras 2.2.4, Theano 1.0.5", path=path, KERAS_BACKEND="theano")


def test_tf_keras_of_1_15(tmp_path):
    packages_of("keras_rl")  # It needs only TensorFlow, and runs beside the others.
    compare(tmp_path, "tensorflow.keras", "TensorFlow 1.15.0")


def test_tf_keras_before_2_11(tmp_path):
    stacks = "TensorFlow 2.2.3", "TensorFlow 2.9.3", "TensorFlow 2.10.1"
    compare(tmp_path, "tensorflow.keras", *stacks, path=packages_of("tf_keras"))


def test_tf_keras_2_15_heeds_lr_although_the_original_did_not(tmp_path):
    more = """
        from tensorflow.keras.optimizers import Adam
        assert np.isclose(Adam(lr=0.05).learning_rate.numpy(), 0.05)
    """
    path = packages_of("tf_keras")
    compare(tmp_path, "tensorflow.keras", "TensorFlow 2.15.1", more=more, path=path)


def test_the_three_names_of_tf_keras_are_one_quiet_library(tmp_path):
    packages_of("tf_keras")
    assert output_of(FOLDER / "tf_keras" / "main.py", folder=tmp_path) == "0.05\n"


def test_without_its_packages_tf_keras_says_what_to_install(tmp_path):
    packages_of("tf_keras")
    (tmp_path / "main.py").write_text("import tensorflow as tf\ntf.optimizers.Adam(lr=0.05)\n")
    run = run_gymport("run", "--pin=tensorflow==2.4.4", "main.py", cwd=tmp_path)
    assert run.returncode and f"gymport doctor {tmp_path} --install" in run.stderr
