"""A run folder or a mixture names code, and may have come from anyone."""

import json

import pytest

from gymport.agents.run_folder.files import write_plan
from gymport.agents.run_folder.plan import make_plan
from gymport.cli.main import execute

OPENS = "open('opened', 'w').close()\ndef act(observation):\n    return 0\n"
ENV = "import gymnasium\ndef make():\n    return gymnasium.make('CartPole-v1')\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "here"


def run_folder(folder, target, **settings):
    folder.mkdir(parents=True)
    write_plan(folder, make_plan("CartPole-v1", {}, {}, 0, None, None, False))
    stored = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(stored | {"target": target, "env": settings}))
    return folder


def play(folder, *flags):
    return execute(["play", str(folder), "--policy", "random", "--text", "--max-steps=1", *flags])


@pytest.mark.parametrize("flags", [[], ["--gamepad"]])
def test_a_run_cannot_call_a_function_of_python(here, capsys, flags):
    folder = run_folder(here / "download", "os:mkdir", path="opened")
    assert execute(["eval", str(folder), *flags]) == 2 and not (here / "opened").exists()
    assert "os:mkdir" in (said := capsys.readouterr().err) and "--trust" in said


def test_nor_one_of_a_library_that_the_project_has_imported(here):
    (here / "imports_save.py").write_text("from numpy import save")
    for number, name in enumerate(["numpy:save", "imports_save.py:save"]):
        assert play(run_folder(here / f"run{number}", name, file="opened", arr=[0])) == 2
    assert not (here / "opened.npy").exists()


@pytest.mark.parametrize(
    "name", ["download/extra.py:act", "download.extra:act", "download.extra:X-v0"]
)
def test_nor_code_that_came_with_it(here, name):
    folder = run_folder(here / "download", name)
    (folder / "extra.py").write_text(OPENS)
    assert play(folder) == 2 and not (here / "opened").exists()


def test_code_that_was_found_above_it_runs_in_that_project_or_on_trust(tmp_path, monkeypatch):
    folder = run_folder(tmp_path / "download/runs/one", "/gone/found_above.py:make")
    (tmp_path / "download/found_above.py").write_text(ENV)
    assert play(folder) == 2
    assert play(folder, "--trust") == 0
    monkeypatch.chdir(tmp_path / "download")
    assert play(folder) == 0


def test_the_users_own_run_and_a_librarys_env_open_from_anywhere(tmp_path):
    (tmp_path / "own_env_file.py").write_text(ENV)
    assert play(run_folder(tmp_path / "own", f"{tmp_path}/own_env_file.py:make")) == 0
    assert play(run_folder(tmp_path / "theirs", "gymnasium.envs.classic_control:CartPoleEnv")) == 0


def test_a_mixtures_member_that_came_with_it_runs_only_on_trust(here):
    (here / "download").mkdir()
    (here / "download/member.py").write_text(OPENS)
    mixture = {"format": "gymport-mixture", "format_version": 1, "game": "Platoon-v6"}
    mixture |= {"env_config": {}, "defender": {"member.py:act": 1}}
    (here / "download/mixture.json").write_text(json.dumps(mixture))
    command = ["eval", "download", "--episodes", "1"]
    assert execute(command) == 2 and not (here / "opened").exists()
    assert execute([*command, "--trust"]) == 0 and (here / "opened").exists()
