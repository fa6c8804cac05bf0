import resource
import shutil
import signal

import pytest

from compat_tests.support import DATA


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The working folder, which holds an env that fails on request."""
    folder = tmp_path / "project"
    folder.mkdir()
    shutil.copy(DATA / "faults" / "fickle.py", folder)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def small_disk():
    """A `preexec_fn` after which writes fail past 4 KB, as they do when a disk fills."""

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    return limit
