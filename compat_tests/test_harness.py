"""The guards around the tests themselves."""

import json
import os
import socket
import subprocess
import sys

import psutil
import pytest

from compat_tests import isolated
from compat_tests.skips import skipped_everywhere
from compat_tests.support import ROOT


def test_an_isolated_run_has_loopback_and_its_own_processes_only():
    if isolated.VARIABLE not in os.environ:
        pytest.skip("This run has no private namespaces")
    assert [name for name, state in psutil.net_if_stats().items() if state.isup] == ["lo"]
    assert "--inside" in psutil.Process(1).cmdline()
    with socket.create_server(("127.0.0.1", 0)) as server:
        socket.create_connection(server.getsockname(), timeout=5).close()


def test_the_status_of_an_isolated_command_is_passed_on():
    command = [sys.executable, "-m", "compat_tests.isolated", sys.executable, "-c", "exit(7)"]
    assert subprocess.run(command, cwd=ROOT).returncode == 7


def test_a_test_that_no_cell_runs_is_found(tmp_path):
    cells = {
        "one": (["a.py::x"], {"a.py::y": "no torch", "a.py::z": "no ale", "b.py": "no ray"}),
        "two": (["a.py::y", "b.py::x"], {"c.py": "no gym", "d.py": "GYMPORT_RLLAB_CLONE is unset"}),
    }
    for name, (ran, skipped) in cells.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "outcomes.json").write_text(json.dumps({"ran": ran, "skipped": skipped}))
    assert skipped_everywhere(tmp_path) == {"a.py::z": "no ale", "c.py": "no gym"}


def test_python_m_gymport_is_not_shadowed_by_a_projects_modules(tmp_path):
    (tmp_path / "click.py").write_text("raise SystemExit(3)")
    command = [sys.executable, "-m", "gymport", "--help"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "doctor" in done.stdout
