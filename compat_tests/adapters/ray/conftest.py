"""Every Ray here runs in a process of its own, with a home and a temporary folder of its own."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from compat_tests.processes import descendants
from compat_tests.support import ROOT, framework

HERE = Path(__file__).parent


@contextmanager
def processes_started():
    """Ray's processes can outlive their parents, so each is noted while its parent is there."""
    earlier, seen, finished = set(descendants()), {}, threading.Event()

    def watch():
        while not finished.wait(0.2):
            for pid in set(descendants()) - earlier - seen.keys():
                with suppress(psutil.NoSuchProcess):
                    seen[pid] = psutil.Process(pid)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield seen.values()
    finally:
        finished.set()
        watcher.join()


def still_running(processes, seconds):
    def runs(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + seconds
    while (left := list(filter(runs, processes))) and time.monotonic() < deadline:
        time.sleep(0.2)
    return left


@pytest.fixture(scope="package")
def environment(may_start_ray):
    framework("ray")
    # Not under pytest's folder, whose path is too long for Ray's sockets.
    with tempfile.TemporaryDirectory(prefix="gp", dir="/tmp") as folder:
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("RAY_")}
        with processes_started() as processes:
            yield inherited | {"HOME": folder, "RAY_TMPDIR": folder, "RAY_ENABLE_AUTO_CONNECT": "0"}
        left = still_running(processes, 20)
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
    shutil.copy(ROOT / "compat_tests" / "processes.py", folder)
    (folder / "rate.txt").write_text("0.02")
    return folder
