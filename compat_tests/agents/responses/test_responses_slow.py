"""`exploit` and `psro`, and the opponents that training takes."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from compat_tests.support import DATA, framework
from gymport.agents.duel import duel, play_episode
from gymport.agents.lookup import find_policy
from gymport.agents.responses import exploit, populations, psro, resume_psro
from gymport.agents.solver import exploitability, solve
from gymport.agents.training import load_trained_policy, resume, train
from gymport.cli.main import execute
from gymport.common.errors import UsageError
from gymport.envs.platoon.game import PlatoonGame
from gymport.envs.registry import HAS_NATIVE_VECTORS

framework("torch")
pytestmark = pytest.mark.skipif(not HAS_NATIVE_VECTORS, reason="needs Gymnasium 1.0")

from gymport.agents.ppo.learner import Learner  # noqa: E402
from gymport.agents.ppo.weights import read_weights  # noqa: E402
from gymport.agents.run_folder.files import writing  # noqa: E402
from gymport.agents.run_folder.plan import make_plan  # noqa: E402
from gymport.agents.training.sides import make_sides  # noqa: E402

GAME, SHORT = "PlatoonDefense-v1", {"num_vehicles": 3, "steps_before_truncation": 12}
TINY = {"num_trajectories": 8, "num_steps_trajectory": 8, "num_minibatches": 1, "steps": 128}
SMALL = {"env_config": SHORT, "config": TINY, "episodes": 20}
FLAGS = [f"--env={key}={x}" for key, x in SHORT.items()]
FLAGS += [f"--set={key}={x}" for key, x in TINY.items()]
THREE = {"values": [-4, -3, -5], "probs": [0.2, 0.5, 0.7], "steps_before_truncation": 10}


@pytest.fixture(autouse=True)
def in_a_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def patient(observation):
    """Admits a vehicle once it has withstood an attack."""
    members, _, probs = observation.reshape(3, -1)
    proven = (members == 0) & (probs == 0)
    return 1 + proven.argmax() if proven.any() else 0


def test_exploit_finds_most_of_a_weak_rules_exact_exploitability():
    config = {"num_trajectories": 32, "num_steps_trajectory": 22, "steps": 10_000}
    report = exploit("Platoon-v3", patient, seeds=1, episodes=300, env_config=THREE, config=config)
    exact = exploitability(solve("Platoon-v3", THREE), patient, "defender").amount
    assert report.players[0].best_response == "attacker-0.pt"
    assert 0.8 * exact < report.bound.mean and report.bound.low < exact
    response = {"kept": report.folder / "attacker-0.pt"}
    played = duel("Platoon-v3", {"patient": patient}, response, 100, 0, THREE).returns.mean()
    assert report.value - played > 0.8 * exact


def test_exploit_finds_nothing_in_an_equilibrium():
    players = map(solve("Platoon-v3", THREE).policy, ("defender", "attacker"))
    report = exploit("Platoon-v3", *players, seeds=1, episodes=90, env_config=THREE, config=TINY)
    assert max(report.bound.low, *(player.gain.low for player in report.players)) <= 0


def test_the_bound_of_a_pair_is_what_both_responses_gain(capsys):
    arguments = ["exploit", GAME, "--defender=noop", "--attacker=uniform", "--out=a b:c", *FLAGS]
    assert execute([*arguments, "--seeds=2", "--episodes=40", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    noop, uniform = report["players"]
    assert {"defender-0.pt", "defender-1.pt", "noop"} <= uniform["returns"].keys()
    assert noop["gain"]["mean"] == 0
    assert report["bound"] == uniform["returns"][uniform["best_response"]]
    assert report["bound"]["low"] > 0

    assert execute(arguments) == execute([*arguments, "--resume", "--seed=1"]) == 2
    errors = capsys.readouterr().err
    assert "already holds a run" in errors and "has seed 0, not 1" in errors


def test_a_player_that_does_not_fit_leaves_no_folder(tmp_path):
    with pytest.raises(UsageError, match="outside Discrete"):
        exploit(GAME, lambda observation: 99, **SMALL)
    with pytest.raises(UsageError, match="gamma must be"):
        psro(GAME, config={"gamma": 2})
    with pytest.raises(UsageError, match="explore must be a number from 0 to 1"):
        psro(GAME, explore=50)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("command", [["psro"], ["exploit", "--defender=noop"], ["train"]])
def test_an_unclear_setting_is_refused_by_every_command(command, tmp_path, capsys):
    assert execute([*command, GAME, "--set=steps=200.000"]) == 2
    assert "Write 200000 or 200" in capsys.readouterr().err
    assert execute([*command, GAME, "--set=gamma=0.9", "--set=Gamma=1"]) == 2
    assert "gamma is set 2 times" in capsys.readouterr().err
    assert not any(tmp_path.iterdir())


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    return psro(GAME, tmp_path_factory.mktemp("psro"), rounds=2, **SMALL)


def test_the_mixtures_are_an_equilibrium_of_the_table(grown):
    payoffs = json.loads((grown.folder / "state.json").read_text())["payoffs"]
    rows, columns = {}, {}
    for defender, attacker, payoff in payoffs:
        chances = (
            grown.weights["defender"].get(defender, 0),
            grown.weights["attacker"].get(attacker, 0),
        )
        rows[defender] = rows.get(defender, 0) + payoff * chances[1]
        columns[attacker] = columns.get(attacker, 0) + payoff * chances[0]
    assert {"patrol", "defender-2.pt"} <= rows.keys() and "attacker-2.pt" in columns
    assert (max(rows.values()), min(columns.values())) == pytest.approx([grown.value] * 2)
    assert len((grown.folder / "gap.csv").read_text().splitlines()) == 3


def test_an_interrupted_psro_resumes_to_the_same_result_in_another_place(grown, monkeypatch):
    learn, calls = Learner.learn, iter(range(7))

    def learn_until_ctrl_c(*arguments, **options):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return learn(*arguments, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Learner, "learn", learn_until_ctrl_c)
        psro(GAME, "first", rounds=2, **SMALL)
    shutil.move("first", "second")
    resumed = resume_psro("second")
    assert (resumed.weights, resumed.gaps) == (grown.weights, grown.gaps)


def opponents_in_training(monkeypatch, **options):
    """For each response of a run, the chances of the members that it trained against."""
    met, train_response = {}, populations.train_response

    def recorded(path, settings, role, opponent, *others):
        met[path.name] = opponent.chances.tolist()
        train_response(path, settings, role, opponent, *others)

    monkeypatch.setattr(populations, "train_response", recorded)
    return psro(GAME, **SMALL, **options), met


def test_exploration_is_spread_over_the_responses_so_far(monkeypatch):
    first, plain = opponents_in_training(monkeypatch, rounds=1, explore=0)
    _, met = opponents_in_training(monkeypatch, rounds=3, explore=1)
    assert met.pop("defender-1.pt") == plain["defender-1.pt"]
    assert met == {
        "attacker-1.pt": [1],
        "defender-2.pt": [1],
        "attacker-2.pt": [0.5] * 2,
        "defender-3.pt": [0.5] * 2,
        "attacker-3.pt": pytest.approx([1 / 3] * 3),
    }
    with pytest.raises(UsageError, match=r"has explore 0\.0, not 0\.5"):
        psro(GAME, first.folder, explore=0.5, resume=True, **SMALL)


@pytest.mark.parametrize("flag, size", [("--alternate", 1), ("--simultaneous", 0)])
def test_in_turns_the_attacker_answers_a_table_with_the_new_defender(flag, size, monkeypatch):
    rows, train_response = [], populations.train_response

    def recorded(path, *others):
        payoffs = json.loads((path.parent / "state.json").read_text())["payoffs"]
        rows.append({defender for defender, *_ in payoffs if defender.endswith(".pt")})
        train_response(path, *others)

    monkeypatch.setattr(populations, "train_response", recorded)
    assert execute(["psro", GAME, flag, "--rounds=1", "--episodes=4", *FLAGS]) == 0
    assert list(map(len, rows)) == [0, size]


@pytest.mark.parametrize(
    "version, optimizer, explore", [(1, "adam", 0), (2, "soap", 0.5), (3, "soap", 0.5)]
)
def test_a_stored_psro_run_goes_on_as_it_began(version, optimizer, explore):
    folder = shutil.copytree(DATA / "game" / f"psro-v{version}", Path("run"))
    plan, state = (json.loads((folder / name).read_text()) for name in ("plan.json", "state.json"))
    resumed = resume_psro(folder, rounds=2)
    assert [list(gap) for gap in resumed.gaps[:-1]] == state["gaps"]
    learner = read_weights(folder / "defender-2.pt")["learner"]
    assert learner["updates"] == 4
    assert ("Q" in learner["optimizer"]["state"][0]) == (optimizer == "soap")
    options = {"env_config": SHORT, "config": plan["ppo"], "episodes": 20, "resume": True}
    assert psro(GAME, folder, explore=explore, **options).gaps == resumed.gaps
    with pytest.raises(UsageError, match="has alternate"):
        psro(GAME, folder, alternate=version == 1, **options)


def test_a_run_that_is_killed_once_it_has_a_plan_resumes_to_its_own_rounds(monkeypatch):
    def killed(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(populations.Populations, "_save", killed)
        psro(GAME, "run", rounds=1, **SMALL)
    assert len(resume_psro("run").gaps) == 1


def test_a_study_deletes_only_its_own_drafts():
    Path("run").mkdir()
    mine = [Path("run", name) for name in (".notes.1a2b3c4d.txt", ".report.20260101.json")]
    for path in mine:
        path.write_text("mine")
        with pytest.raises(UsageError, match="not an empty folder"):
            exploit(GAME, "noop", out="run", seeds=1, **SMALL)
        path.unlink()
    exploit(GAME, "noop", out="run", seeds=1, **SMALL)
    mine.append(Path("run", ".best.1a2b3c4d.pt"))
    for path in *mine, Path("run", ".attacker-1.1a2b3c4d.pt"):
        path.write_text("mine")
    exploit(GAME, "noop", out="run", seeds=1, resume=True, **SMALL)
    assert set(Path("run").glob(".*.*")) == set(mine)


@pytest.mark.parametrize("player", ["mix.json", "rule.py:wait", "weights.pt"])
def test_exploit_notices_that_a_players_file_has_changed(player, grown, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    mixture = json.loads((DATA / "game" / "mixture-v1.json").read_text())
    Path("mix.json").write_text(json.dumps(mixture | {"defender": {"weights.pt": 1, "noop": 1}}))
    Path("rule.py").write_text("def wait(observation):\n    return 0\n")
    shutil.copy(grown.folder / "defender-1.pt", "weights.pt")
    options = {"out": "run", "seeds": 1, "resume": True, **SMALL}
    assert exploit(GAME, player, **options).bound == exploit(GAME, player, **options).bound
    shutil.copy(grown.folder / "defender-2.pt", "weights.pt")
    Path("rule.py").write_text("def wait(observation):\n    return 1\n")
    with pytest.raises(UsageError, match="The defender has changed"):
        exploit(GAME, player, **options)


def test_a_psro_folder_is_held_and_checked(grown, tmp_path):
    folder = shutil.copytree(grown.folder, tmp_path / "copy")
    with writing(folder), pytest.raises(UsageError, match="Another run"):
        resume_psro(folder)
    (folder / "defender-1.pt").write_bytes(b"")
    with pytest.raises(UsageError, match=r"defender-1\.pt is damaged"):
        resume_psro(folder)
    (folder / "state.json").write_text('{"format_version": 1}')
    with pytest.raises(UsageError, match=r"state\.json is damaged"):
        resume_psro(folder)
    plan = (folder / "plan.json").read_text()
    for flawed in plan.replace('"explore": 0.5', '"explore": 5'), plan.replace('"soap"', "1"):
        (folder / "plan.json").write_text(flawed)
        with pytest.raises(UsageError, match=r"plan\.json is damaged"):
            resume_psro(folder)
    with pytest.raises(UsageError, match="not an empty folder"):
        psro(GAME, tmp_path, **SMALL)


def test_a_mixture_plays_in_a_duel_a_seat_and_exploit(grown):
    framework("pettingzoo")
    from gymport.adapters.pettingzoo import seat

    name = str(grown.folder)
    mean, margin = duel(GAME, name, name, 90, 0, SHORT).mean(name, name)
    assert mean == pytest.approx(grown.value, abs=4 * margin)
    env = seat(GAME, "attacker", name, env_config=SHORT)
    env.reset(seed=0)
    assert len(env.opponents["defender"].policies) == len(grown.weights["defender"])
    assert exploit(GAME, name, seeds=1, **SMALL).players[0].baseline == "uniform"


def test_a_stored_mixture_opens_and_a_damaged_one_is_named(tmp_path):
    game, stored = PlatoonGame(GAME), DATA / "game" / "mixture-v1.json"
    assert find_policy(stored, game, "attacker").chances.tolist() == [0.25, 0.75]
    text = stored.read_text()
    for flawed, message in [
        (text[:-20], "damaged"),
        (text.replace('version": 1', 'version": 2'), "Upgrade"),
        (text.replace('version": 1', 'version": "1"'), "format_version must be"),
        (text.replace("0.25", "-1"), "weight must be"),
        (text.replace('"greedy"', '"uniform"'), "uniform is listed 2 times"),
        (text.replace('"uniform"', '"bad.json"'), "is a mixture too"),
    ]:
        (tmp_path / "bad.json").write_text(flawed)
        with pytest.raises(UsageError, match=message):
            find_policy("bad.json", game, "attacker")


def test_train_takes_a_mix_and_a_callable():
    options = {"env_settings": SHORT, "config": TINY | {"num_episodes_validate": 0}}
    train(GAME, "mix", opponent=[("uniform", 1), ("greedy", 3)], **options)
    assert resume("mix", steps=192).steps == 192

    calls = []
    opponent = {"greedy": 1, lambda observation: calls.append(1) or 0: 1}
    train(GAME, "own", opponent=opponent, **options)
    assert 0 < len(calls) < 128
    with pytest.raises(UsageError, match="Give it again"):
        resume("own", steps=192)
    assert train(GAME, "own", opponent=opponent, steps=192, resume=True, **options).steps == 192


@pytest.mark.parametrize("role", [None, "defender", "attacker"])
def test_training_on_v1_is_charged_at_once_but_opponents_hear_nothing(role):
    def earned(id, opponent):
        plan = make_plan(
            id, SHORT | {"attack_interval": 1}, TINY, 0, role, role and opponent, False
        )
        (side,) = make_sides(plan, "cpu").values()
        side.envs.reset(0)
        return np.array([side.envs.step(np.full(8, step % 3)).rewards for step in range(1, 30)])

    deaf = "patrol" if role == "attacker" else "greedy"
    assert earned(GAME, deaf) == pytest.approx(earned("PlatoonDefense-v0", deaf))
    if role == "attacker":
        assert earned(GAME, "listener") != pytest.approx(earned("PlatoonDefense-v0", "listener"))


@pytest.mark.parametrize("options", [{}, {"self_play": True}])
def test_a_policy_with_a_memory_plays_alike_alone_and_in_a_batch(options):
    config = TINY | {"num_episodes_validate": 2, "sample_actions": True}
    train("Platoon-v6", "run", env_settings=SHORT, config=config, **options)
    policy, game = load_trained_policy("run"), PlatoonGame("Platoon-v6", SHORT)
    assert policy.actor.width > policy.actor.inputs
    policy.actor.model.for_each.weight.data *= 100  # So that its inputs matter.
    greedy = find_policy("greedy", game, "attacker")
    alone = [play_episode(game, policy, greedy, seed).defender_return for seed in range(8)]
    assert duel("Platoon-v6", {"a": policy}, "greedy", 8, 0, SHORT).returns[0, 0].tolist() == alone
