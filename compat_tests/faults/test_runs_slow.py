"""Training runs whose files are damaged, edited or moved."""

import csv
import json
import math
import shutil
import sys
from pathlib import Path

import pytest

from compat_tests.support import framework

framework("torch")

from gymport.agents.ppo import PPOConfig, read_config  # noqa: E402
from gymport.agents.training import load_trained_policy, resume, run_env, train  # noqa: E402
from gymport.cli.main import execute  # noqa: E402
from gymport.common.errors import UsageError  # noqa: E402

SMALL = {"num_trajectories": 2, "num_steps_trajectory": 10, "num_episodes_validate": 2}


@pytest.fixture(autouse=True)
def no_env_from_another_project(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("gymport.agents.training.trainer.write_curve", lambda *_: None)
    yield
    sys.modules.pop("fickle", None)


@pytest.fixture
def run(project):
    return train("fickle.py:Fickle", "run", steps=60, config=SMALL).folder


def rows_of(folder):
    with (folder / "progress.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_weights_with_a_bad_checksum_are_refused(run):
    data = bytearray((run / "best.pt").read_bytes())
    data[len(data) // 2 : len(data) // 2 + 64] = bytes(64)
    (run / "best.pt").write_bytes(data)
    with pytest.raises(UsageError, match="is damaged"):
        load_trained_policy(run)


def test_a_run_does_not_start_again_without_its_last_checkpoint(run):
    (run / "last.pt").unlink()
    before = {path: path.read_bytes() for path in run.iterdir()}
    with pytest.raises(UsageError, match=r"last\.pt is missing"):
        resume(run, steps=80)
    assert before == {path: path.read_bytes() for path in run.iterdir()}


@pytest.mark.parametrize("state", ["missing", "damaged"])
def test_a_lost_best_checkpoint_is_replaced_by_the_last(run, capsys, state):
    (run / "best.pt").unlink()
    if state == "damaged":
        (run / "best.pt").touch()
    assert resume(run).best["steps"] == 60
    assert f"best.pt is {state}" in capsys.readouterr().err
    assert load_trained_policy(run)([0.5]) in (0, 1)


def test_a_score_that_is_no_number_does_not_stay_the_best(project):
    settings = {"fault": "nan", "at": 25}
    result = train("fickle.py:Fickle", "run", steps=60, config=SMALL, env_settings=settings)
    assert rows_of(result.folder)[0]["validation_return"] == "nan"
    assert math.isfinite(result.best["validation_return"])


def test_a_column_that_the_user_added_survives_sorting_and_semicolons(run):
    (run / "progress.csv").write_text("My run\nSTEPS;Note\n60;late, good\n20;early\n")
    resume(run, steps=80)
    notes = [(row["steps"], row["Note"]) for row in rows_of(run)]
    assert notes == [("20", "early"), ("40", ""), ("60", "late, good"), ("80", "")]


@pytest.mark.parametrize("is_early", [False, True])
def test_a_run_moves_with_its_project(project, run, monkeypatch, is_early):
    if is_early:
        stored = json.loads((run / "config.json").read_text())
        del stored["written_in"]
        (run / "config.json").write_text(json.dumps(stored))
    moved = project.rename(project.with_name("moved"))
    sys.modules.pop("fickle")
    monkeypatch.chdir(moved.parent)
    assert execute(["eval", "moved/run", "--episodes", "1"]) == 0
    assert resume("moved/run", steps=80).steps == 80
    again = train("moved/fickle.py:Fickle", "moved/run", steps=100, config=SMALL, resume=True)
    assert again.steps == 100


def test_a_run_resumes_by_its_id_after_the_defaults_have_changed(run):
    assert train("fickle.py:Fickle", run, steps=80, resume=True).steps == 80
    with pytest.raises(UsageError, match="has num_trajectories 2, not 3"):
        train("fickle.py:Fickle", run, config={"num_trajectories": 3}, resume=True)


def test_a_copied_project_uses_its_own_env(project, run):
    copy = shutil.copytree(project, project.with_name("copy"))
    assert run_env(copy / "run")[0] == f"{copy / 'fickle.py'}:Fickle"


def test_an_env_that_went_elsewhere_can_be_named_again(project, run):
    Path("far/away").mkdir(parents=True)
    Path("fickle.py").rename("far/away/fickle.py")
    sys.modules.pop("fickle")
    assert train("far/away/fickle.py:Fickle", run, steps=80, config=SMALL, resume=True).steps == 80
    assert resume(run, steps=100).steps == 100


@pytest.mark.parametrize(
    "text, name, value",
    [
        ("steps: 0100", "steps", 100),
        ("validate_every: none", "validate_every", None),
        ("network_layout: Standard", "network_layout", "standard"),
        ("gamma: 1.000", "gamma", 1),
    ],
)
def test_settings_as_people_write_them(tmp_path, text, name, value):
    (tmp_path / "a.yaml").write_text(text)
    assert getattr(PPOConfig.from_settings(read_config(tmp_path / "a.yaml")), name) == value


def test_a_point_that_may_mark_thousands_is_refused(project, capsys):
    files = {"a.yaml": "steps: 200.000", "a.toml": "steps=200.000", "a.json": '{"steps":200.000}'}
    for name, text in files.items():
        Path(name).write_text(text)
    for flags in (*(["--config", name] for name in files), ["--set", "steps=200.000"]):
        assert execute(["train", "CartPole-v1", *flags]) == 2
        assert "Write 200000 or 200." in capsys.readouterr().err


def test_words_in_a_list_need_no_quotes(project):
    layers = "nn_architecture_actor=[[8, relu], [4, tanh]]"
    assert execute(["train", "fickle.py:Fickle", "--steps", "1", "--set", layers]) == 0
    stored = json.loads(Path("runs/Fickle-1/config.json").read_text())
    assert stored["ppo"]["nn_architecture_actor"] == [[8, "relu"], [4, "tanh"]]
