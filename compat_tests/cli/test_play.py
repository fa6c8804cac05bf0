import json

import numpy as np
import pytest
from PIL import Image

from compat_tests.support import framework
from gymport.agents.duel import play_episode
from gymport.agents.lookup import find_policy
from gymport.agents.mixtures import save_mixtures
from gymport.cli.main import execute
from gymport.envs.platoon.game import PlatoonGame
from gymport.envs.registry import core_ids


@pytest.fixture
def report(capsys):
    def run(*arguments):
        assert execute([*map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_list_shows_every_id(report, capsys):
    assert [row["id"] for row in report("list")] == core_ids()
    execute(["list"])
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == core_ids()


@pytest.mark.parametrize("id", ["Platoon-v6", "GridCollect-v0", "GridReach-v0", "CloudArena-v1"])
def test_records_a_gif(id, report, tmp_path):
    report("play", id, "--max-steps", 6, "--out", tmp_path / "episode.gif")
    with Image.open(tmp_path / "episode.gif") as gif:
        assert 2 <= gif.n_frames <= 7
    assert [path.name for path in tmp_path.iterdir()] == ["episode.gif"]


@pytest.mark.parametrize("suffix", [".mp4", ".webm"])
def test_records_a_video(suffix, report, tmp_path):
    ffmpeg = framework("imageio_ffmpeg")
    report("play", "Platoon-v1", "--out", tmp_path / f"episode{suffix}")
    assert len(list(ffmpeg.read_frames(str(tmp_path / f"episode{suffix}")))[1:]) == 12


def test_a_duel_is_drawn_as_its_timeline(report, tmp_path):
    duel = "--defender", "admit-safe", "--attacker", "greedy", "--seed", 4
    result = report("play", "Platoon-v6", *duel, "--out", tmp_path / "duel.png")
    game = PlatoonGame("Platoon-v6", render_mode="ansi")
    players = find_policy("admit-safe", game), find_policy("greedy", game, "attacker")
    expected = play_episode(game, *players, seed=4).defender_return
    assert result["returns"] == [[expected, -expected]]
    assert np.array_equal(Image.open(tmp_path / "duel.png"), game.timeline())


def test_a_mixture_brings_its_game_and_a_timeline_can_be_a_figure(report, tmp_path):
    game = PlatoonGame("Platoon-v6", {"steps_before_truncation": 5})
    save_mixtures(tmp_path / "mixture.json", game.settings, {"defender": {"admit-all": 1}})
    mixed = report("play", tmp_path, "--attacker", "greedy", "--out", tmp_path / "duel.svg")
    duel = "--env", "steps_before_truncation=5", "--defender", "admit-all", "--attacker", "greedy"
    assert mixed["returns"] == report("play", "Platoon-v6", *duel, "--text")["returns"]
    assert "<svg" in (tmp_path / "duel.svg").read_text(encoding="utf-8")


def test_plays_the_episodes_that_eval_measures(report):
    shared = "GridCollect-v0", "--policy", "greedy", "--episodes", 2, "--seed", 7
    played = report("play", *shared, "--text")["returns"]
    assert np.mean(played) == report("eval", *shared)["mean_return"]


def test_plays_in_a_window(report):
    framework("pygame")
    shown, printed = (report("play", "Platoon-v2", "--fps", 1000, *f) for f in ([], ["--text"]))
    assert shown == printed


def test_prints_text_without_a_screen(capsys, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "none")
    assert execute(["play", "Platoon-v2"]) == 0
    assert "step 11/11" in capsys.readouterr().out


def test_takes_a_policy_from_a_file(report, tmp_path):
    (tmp_path / "idle_policy.py").write_text("def act(observation):\n    return 0\n")
    own, scripted = (
        report("play", "Platoon-v4", "--text", "--policy", policy)
        for policy in (f"{tmp_path}/idle_policy.py:act", "noop")
    )
    assert own == scripted


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Platon-v6"], "Platoon"),
        (["Platoon-v6", "--env", "num_vehicle=3"], "Did you mean 'num_vehicles'"),
        (["Platoon-v6", "--env", "num_vehicles"], "KEY=VALUE"),
        (["Platoon-v6", "--policy", "admit-save"], "Did you mean 'admit-safe'"),
        (["Platoon-v6", "--policy", "runs/none"], "no run folder"),
        (["Platoon-v6", "--out", "episode.txt"], ".gif"),
        (["Platoon-v0", "--attacker", "greedy"], "no attacker"),
        (["GridCollect-v0", "--env", "varient=1"], "varient"),
        (["CloudArena-v1", "--env", "phaze=1"], "Did you mean 'phase'"),
        (["FrozenLake-v1", "--env", "is_slipery=0"], "Did you mean 'is_slippery'"),
        (["missing.py:Env"], "no file missing.py"),
        (["no_such_module:Env"], "no module no_such_module"),
    ],
)
def test_a_mistake_is_one_line(arguments, message, capsys):
    assert execute(["play", *arguments]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_failed_recording_keeps_the_old_file(tmp_path):
    (tmp_path / "wild_policy.py").write_text("def act(observation):\n    return 99\n")
    (tmp_path / "episode.gif").write_bytes(b"earlier")
    policy = f"{tmp_path}/wild_policy.py:act"
    assert execute(["play", "Platoon-v4", "--policy", policy, "--out", f"{tmp_path}/episode.gif"])
    assert (tmp_path / "episode.gif").read_bytes() == b"earlier"
