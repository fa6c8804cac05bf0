"""Snapshots of the real rllab open, whichever joblib and Python wrote them and however a script
opens them. The means are those that rllab gave."""

import bz2
import gzip
import io
import lzma
import pickle
import shutil
import zlib

import joblib
import numpy as np
import pytest

from gymport.adapters import legacy_imports
from gymport.adapters.imports import restore_imports
from gymport.adapters.rllab import load_policy
from gymport.adapters.rllab.experiments.snapshots.unpacking import read_pickle
from gymport.common.errors import UsageError

from .parts import RECORDED

OLD = RECORDED / "old_joblib"
SIDE_FILES = "py3_j0.9.4_plain.pkl"
PATHS_FIRST = "py3_j0.10.3_net_pathsfirst.pkl"
MEANS = {
    SIDE_FILES: ([0.3, -0.2], 0.0897185440283606),
    PATHS_FIRST: ([0.3, -0.2], 0.11801023322560372),
    "run_py2_j0.9.4_paths.pkl": (np.ones(60), -0.3568821757351294),
}


@pytest.fixture(autouse=True)
def old_names(monkeypatch):
    monkeypatch.syspath_prepend(OLD)
    legacy_imports(rllab="builtin")
    yield
    restore_imports()


def assert_is_policy_of(name, policy):
    seen, mean = MEANS[name]
    assert policy.get_action(np.array(seen))[1]["mean"][0] == pytest.approx(mean, abs=1e-12)


@pytest.mark.parametrize("name", MEANS)
def test_by_path_by_open_file_and_without_running_code(name):
    assert_is_policy_of(name, joblib.load(OLD / name)["policy"])
    with open(OLD / name, "rb") as file:
        assert_is_policy_of(name, joblib.load(file)["policy"])
    assert_is_policy_of(name, load_policy(OLD / name))


def test_from_memory():
    content = io.BytesIO((OLD / PATHS_FIRST).read_bytes())
    assert_is_policy_of(PATHS_FIRST, joblib.load(content)["policy"])


@pytest.mark.parametrize(
    "pack",
    [
        bytes,
        gzip.compress,
        bz2.compress,
        lambda data: lzma.compress(data, preset=0),
        lambda data: lzma.compress(data, lzma.FORMAT_ALONE, preset=0),
    ],
    ids=["plain", "gzip", "bz2", "xz", "lzma"],
)
def test_any_compression_under_any_name(tmp_path, pack):
    packed = pack(read_pickle(OLD / PATHS_FIRST))
    (tmp_path / "best").write_bytes(packed)
    assert_is_policy_of(PATHS_FIRST, joblib.load(tmp_path / "best")["policy"])
    (tmp_path / "best").write_bytes(packed[:-30])
    with pytest.raises(UsageError, match="cut short"):
        joblib.load(tmp_path / "best")


def test_a_missing_side_file_is_named(tmp_path):
    shutil.copy(OLD / SIDE_FILES, tmp_path)
    for load in joblib.load, load_policy:
        with pytest.raises(UsageError, match=r"plain\.pkl_01\.npy, which is not beside it"):
            load(tmp_path / SIDE_FILES)


def test_a_large_array_in_a_compressed_side_file(tmp_path):
    """joblib 0.9 kept those of over 100 MB in this way."""

    def pack(data):
        return b"ZF" + hex(len(data)).ljust(19).encode() + zlib.compress(data)

    array = np.arange(6.0).reshape(2, 3)
    state = {"filename": "a.pkl_01.npy.z", "state": (1, array.shape, array.dtype, False)}
    header = b"cjoblib.numpy_pickle\nZNDArrayWrapper\n)\x81" + pickle.dumps(state, 2)[2:-1] + b"b"
    (tmp_path / "a.pkl").write_bytes(pack(b"\x80\x02crllab.spaces.box\nBox\n" + header + b"\x86."))
    (tmp_path / state["filename"]).write_bytes(pack(array.tobytes()))
    np.testing.assert_array_equal(joblib.load(tmp_path / "a.pkl")[1], array)


def test_other_files_stay_joblibs_own_unless_they_are_from_python_2(tmp_path):
    joblib.dump(np.arange(3), tmp_path / "a.pkl")
    assert isinstance(joblib.load(tmp_path / "a.pkl", mmap_mode="r"), np.memmap)
    (tmp_path / "b.pkl").write_bytes(b"\x80\x02U\x02\xe9\xff.")
    assert joblib.load(tmp_path / "b.pkl") == "\xe9\xff"
