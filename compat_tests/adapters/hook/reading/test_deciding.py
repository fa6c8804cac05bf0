import dataclasses
import json
import os
import pickle
import shutil
import subprocess

import pytest

from compat_tests.adapters.hook.projects import program, stack, write
from compat_tests.support import framework
from gymport.adapters.hook.reading.deciding import stack_of, summary
from gymport.adapters.hook.reading.pins import checked_pins
from gymport.adapters.hook.reading.releases import LIBRARIES, releases_of
from gymport.adapters.hook.stack import Stack, release_key
from gymport.common.errors import UsageError

BOTH = "import gym, torch\n"
needs_git = pytest.mark.skipif(shutil.which("git") is None, reason="git is not installed")


def releases(found, names="gym torch numpy"):
    return [found.release(name) for name in names.split()]


def test_with_no_evidence_it_is_the_time_of_gym_021(tmp_path):
    assert releases(stack(tmp_path, {"main.py": BOTH})) == ["0.21.0", "1.9.1", "1.21.6"]


def test_the_rest_is_of_the_time_of_the_pins(tmp_path):
    found = stack(tmp_path, {"main.py": BOTH, "requirements.txt": "torch==1.0.1\npillow==9.3.0"})
    assert releases(found, "gym numpy python") == ["0.10.11", "1.16.6", "3.6"]
    assert summary(found) == (
        "running as on PyTorch 1.0.1 (pinned) and Python 3.6, gym 0.10.11, NumPy 1.16.6 (inferred)."
    )
    assert "the time of torch 1.0.1" in found.parts["gym"].evidence
    assert Stack.from_json(json.loads(json.dumps(found.to_json()))) == found
    assert pickle.loads(pickle.dumps(found)).key == found.key


@pytest.mark.parametrize(
    ("code", "listed", "pins", "library", "release"),
    [
        ("", "gym==0.10.5", {"gym": "0.17.3"}, "gym", "0.17.3"),
        ("o, r, d, i = env.step(0)", "gym==0.26.2", {}, "gym", "0.21.0"),
        ("o, r, d, i = env.step(0)", "", {"gym": "0.26.2"}, "gym", "0.26.2"),
        ("import tensorflow as t; t.Session", "tensorflow==2.5.3", {}, "tensorflow", "1.15.5"),
        ("f(volatile=True)", "torch==1.4.0", {}, "torch", "1.4.0"),
        ("f(volatile=True)", "gym==0.21.0", {}, "torch", "0.3.1"),
        ("f(volatile=True)", "", {"torch": "<2"}, "torch", "0.3.1"),
        ("import gymnasium", "", {"torch": "<2"}, "torch", "1.13.1"),
        ("", "gym>=0.10,<=0.17.2", {}, "gym", "0.17.2"),
        ("", "torch>=1.12", {}, "torch", "1.12.1"),
        ("", "torch==2.1.0", {}, "gym", "0.25.2"),
        ("import keras", "tensorflow==2.8.0", {}, "keras", "2.8.0"),
        ("import stable_baselines3", "stable-baselines3==1.8.0", {}, "gym", "0.21.0"),
        ("gym.make('Ant-v2')", "gym==0.15.4", {}, "mujoco-py", "1.50.1.68"),
        (
            "import tensorflow.compat.v1 as tf; tf.disable_v2_behavior()",
            "tensorflow==1.15.0",
            {},
            "tensorflow",
            "1.15.0",
        ),
    ],
)
def test_the_order_of_the_evidence(tmp_path, code, listed, pins, library, release):
    files = {"main.py": BOTH + code, "requirements.txt": listed}
    assert stack(tmp_path, files, pins).release(library) == release


@pytest.mark.parametrize(
    "files",
    [
        {"main.py": "import gymnasium, numpy, torch"},
        {"main.py": "import torch\ntorch.compile(model)"},
        {"main.py": "import numpy, torch", "requirements.txt": "numpy>=2"},
        {"main.py": "import torch\nfrom gymport.adapters import to_gymnasium"},
        {"main.py": "from stable_baselines3 import PPO"},
    ],
)
def test_a_program_of_today_is_left_as_it_is(tmp_path, files):
    found = stack(tmp_path, files)
    assert found.time is None and summary(found) is None
    assert releases(found, "python numpy scipy torch gymnasium stable-baselines3") == [None] * 6


