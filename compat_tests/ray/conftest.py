"""Every Ray here runs in a process of its own, with a home and a temporary folder of its own."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from compat_tests.support import ROOT, framework

HERE = Path(__file__).parent


def processes_using(folder):
    """Ray's processes can outlive their parents, so they are known by the files that they hold."""
    found, began = [], psutil.Process().create_time()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            is_younger = process.create_time() > began
            if is_younger and any(file.path.startswith(folder) for file in process.open_files()):
                found.append(process)
    return found


@pytest.fixture(scope="package")
def environment():
    framework("ray")
    # Not under pytest's folder, whose path is too long for Ray's sockets.
    with tempfile.TemporaryDirectory(prefix="gp", dir="/tmp") as folder:
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("RAY_")}
        yield inherited | {"HOME": folder, "RAY_TMPDIR": folder}
        _, left = psutil.wait_procs(processes_using(folder), timeout=20)
        for process in left:
            process.kill()
        assert left == []


@pytest.fixture(scope="module")
def address(environment):
    command = [sys.executable, HERE / "cluster.py"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment, cwd=environment["HOME"], **pipes) as nodes:
        announced = next(line for line in nodes.stdout if line.startswith("address "))
        assert announced.startswith("address 127.0.0.1:")
        yield announced.split()[1]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A user's folder, with launchers, modules and a data file."""
    folder = tmp_path_factory.mktemp("project")
    shutil.copytree(HERE / "project", folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "examples" / "rllab" / "corridor_env.py", folder)
    (folder / "rate.txt").write_text("0.02")
    return folder
