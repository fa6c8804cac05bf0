import csv
import json

import pytest

from compat_tests.support import DATA
from gymport.cli.main import execute

SOLUTION = str(DATA / "game" / "solution-v1.npz")
TINY = ["--env", "num_vehicles=2", "--env", "steps_before_truncation=5"]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    def run(*arguments):
        status = execute(list(arguments))
        output = capsys.readouterr()
        assert status == 0, output.err
        return output.out

    return run


def test_duel_prints_and_saves_every_scripted_pair(run, tmp_path):
    arguments = "duel", "--episodes", "3", *TINY
    report = json.loads(run(*arguments, "--json", "--out", "new/t.json", "--out", "t.png"))
    assert (report["game"], len(report["attackers"])) == ("Platoon-v6", 3)
    assert report == json.loads((tmp_path / "new" / "t.json").read_text())
    assert (tmp_path / "t.png").is_file()
    rows = list(csv.DictReader(run(*arguments, "--csv").splitlines()))
    assert len(rows) == 3 * len(report["defenders"]) > 8
    assert run(*arguments).count("±") == len(rows)


def test_a_saved_solution_is_measured_again_and_plays_a_duel(run, tmp_path):
    (tmp_path / "first_only.py").write_text("def attack(observation):\n    return 0\n")
    policies = "--defender", "noop", "--attacker", "first_only.py:attack"
    report = json.loads(run("solve", *TINY, "--seed", "1", *policies, "--out", "s.npz", "--json"))
    assert (report["states"], report["exploitability"] < 1e-6) == (216, True)
    assert report["policies"][2]["defender_return"] == pytest.approx(-0.06)
    assert json.loads(run("solve", "s.npz", *policies, "--json")) == report
    assert f"{report['value']:.6f}" in run("solve", "s.npz")
    for arguments in (
        ["s.npz"],
        ["Platoon-v3", *TINY, "--defender", "s.npz"],
        ["--attacker", "s.npz"],
    ):
        played = json.loads(run("duel", *arguments, "--episodes", "2", "--json"))
        assert played["env_config"] == report["env_config"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["duel", "Platoon-v0"], "no attacker"),
        (["duel", "--out", "table.xlsx"], "End the name in .csv"),
        (["duel", "--json", "--csv"], "Choose one"),
        (["duel", "--defender", "patrol"], "not Platoon-v6"),
        (["duel", "--defender", "lost.npz"], "no solution file"),
        (["duel", "Platoon-v6", "--defender", SOLUTION], "cannot play Platoon-v6"),
        (["duel", SOLUTION, "--env", "steps_before_truncation=3"], "only with the settings"),
        (["duel", *TINY, "--episodes", "2", "--out", f"{SOLUTION}/t.csv"], "solution-v1.npz"),
        (["solve"], "3,083,774,976 states"),
        (["solve", "Platoon-v6"], "Only Platoon-v3"),
        (["solve", *TINY, "--out", "s.pkl"], "End the name in .npz"),
        (["solve", *TINY, "--attacker", "gredy"], "Did you mean 'greedy'"),
    ],
)
def test_a_mistake_gives_one_line(arguments, message, capsys):
    assert execute(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_one_command_goes_from_a_sweep_to_its_files(run, tmp_path):
    players = "--defender", "patrol", "--attacker", "soft-greedy", "--episodes", "3"
    swept = "--sweep", "severity_cost=0.5,1", "--sweep", "attack_interval=2", "--measure", "all"
    printed = run("duel", "PlatoonDefense-v1", *players, *TINY, *swept, "--out=s.csv", "--out=s.md")
    assert printed.count("95% intervals") == 8
    assert len((tmp_path / "s.csv").read_text().splitlines()) == 1 + 2 * 8
    assert "| 0.5 | 2 | patrol |" in (tmp_path / "s.md").read_text(encoding="utf-8")
