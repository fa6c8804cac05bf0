import os
import pickle
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from compat_tests.support import DATA, wait_for_file
from gymport.common.errors import UsageError
from gymport.common.files import claim_folder, replacing


def write(path, text):
    with replacing(path) as draft:
        draft.write_text(text)


def test_a_link_is_followed_and_a_mode_is_kept(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    write(link, "new")
    assert link.is_symlink() and real.read_text() == "new" and real.stat().st_mode & 0o777 == 0o640
    assert sorted(os.listdir(tmp_path)) == ["link.csv", "real.csv"]


def test_the_longest_name_can_be_replaced(tmp_path):
    write(tmp_path / ("n" * 251 + ".csv"), "text")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["text"]


def test_a_failure_names_the_users_path_and_other_errors_pass(tmp_path):
    (tmp_path / "file").touch()
    for path in tmp_path / "file" / "below.csv", tmp_path:
        with pytest.raises(UsageError, match=f"Cannot write {path}: ") as caught:
            write(path, "text")
        assert isinstance(caught.value, OSError)
    with pytest.raises(FileNotFoundError), replacing(tmp_path / "a.gif"):
        (tmp_path / "level.txt").read_text()


def test_sigterm_leaves_the_old_file_and_no_draft(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "a.csv").write_text("old")
    code = (
        "import time; from gymport.common.files import replacing\n"
        "with replacing('out/a.csv') as draft:\n"
        "    draft.write_text('half'); open('started', 'w').close(); time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path) as writer:
        wait_for_file(tmp_path / "started", writer)
        writer.terminate()
    assert writer.returncode == -signal.SIGTERM
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["old"]


def test_runs_that_start_together_get_a_folder_each(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        folders = set(pool.map(claim_folder, [tmp_path / "runs" / "a"] * 8))
    assert folders == set((tmp_path / "runs").iterdir()) and len(folders) == 8


def test_stored_random_streams_go_on_where_they_were():
    streams = pickle.loads((DATA / "faults" / "streams-v1.pkl").read_bytes())
    generator, python = np.random.RandomState(5), random.Random(5)
    generator.standard_normal()
    with streams:
        assert np.random.standard_normal(3).tolist() == generator.standard_normal(3).tolist()
        assert random.random() == python.random()
