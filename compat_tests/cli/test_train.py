import json
import shlex
from pathlib import Path

import pytest

from compat_tests.support import DATA, framework
from gymport.cli.main import execute

TINY = "--steps 128 --set num_trajectories=2 --set num_epochs=1 --set num_episodes_validate=2"


@pytest.fixture(autouse=True)
def gymport(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(line):
        status = execute(shlex.split(line))
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("train CartPole-v1 --set learning_rate_acter=0.1", "Did you mean 'learning_rate_actor'"),
        ("train CartPole-v1 --set gamma=2", "gamma must be a number from 0 to 1"),
        ("train CartPole-v1 --config gone.yaml", "gone.yaml"),
        ("train Platoon-v6 --env num_vehicle=4", "Did you mean 'num_vehicles'"),
        ("train Platoon-v6 --self-play --role attacker", "takes no role"),
        ("train CartPole-v1 --self-play", "two sides"),
        ("train CartPole-v1 --resume", "--out"),
        ("train", "Name an env"),
        ("train --resume --out gone", "not a run folder"),
        ("train --resume --out gone --seed 3", "Only --steps can change"),
        ("eval gone", "not a run folder"),
        ("eval GridCollect-v0 --policy gredy", "Did you mean 'greedy'"),
        ("eval GridCollect-v0 --policy greedy --env varient=1", "Did you mean 'variant'"),
        ("eval GridCollect-v0 --policy greedy --sample", "for trained policies"),
    ],
)
def test_a_mistake_gives_one_line_and_status_2_and_leaves_nothing(gymport, line, hint):
    status, _, error = gymport(line)
    assert (status, error.count("\n")) == (2, 1)
    assert hint in error
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("train CartPol-v1", "CartPole"),
        ("train GridCollect-v0 --env varient=1", "Did you mean 'variant'"),
        ("train CloudArena-v1 --env phaze=1", "Did you mean 'phase'"),
        ("train Pendulum-v1 --env gg=1", "Did you mean 'g'"),
    ],
)
def test_a_misspelt_env_or_env_setting_leaves_no_folder(gymport, line, hint):
    framework("torch")
    status, _, error = gymport(line)
    assert status == 2 and hint in error
    assert not list(Path().iterdir())


def test_flags_override_the_config_file(gymport):
    framework("torch")
    Path("ppo.yaml").write_text("gamma: 0.5\nlam: 0.5\nnum_episodes_train: 6\nnum_trajectories: 2")
    status, output, error = gymport("train CartPole-v1 --config ppo.yaml --set lam=0.7 --out run")
    assert status == 0 and "run: 384 steps" in output and "384 of 384 steps" in error
    stored = json.loads(Path("run/config.json").read_text())["ppo"]
    assert (stored["gamma"], stored["lam"]) == (0.5, 0.7)


def test_eval_plays_a_run_in_its_env_with_changed_settings(gymport):
    framework("torch")
    gymport(f"train CloudArena-v1 --out run {TINY}")
    result = json.loads(gymport("eval run --episodes 3 --env scenario=2 --json")[1])
    assert result["env_settings"] == {"phase": 5, "scenario": 2}
    assert result["return_interval"][0] < result["mean_return"] < result["return_interval"][1]
    assert result["win_rate_interval"][0] <= result["win_rate"] <= result["win_rate_interval"][1]


def test_eval_takes_a_checkpoint_and_can_sample(gymport):
    framework("torch")
    last = shlex.quote(str(DATA / "training" / "run-v1" / "last.pt"))
    likeliest, named, sampled = (
        json.loads(gymport(f"eval {subject} --episodes 3 --json")[1])["mean_return"]
        for subject in (last, f"CartPole-v1 --policy {last}", f"{last} --sample")
    )
    assert likeliest == named != sampled
    assert "trained on 4 observed values" in gymport(f"eval Acrobot-v1 --policy {last}")[2]


def test_eval_seats_a_run_against_the_opponent_that_it_trained_against(gymport):
    framework("torch")
    framework("pettingzoo")
    gymport(f"train PlatoonDefense-v0 --role attacker --opponent patrol --out run {TINY}")
    result = json.loads(gymport("eval run --episodes 3 --json")[1])
    assert (result["role"], result["opponent"]) == ("attacker", "patrol")
    assert result["mean_return"] < -5
    assert (
        json.loads(gymport("eval run --episodes 3 --opponent noop --json")[1])["mean_return"] == 0
    )


def test_eval_says_when_recorded_episodes_repeat(gymport):
    data = shlex.quote(f"data_dir={DATA / 'grid' / 'grid-data'}")
    line = f"eval GridCollect-v0 --policy greedy --env {data} --env split=test --episodes 4"
    status, output, error = gymport(line)
    assert status == 0 and "mean return" in output and "played again" in error
