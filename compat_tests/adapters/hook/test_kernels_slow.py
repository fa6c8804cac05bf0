"""What compiles a project's functions in its own way still takes them."""

from compat_tests.support import framework, run_gymport

from .projects import write

NUMBA = """
import numba, numpy as np
from util import njit

def scaled(x, factor):
    for i in range(len(x)):
        x[i] = float(factor * x[i])
    return x

def adding(step):
    return njit(lambda x: x + step)

@numba.vectorize(["f8(f8)"])
def squared(x):
    return x * x

print(njit(scaled)(np.ones(1), 2), adding(3)(1), squared(3.0), scaled([np.uint8(200)], 2))
"""
NUMBA_IN_PYTHON_2 = """
import numba, numpy as np

@numba.njit
def halves(x):
    total = 0
    for i in xrange(len(x)):
        total += max(x[i], 0) / 2
    total /= 2
    return total, x[0] / 2.0

print halves(np.array([7, 9]))
"""
TORCH = """
import torch

class Net(torch.nn.Module):
    def forward(self, x, steps: int):
        for i in range(steps):
            x[i] += x[i] * 2 + float(i)
        return x

print(torch.jit.script(Net())(torch.ones(2), 2).tolist())
"""
TENSORFLOW = """
import numpy, tensorflow as tf

def stepper(step):
    @tf.function
    def climb(x):
        while x < 10:
            x += step * 2
        return x
    return climb

print(int(stepper(2)(tf.constant(1))))
"""


def printed(folder, source, *pins):
    write(folder, {"main.py": source, "util.py": "from numba import njit"})
    result = run_gymport("run", "--pin", "numpy==1.16", *pins, "main.py", cwd=folder)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def test_numba_gets_plain_code_and_the_rest_of_the_file_does_not(tmp_path):
    framework("numba")
    assert printed(tmp_path, NUMBA) == "[2.] 4 9.0 [400.0]"


def test_numba_divides_as_python_2_did(tmp_path):
    framework("numba")
    assert printed(tmp_path, NUMBA_IN_PYTHON_2) == "(3, 3.5)"


def test_torchscript(tmp_path):
    framework("torch")
    assert printed(tmp_path, TORCH, "--pin", "torch==1.10") == "[3.0, 4.0]"


def test_autograph(tmp_path):
    framework("tensorflow")
    assert printed(tmp_path, TENSORFLOW, "--pin", "tensorflow==2.4") == "13"
