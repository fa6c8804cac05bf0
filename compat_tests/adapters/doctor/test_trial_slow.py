"""`gymport doctor --try`."""

import json
import os
import resource
import shutil
import signal
import subprocess

import psutil
import pytest

from compat_tests.support import GYMPORT, ROOT, framework, run_gymport, wait_for_file
from gymport.adapters.doctor import trial
from gymport.cli.main import execute

MAIN = "import gym, time\nif __name__ == '__main__':\n    "


@pytest.fixture
def outcomes(capsys, monkeypatch):
    monkeypatch.setattr(trial, "_WATCH_SECONDS", 1.5)

    def tried(folder, *options):
        status = execute(["doctor", str(folder), "--try", "--json", *options])
        trials = [one["trial"] for one in json.loads(capsys.readouterr().out)["launchers"]]
        assert status == any(one["outcome"] not in trial.SUCCESSES for one in trials)
        return [(one["outcome"], one["last_line"].partition(":")[0]) for one in trials]

    return tried


def test_trying_leaves_the_project_as_it_was(tmp_path, outcomes):
    folder = shutil.copytree(ROOT / "examples" / "rllab", tmp_path / "project")
    before = sorted(folder.rglob("*"))
    assert outcomes(folder / "vpg_corridor.py") == [("logged a row", "")]
    assert sorted(folder.rglob("*")) == before


def test_a_crash_is_a_failure_whatever_was_printed(project, outcomes):
    files = {
        "a.py": MAIN + "episode_reward = 0.0 + {}['bonus']",
        "b.py": MAIN + "print('-----\\nlr 0.001\\n-----'); raise RuntimeError('no checkpoint')",
        "c.py": MAIN
        + "import threading; threading.Thread(target={}.popitem).start(); time.sleep(600)",
        "d.py": MAIN + "print('episode reward -21.0'); time.sleep(600)",
    }
    assert outcomes(project(files)) == [
        *[("failed", "KeyError"), ("failed", "RuntimeError"), ("failed", "KeyError")],
        ("logged a row", ""),
    ]


def test_printed_returns_do_not_end_the_wait_for_an_update(project, outcomes):
    framework("torch")
    start = MAIN + "import torch; print('episode reward 9'); time.sleep(2.5); "
    update = "torch.optim.SGD([torch.ones(1, requires_grad=True)], 0.1).step(); time.sleep(600)"
    assert outcomes(project({"a.py": start + "1 / 0", "b.py": start + update})) == [
        ("failed", "ZeroDivisionError"),
        ("updated its network", ""),
    ]


def test_it_keeps_to_its_time(project, outcomes):
    text = (
        MAIN
        + "print('-' * 40 + '\\nepoch 1 loss 0.123456 accuracy 0.654321' * 300); time.sleep(600)"
    )
    assert outcomes(project({"a.py": text}), "--seconds", "2")[0][0] == "no row in time"


def test_sigterm_leaves_no_copy_and_no_process(project, tmp_path):
    child = "import os, subprocess; child = subprocess.Popen(['sleep', '600']); "
    note = f"open('pid', 'w').write(str(child.pid)); os.rename('pid', {str(tmp_path / 'pid')!r}); "
    folder = project({"a.py": MAIN + child + note + "time.sleep(600)"})
    (scratch := tmp_path / "scratch").mkdir()
    doctor = subprocess.Popen(
        [GYMPORT, "doctor", folder, "--try"], env=os.environ | {"TMPDIR": str(scratch)}
    )
    wait_for_file(tmp_path / "pid", doctor)
    sleeper = psutil.Process(int((tmp_path / "pid").read_text()))
    doctor.terminate()
    assert doctor.wait() == -signal.SIGTERM and not any(scratch.iterdir())
    assert not psutil.wait_procs([sleeper], 5)[1] or sleeper.status() == psutil.STATUS_ZOMBIE


def test_a_full_disk_gives_one_line(project, tmp_path):
    folder = project({"a.py": MAIN + "pass", "data.txt": "0" * 3_000_000})
    (scratch := tmp_path / "scratch").mkdir()
    done = run_gymport(
        *("doctor", folder, "--try"),
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6)),
    )
    assert done.returncode == 2 and "Traceback" not in done.stderr and not any(scratch.iterdir())
