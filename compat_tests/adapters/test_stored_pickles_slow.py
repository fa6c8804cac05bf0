"""Pickles that release 0.3.0 wrote name its modules. They must act as they did there."""

import json
import subprocess
import sys

import numpy as np
import pytest

from compat_tests.support import DATA, framework, rllab_clone, run_gymport

STORED = DATA / "pickles-0.3"

pytestmark = pytest.mark.skipif(
    sys.version_info[:2] != (3, 11), reason="A function's pickle opens on one Python only"
)


def assert_reads_as_it_did(name, *command):
    done = run_gymport("run", *command, cwd=STORED)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout.splitlines()[-1])
    recorded = json.loads((STORED / f"{name}.json").read_text())
    if isinstance(recorded, list):
        assert seen == recorded
        return
    assert seen.keys() == recorded.keys()
    for key, value in recorded.items():
        if isinstance(value, str):
            assert seen[key] == value
        else:
            np.testing.assert_allclose(seen[key], value, rtol=1e-9, atol=1e-12, err_msg=key)


def test_envs_of_the_stand_in_and_a_rewritten_function():
    assert_reads_as_it_did("gym_parts", "gym_parts.py", "read")


def test_a_function_of_python_2():
    framework("fissix")
    assert_reads_as_it_did("python2_function", "--python2", "python2_function.py", "read")


def test_a_theano_function_and_mujoco_tasks():
    framework("pytensor")
    assert_reads_as_it_did("simulator_parts", "simulator_parts.py", "read")


@pytest.mark.parametrize("kind", ["theano", "mujoco"])
def test_a_hosted_snapshot(kind):
    assert_reads_as_it_did(f"hosted_{kind}", "--rllab", rllab_clone(), "hosted.py", "read", kind)


def test_a_hosted_snapshot_of_tensorflow():
    command = "--rllab", rllab_clone(), "hosted_tensorflow.py", "read"
    assert_reads_as_it_did("hosted_tensorflow", *command)


FIND_TWICE = """
import json, sys, gymnasium, numpy as np
from gymport.agents.lookup import find_policy

env = gymnasium.Env()
env.observation_space, env.action_space = (gymnasium.spaces.Box(-1, 1, (n,)) for n in (4, 1))
for policy in [find_policy(sys.argv[1], env, trust=True) for _ in range(2)]:
    policy.sample = False
    print(json.dumps(policy(np.ones(4)).tolist()))
assert "rllab" not in sys.modules
"""


def test_find_policy_opens_that_snapshot_more_than_once():
    command = [sys.executable, "-I", "-c", FIND_TWICE, STORED / "hosted_tensorflow.pkl"]
    done = subprocess.run(command, cwd=rllab_clone(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    mean = json.loads((STORED / "hosted_tensorflow.json").read_text())["mean"]
    np.testing.assert_allclose(list(map(json.loads, done.stdout.splitlines())), [mean] * 2, 1e-6)
