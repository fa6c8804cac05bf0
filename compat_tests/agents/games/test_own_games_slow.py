"""`exploit`, `psro` and `train` on users' games."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from gymnasium import spaces

from compat_tests.support import ROOT, framework
from gymport.agents.duel import duel
from gymport.agents.responses import exploit, psro, resume_psro
from gymport.agents.responses.bimatrix import best_equilibrium
from gymport.agents.training import load_trained_policy, resume, train
from gymport.cli.main import execute
from gymport.common.errors import UsageError

framework("torch")
framework("pettingzoo")
from .small_games import Raid, echo, raid_in_turns  # noqa: E402

TINY = {"num_trajectories": 8, "num_steps_trajectory": 8, "num_minibatches": 1, "steps": 128}
QUICK = {"num_trajectories": 16, "num_steps_trajectory": 8, "learning_rate_actor": 0.02}
QUICK |= {"steps": 1000, "num_minibatches": 1}


@pytest.fixture(autouse=True)
def in_a_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("make", [Raid, raid_in_turns])
def test_a_side_of_several_agents_learns_to_earn_its_own_return(make):
    report = exploit(make, echo, seeds=1, episodes=60, config=QUICK)
    (player,) = report.players
    assert player.attacker_returns["attacker-0.pt"].mean == 4
    assert player.returns["attacker-0.pt"].mean == 3
    assert report.bound.low < 4 - 4 / 3 < report.bound.high
    assert "attacker's return" in str(report)


def test_psro_says_that_it_solves_for_nash_where_the_rewards_do_not_sum_to_zero():
    result = psro(Raid, "run", rounds=1, episodes=40, config=QUICK)
    assert result.weights == {"defender": {"defender-1.pt": 1}, "attacker": {"attacker-1.pt": 1}}
    assert (result.value, result.attacker_value) == pytest.approx((3, 4), abs=0.3)
    assert result.gaps[0].mean == pytest.approx(2 + 4 - 4 / 3, abs=0.8)
    assert "Nash equilibrium" in str(result) and result.summary()["solved"] == "nash"
    assert duel(Raid, "run", "run", 20).returns.mean() == pytest.approx(3, abs=0.3)
    with pytest.raises(UsageError, match="Give the game again"):
        resume_psro("run")
    again = psro(Raid, "run", episodes=40, config=QUICK, resume=True)
    assert (again.gaps, again.attacker_value) == (result.gaps, result.attacker_value)


def test_no_side_gains_by_leaving_the_equilibrium_of_a_table():
    rng = np.random.default_rng(0)
    for _ in range(20):
        ours, theirs = rng.normal(size=(2, *rng.integers(1, 7, 2))) * 50
        rows, columns = best_equilibrium(ours, theirs)
        assert (ours @ columns).max() == pytest.approx(rows @ ours @ columns, abs=1e-3)
        assert (rows @ theirs).max() == pytest.approx(rows @ theirs @ columns, abs=1e-3)
    stag = np.array([[3.0, 3], [0, 4]])
    assert np.array_equal(best_equilibrium(stag, stag.T), [[0, 1], [0, 1]])


def test_every_command_takes_a_changed_platoon_from_a_file(capsys, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    shutil.copy(ROOT / "examples" / "games" / "jammed.py", ".")
    game = ["jammed.py:Jammed", "--env=num_vehicles=3", "--env=steps_before_truncation=10"]
    tiny = [f"--set={name}={value}" for name, value in TINY.items()]
    for command in (
        ["train", *game, *tiny, "--self-play", "--set=num_episodes_validate=2", "--out=both"],
        ["train", "--resume", "--out=both", "--steps=192"],
        ["eval", "both", "--episodes=2"],
        ["psro", *game, *tiny, "--rounds=1", "--episodes=2", "--out=grown"],
        ["psro", "--resume", "--out=grown"],
        ["exploit", *game, *tiny, "--defender=grown", "--seeds=1", "--episodes=2"],
        ["duel", *game, "--defender=both", "--attacker=grown", "--sweep=jam_steps=0,9"],
    ):
        assert execute([*command, *["--episodes=2"] * (command[0] == "duel")]) == 0, command
    assert "lost_looks on jammed.py:Jammed" in capsys.readouterr().out
    assert (
        json.loads(Path("grown/plan.json").read_text())["responses"]["defender"]["num_slots"] == 3
    )
    with Path("jammed.py").open("a") as file:
        file.write("Jammed.jam_steps = 5\n")
    with pytest.raises(UsageError, match="The game has changed"):
        resume_psro("grown")


def test_teams_train_by_self_play():
    result = train(Raid, "run", self_play=True, config=QUICK | {"num_episodes_validate": 2})
    players = ({role: load_trained_policy("run", role)} for role in ("defender", "attacker"))
    table = duel(Raid, *players, 20)
    assert table.returns.mean() > 2.5 and table.returns_of("attacker").mean() > 3.3
    with pytest.raises(UsageError, match="Give the game again"):
        resume(result.folder, steps=2000)


def test_a_side_that_one_network_cannot_play_is_named():
    game = Raid()
    with pytest.raises(UsageError, match="cannot train with memory"):
        train(game, "run", role="attacker", config={"memory": True})
    game.spaces["adversary_1"] = spaces.Discrete(5)
    with pytest.raises(UsageError, match="adversary_0 and adversary_1 have different spaces"):
        train(game, "run", role="attacker")
    assert not Path("run").exists()


def test_an_attacker_with_a_budget_trains_and_plays_alike_alone_and_in_a_batch():
    id, config = "PlatoonDefense-v2", {"num_vehicles": 4, "attack_budget": 2}
    options = {"env_settings": config, "config": TINY | {"num_episodes_validate": 2}}
    train(id, "both", self_play=True, **options)
    train(id, "one", role="defender", **options)
    policy = load_trained_policy("both", "attacker")

    def alone(observation, action_mask):
        return policy(observation, action_mask)

    alone.reset = policy.reset
    returns = duel(id, "patrol", {"batch": policy, "alone": alone}, 3, 0, config).returns[0]
    assert np.array_equal(*returns)
