"""What every command has in common."""

import pytest

from gymport.cli.main import COMMANDS, execute
from gymport.cli.options import parse_pairs


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(name, capsys):
    assert execute([name, "--help"]) == 0
    assert f"  gymport {name}" in capsys.readouterr().out.partition("Example")[2]


@pytest.mark.parametrize("name", COMMANDS)
def test_an_unknown_flag_is_one_line(name, capsys):
    assert execute([name, "--no-such-flag"]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "--no-such-flag" in line


def test_an_unknown_command_is_one_line(capsys):
    assert execute(["trian"]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "Did you mean 'train'?" in line


def test_a_file_that_cannot_be_written_is_one_line(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert execute(["play", "Platoon-v0", "--out", str(tmp_path / "file" / "episode.gif")]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert str(tmp_path / "file") in line


def test_settings_are_literals_or_text():
    pairs = "a=3", "b = 1e-3", "c=[1, 2]", "d=false", "e=data/set", "f='7'", "g=x=y"
    expected = {"a": 3, "b": 0.001, "c": [1, 2], "d": False, "e": "data/set", "f": "7", "g": "x=y"}
    assert parse_pairs(None, None, pairs) == expected


def test_a_policys_prints_stay_out_of_csv(tmp_path, capsys):
    (tmp_path / "chatty_policy.py").write_text("def act(seen):\n    print('hello')\n    return 0\n")
    players = "--defender", f"{tmp_path}/chatty_policy.py:act", "--attacker", "uniform"
    assert execute(["duel", *players, "--episodes", "2", "--csv"]) == 0
    printed = capsys.readouterr()
    assert len(printed.out.splitlines()) == 2
    assert "hello" in printed.err
