"""Helpers that tests in every folder share."""

import importlib
import importlib.util
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DATA = Path(__file__).parent / "data"
GYMPORT = Path(sys.executable).with_name("gymport")


def required_frameworks():
    """The modules that this tox cell is there for."""
    return os.environ.get("GYMPORT_REQUIRE", "").split()


def framework(name):
    """Import an optional framework, or skip. conftest.py stops a cell that lacks one of its own."""
    if importlib.util.find_spec(name.partition(".")[0]) is None:
        pytest.skip(f"{name} is not installed", allow_module_level=True)
    return importlib.import_module(name)


def run_gymport(*arguments, **options):
    """Run the command in a new process, as a user does."""
    command = [str(GYMPORT), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def wait_for_file(path, process):
    """Wait until a process, which must stay alive, has made this file."""
    while not path.exists():
        assert process.poll() is None
        time.sleep(0.05)


def rllab_clone():
    """The clone of rll/rllab that the `hosted` cell is given. Elsewhere the test is skipped."""
    if not os.environ.get("GYMPORT_RLLAB_CLONE"):
        pytest.skip("GYMPORT_RLLAB_CLONE names no clone of rllab", allow_module_level=True)
    return Path(os.environ["GYMPORT_RLLAB_CLONE"]).resolve()
