"""Sweeps and duels on a loopback cluster that is treated as other machines would be."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from compat_tests.support import GYMPORT, framework, run_gymport, wait_for_file

framework("ray")


@pytest.fixture(scope="module")
def local(project):
    done = run_gymport("run", "sweep.py", "local", cwd=project)
    assert done.returncode == 0, done.stderr
    return project / "on-local"


@pytest.fixture(scope="module")
def sweep(environment, address, project, tmp_path_factory):
    place, variables = tmp_path_factory.mktemp("meet"), environment | {"RAY_ADDRESS": address}
    return run_gymport("run", "sweep.py", "ray", place, cwd=project, env=variables)


def files_in(folder):
    return sorted(path.relative_to(folder) for path in folder.rglob("*"))


@pytest.mark.parametrize("seed", ["1", "2"])
def test_a_loop_runs_in_parallel_and_writes_the_local_files(sweep, local, project, seed):
    folder = project / "on-ray" / seed
    assert files_in(folder) == files_in(local / seed), sweep.stderr
    assert (folder / "progress.csv").read_bytes() == (local / seed / "progress.csv").read_bytes()
    assert len((folder / "progress.csv").read_text().splitlines()) == 4


def test_a_node_uses_none_of_the_launchers_paths(sweep, project):
    seen = json.loads((project / "on-ray/1/extra/seen.json").read_text())
    assert seen.pop("tag") == "given"
    for path in map(Path, seen.values()):
        assert not path.is_relative_to(project)
        assert not path.exists()


def test_a_failure_gives_its_traceback_and_status_and_costs_nothing_else(sweep, project):
    assert sweep.returncode == 1
    assert 'raise KeyError("no such wheel")' in sweep.stderr
    assert "Experiment broken failed with KeyError" in sweep.stderr.splitlines()[-1]
    assert "no such wheel" in (project / "on-ray/failed/debug.log").read_text()
    assert sorted(os.listdir(project / "on-ray")) == ["1", "2", "failed"]
    assert (project / "ray.txt").read_text() == "kept"


def test_a_batch_resumes_and_ctrl_c_brings_back_what_there_is(
    environment, address, project, local, tmp_path
):
    resumed, begun = project / "batch/resumed", tmp_path / "begun"
    shutil.copytree(local / "1", resumed)
    (resumed / "itr_2.pkl").unlink()
    command = [GYMPORT, "run", "batch.py", address, begun]
    with subprocess.Popen(command, cwd=project, env=environment) as launcher:
        wait_for_file(begun, launcher)
        launcher.send_signal(signal.SIGINT)
    assert launcher.returncode == 130
    rows, earlier = (
        (one / "progress.csv").read_text().splitlines() for one in (resumed, local / "1")
    )
    assert (rows[:2], len(rows)) == (earlier[:2], 4)
    replaced = Path("progress.csv.before-resume-1")
    assert files_in(resumed) == sorted([*files_in(local / "1"), replaced])
    assert (resumed / replaced).read_text().splitlines() == earlier
    assert (project / "batch/stopped/progress.csv").read_text().split() == ["Iteration", "0"]


def test_the_command_prints_the_local_table(environment, address, project):
    arguments = ["duel", "--defender", "players.py:wait", "--defender", "random", "--json"]
    arguments += ["--episodes", 30, "--env", "steps_before_truncation=10"]
    here = run_gymport(*arguments, cwd=project)
    there = run_gymport(*arguments, "--address", address, cwd=project, env=environment)
    assert there.returncode == 0, there.stderr
    assert json.loads(there.stdout) == json.loads(here.stdout)


def test_a_policys_mistake_is_one_line_as_it_is_locally(environment, address, project):
    arguments = "duel", "--defender", "players.py:too_high", "--address", address
    done = run_gymport(*arguments, cwd=project, env=environment)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith("gymport: players.py:too_high against uniform")
    assert "Traceback" not in done.stderr
