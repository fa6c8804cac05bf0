"""What the commands do on a full disk, on odd paths, and when the user's env fails."""

import os
import subprocess

import pytest

from compat_tests.support import GYMPORT, framework, run_gymport
from gymport.cli.main import execute

PLAY = "play", "fickle.py:Fickle"


@pytest.mark.parametrize(
    "fault, error",
    [("eof", "EOFError"), ("pipe", "BrokenPipeError"), ("file", "FileNotFoundError")],
)
def test_an_envs_own_error_gives_its_traceback(project, fault, error):
    done = run_gymport(*PLAY, "--env", f"fault={fault}", "--out", "a.gif")
    assert done.returncode == 1 and done.stderr.splitlines()[-1].startswith(error)
    assert "fickle.py" in done.stderr and "click" not in done.stderr.splitlines()[-1]
    assert not list(project.glob("*.gif"))


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_a_full_disk_keeps_the_earlier_recording(project, small_disk, name):
    framework("imageio_ffmpeg")
    (project / "out").mkdir()
    (project / "out" / name).write_text("good")
    done = run_gymport(*PLAY, "--episodes", 3, "--out", f"out/{name}", preexec_fn=small_disk)
    assert done.returncode == 2 and "Wrote" not in done.stdout + done.stderr
    assert done.stderr.splitlines()[-1].startswith(f"gymport: Cannot write out/{name}: ")
    assert [path.read_text() for path in (project / "out").iterdir()] == ["good"]


def test_paths_with_a_colon_a_space_and_a_tilde(project, monkeypatch):
    ffmpeg = framework("imageio_ffmpeg")
    monkeypatch.setenv("HOME", str(project / "home"))
    assert run_gymport(*PLAY, "--out=~/my run 12:30.mp4").returncode == 0
    assert ffmpeg.count_frames_and_secs(str(project / "home" / "my run 12:30.mp4"))[0] == 11


def test_a_reader_that_has_left_is_no_error_to_report():
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = subprocess.run([GYMPORT, "list"], stdout=write_end, stderr=subprocess.PIPE, text=True)
    os.close(write_end)
    assert done.stderr == ""


@pytest.mark.parametrize("name", ["deep.yaml", "deep.json", "deep.toml"])
def test_settings_that_are_nested_too_deeply(project, capsys, name):
    framework("torch")
    deep = "[" * 5000 + "]" * 5000
    forms = {"yaml": f"gamma: {deep}", "json": f'{{"gamma": {deep}}}', "toml": f"gamma = {deep}"}
    (project / name).write_text(forms[name[5:]])
    assert execute(["train", "CartPole-v1", "--config", name]) == 2
    assert f"Cannot read {name}: " in capsys.readouterr().err
