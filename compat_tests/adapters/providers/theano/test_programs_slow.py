"""Whole programs: their settings, and which Lasagne they get."""

import os

import pytest

from compat_tests.support import GYMPORT, run_gymport
from gymport.adapters.providers.theano.flags import read_flags
from gymport.common.errors import UsageError

PLAIN = """
import os
os.environ["THEANO_FLAGS"] = "device=gpu0, floatX=float32,lib.cnmem=0.8,mode=FAST_RUN"
import lasagne, theano
layer = lasagne.layers.DenseLayer(lasagne.layers.InputLayer((None, 2)), 3)
output = lasagne.layers.get_output(layer, lasagne.utils.floatX([[1, 2]]))
print(theano.config.device, layer.W.dtype, output.eval().dtype)
"""


def test_a_program_without_rllab_runs_with_its_flags_and_no_compiler_or_home(tmp_path):
    (tmp_path / "plain.py").write_text(PLAIN)
    bare = {**os.environ, "PATH": str(GYMPORT.parent), "HOME": str(tmp_path / "no" / "home")}
    run = run_gymport("run", "plain.py", cwd=tmp_path, env=bare)
    assert run.stdout.split() == ["cpu", "float32", "float32"], run.stderr
    assert run.stderr.splitlines()[1:] == ["gymport: Theano's device=gpu0 runs on the CPU."]


def test_a_launcher_on_the_built_in_rllab_keeps_its_light_lasagne(tmp_path):
    lines = (
        "import lasagne.nonlinearities as NL, rllab, sys",
        "print(NL.tanh(0), 'pytensor' in sys.modules)",
    )
    (tmp_path / "launcher.py").write_text("\n".join(lines))
    run = run_gymport("run", "launcher.py", cwd=tmp_path)
    assert run.stdout.split() == ["0.0", "False"], run.stderr


@pytest.mark.parametrize(
    "text", ["[global]\nfloatX = float32\n", "\ufeff[Global]\r\nfloatx=float32 # fast\r\n"]
)
def test_the_variable_overrides_the_file(tmp_path, monkeypatch, text):
    (tmp_path / "rc").write_text(text + "device = gpu\n[lib]\ncnmem = 1\n", "utf-8")
    monkeypatch.setenv("THEANORC", str(tmp_path / "rc"))
    monkeypatch.setenv("THEANO_FLAGS", "device=cpu,blas.ldflags='-la,-lb',")
    expected = {"floatX": "float32", "device": "cpu", "lib.cnmem": "1", "blas.ldflags": "-la,-lb"}
    assert read_flags() == expected


def test_a_file_that_cannot_be_read_is_named(tmp_path, monkeypatch):
    (tmp_path / "rc").write_text("floatX = float32\n")
    monkeypatch.setenv("THEANORC", str(tmp_path / "rc"))
    with pytest.raises(UsageError, match=r"rc: .*section"):
        read_flags()


def test_a_wrong_float_type_is_refused(theano):
    with pytest.raises(UsageError, match="floatX"):
        theano.config.floatX = "float33"