def test_a_notebooks_install_cells_and_kernel_count(tmp_path):
    framework("nbformat"), framework("IPython")
    cell = {"cell_type": "code", "metadata": {}, "source": "!pip install gym==0.17.3\nimport gym"}
    about = {"language_info": {"name": "python", "version": "3.6.4"}}
    text = json.dumps({"cells": [cell], "metadata": about, "nbformat": 4, "nbformat_minor": 2})
    found = stack(tmp_path, {"a.ipynb": text, "requirements.txt": "gym==0.9.4"}, script="a.ipynb")
    assert releases(found, "gym python") == ["0.17.3", "3.6"]


def test_a_clone_of_rllab_gives_the_pins_that_the_project_lacks(tmp_path):
    write(tmp_path, {f"clone/rllab/{x}/__init__.py": "" for x in ("core", "envs", "misc")})
    write(tmp_path, {"clone/environment.yml": "dependencies: [numpy=1.10.4, scipy=0.17.0]"})
    own = program(tmp_path / "own", {"main.py": "import rllab", "requirements.txt": "scipy==1.0.1"})
    hosted = dataclasses.replace(own, search_path=[str(tmp_path / "clone")])
    assert releases(stack_of(hosted, {}), "numpy scipy") == ["1.10.4", "1.0.1"]


def git(folder, *arguments, day="2019-05-01"):
    variables = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_COMMITTER_DATE": f"{day}T12:00:00Z"}
    identity = "-c", "user.name=a", "-c", "user.email=a@example.org"
    command = ["git", "-C", folder, *identity, *arguments]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | variables)


def commit(folder, files, day):
    write(folder, files)
    for arguments in ["init"], ["add", "."], ["commit", "-m", "Work"]:
        git(folder, *arguments, day=day)


@needs_git
def test_the_launchers_last_commit_is_an_upper_bound(tmp_path):
    commit(tmp_path, {"a/main.py": BOTH}, "2019-05-01")
    commit(tmp_path, {"late.py": BOTH}, "2024-08-01")
    git(tmp_path, "pack-refs", "--all")
    early = stack(tmp_path, {"a/main.py": BOTH}, script="a/main.py")
    assert releases(early) == ["0.12.1", "1.1.0", "1.16.6"] and "2019-05-01" in early.time_evidence
    for script in "late.py", "never_committed.py":
        assert stack(tmp_path, {}, script=script).release("gym") == "0.21.0"
    later = stack(tmp_path, {"a/main.py": BOTH}, {"torch": "1.7.1"}, script="a/main.py")
    assert releases(later) == ["0.18.0", "1.7.1", "1.19.5"]
    ported = {"a/main.py": BOTH + "o, r, te, tr, i = env.step(0)"}
    assert stack(tmp_path, ported, script="a/main.py").release("numpy") == "1.23.5"


@needs_git
def test_reading_runs_nothing_of_the_projects(tmp_path):
    commit(tmp_path, {"main.py": BOTH, "setup.py": "open('ran', 'w')"}, "2019-05-01")
    # git refuses a repository with such settings, so the date shows that they were never read.
    (tmp_path / ".git/config").write_text("[these settings do not parse")
    assert stack_of(program(tmp_path, {"main.py": BOTH}), {}).time == "2019-05-01"
    assert not (tmp_path / "ran").exists()


def test_a_pin_names_a_real_release():
    given = {
        "PyTorch": "1.0",
        "gym": "0.23",
        "python": "2.7.18",
        "tensorflow-gpu": "1",
        "numpy": "1.14.5",
    }
    assert list(checked_pins(given).values()) == ["1.0.1", "0.23.1", "2.7", "1.15.5", "1.14.5"]


@pytest.mark.parametrize(
    ("pins", "message"),
    [
        ({"troch": "1.0.1"}, "Did you mean torch"),
        ({"torch": "latest"}, "is no release of torch"),
        ({"torch": 1.10}, "Give one text"),
        ({"gym": "0.99"}, "There is no gym 0.99"),
        ({"python": "2.5"}, "There is no python 2.5"),
        (["torch==1.0.1"], "as a dict"),
    ],
)
def test_a_bad_pin_is_refused(pins, message):
    with pytest.raises(UsageError, match=message):
        checked_pins(pins)


@pytest.mark.parametrize("library", LIBRARIES)
def test_the_table_of_releases_is_in_order(library):
    keys = [release_key(x.version) for x in releases_of(library)]
    assert keys == sorted(set(keys))
