"""A Ray that gymport starts itself. One script does the work, since each start takes seconds."""

import ipaddress
import json
import signal
import subprocess
import sys

import pytest

from compat_tests.support import GYMPORT, framework, wait_for_file

framework("ray")
framework("torch")


@pytest.fixture(scope="module")
def report(environment, project):
    command = [sys.executable, "on_this_machine.py"]
    done = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads((project / "report.json").read_text())


def test_every_socket_is_on_loopback(report):
    addresses = [ipaddress.ip_address(text.removeprefix("::ffff:")) for text in report["sockets"]]
    assert addresses
    assert all(address.is_loopback for address in addresses)


def test_the_server_that_asks_metadata_services_never_starts(report):
    assert "raylet.out" in report["logs"]
    assert [name for name in report["logs"] if name.startswith("dashboard.")] == []


@pytest.mark.parametrize("sampler", ["worker", "native"])
def test_rllib_trains_on_platoon_with_its_env_config(report, sampler):
    assert report[sampler]["iterations"] == 2
    assert report[sampler]["trained"] == ["default_policy"]
    assert 0 < report[sampler]["longest"] <= 7


def test_rllib_trains_both_players(report):
    assert report["game"]["iterations"] == 2
    assert report["game"]["trained"] == ["attacker", "defender"]
    assert 0 < report["game"]["longest"] <= 7


def test_a_duel_gives_the_local_returns(report):
    local, on_ray = report["duels"]
    assert local == on_ray


def test_a_run_with_workers_writes_the_local_progress(report, project):
    assert report["back"]
    written = [(project / f"on-{mode}/progress.csv").read_bytes() for mode in ("local", "ray")]
    assert written[0] == written[1]


def test_a_run_here_has_the_launchers_folder_and_variables(report, project):
    seen = json.loads((project / "on-ray/extra/seen.json").read_text())
    assert (seen["cwd"], seen["tag"]) == (str(project), "set after Ray started")


def test_shutting_ray_down_early_is_reported_and_starts_no_other(report):
    message, connected = report["cut short"]
    assert "ray.shutdown() came before wait_for_runs()" in message
    assert "Ray was shut down" in report["map cut short"]
    assert not connected


def test_ending_a_background_job_brings_back_what_there_is(environment, project, tmp_path):
    def ignore_ctrl_c_as_a_background_job_does():
        signal.signal(signal.SIGINT, signal.SIG_IGN)

    begun = tmp_path / "begun"
    command = [GYMPORT, "run", "lingering.py", begun]
    with subprocess.Popen(
        command,
        cwd=project,
        env=environment,
        preexec_fn=ignore_ctrl_c_as_a_background_job_does,
        stderr=subprocess.PIPE,
        text=True,
    ) as launcher:
        wait_for_file(begun, launcher)
        launcher.terminate()
        said = launcher.communicate()[1]
    assert "Experiment lingering was interrupted" in said
    assert launcher.returncode == 143
    assert (project / "ended/progress.csv").read_text().split() == ["Iteration", "0"]
