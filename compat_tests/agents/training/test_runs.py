import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from compat_tests.support import DATA, framework
from gymport.agents.run_folder.files import read_plan, writing
from gymport.agents.training import load_trained_policy, resume, run_env
from gymport.common.errors import UsageError

from .conftest import progress_of

torch = framework("torch")

OLD_ENV = """
import gym

class Corridor(gym.Env):
    observation_space = gym.spaces.Discrete(4)
    action_space = gym.spaces.Discrete(2)

    def __init__(self, ends=(0, 3)):
        assert isinstance(ends, tuple)
        self.ends = ends

    def reset(self):
        self.place = 1
        return self.place

    def step(self, action):
        self.place += 1 if action else -1
        return self.place, float(self.place == 3), self.place in self.ends, {}
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


def test_the_same_seed_gives_the_same_files_and_touches_no_global_generator(train_tiny):
    before = torch.get_rng_state()
    first, again, other = (
        contents(train_tiny(out=name, seed=seed).folder)
        for name, seed in (("a", 1), ("b", 1), ("c", 2))
    )
    assert set(first) == {"config.json", "progress.csv", "learning_curve.png", "best.pt", "last.pt"}
    assert first == again
    assert first["progress.csv"] != other["progress.csv"]
    assert torch.equal(torch.get_rng_state(), before)
    with Image.open("a/learning_curve.png") as picture:
        assert picture.size == (700, 400)


def test_the_best_checkpoint_is_the_one_with_the_best_validation(train_tiny):
    result = train_tiny(config={"validate_every": 1, "steps": 640, "learning_rate_actor": 0.01})
    returns = [float(row["validation_return"]) for row in progress_of(result.folder)]
    assert result.best["validation_return"] == max(returns) > min(returns)
    assert torch.load("run/best.pt", weights_only=True)["row"] == result.best


def test_resuming_keeps_the_rows_the_weights_and_the_optimiser(train_tiny):
    rows = progress_of(train_tiny(config={"learning_rate_actor": 0}).folder)
    before = torch.load("run/last.pt", weights_only=True)["policies"]["agent"]["actor"]
    assert resume("run", steps=500).steps == 512
    assert progress_of(Path("run"))[:2] == rows
    assert [row["steps"] for row in progress_of(Path("run"))] == ["128", "256", "384", "512"]
    after = torch.load("run/last.pt", weights_only=True)
    assert after["sides"]["agent"]["learner"]["optimizer"]["state"][0]["step"] == 16
    assert after["policies"]["agent"]["actor"]["moments.count"] == 512
    assert after["policies"]["agent"]["actor"]["model.0.weight"].equal(before["model.0.weight"])


@pytest.mark.parametrize("writes", range(7))
def test_a_run_stopped_at_any_write_resumes(train_tiny, monkeypatch, writes):
    replace, left = Path.replace, [writes]

    def replace_or_stop(draft, target):
        left[0] -= 1
        if left[0] < 0:
            raise KeyboardInterrupt
        return replace(draft, target)

    monkeypatch.setattr("gymport.agents.training.trainer.write_curve", lambda *_: None)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", replace_or_stop)
        train_tiny()
    Path("run/.last.0123abcd.pt").write_text("what a killed process leaves")
    result = train_tiny(resume=True)
    assert [row["steps"] for row in progress_of(result.folder)] == ["128", "256"]
    assert set(contents(result.folder)) == {"config.json", "progress.csv", "best.pt", "last.pt"}


def test_no_run_is_overwritten(train_tiny):
    before = contents(train_tiny(out=None).folder)
    assert train_tiny(out=None).folder == Path("runs/CartPole-v1-2")
    folder = Path("runs/CartPole-v1-1")
    with pytest.raises(UsageError, match="already holds a run"):
        train_tiny(out=folder)
    with pytest.raises(UsageError, match="not an empty folder"):
        train_tiny(out="runs")
    with pytest.raises(UsageError, match=r"has gamma 0\.99, not 0\.5"):
        train_tiny(out=folder, config={"gamma": 0.5}, resume=True)
    with writing(folder), pytest.raises(UsageError, match="Another run"):
        resume(folder, steps=1000)
    assert resume(folder, steps=10).steps == 256
    assert contents(folder) == before


@pytest.mark.parametrize(
    "id", ["Pendulum-v1", "Blackjack-v1", "FrozenLake-v1", "GridReach-v0", "PlatoonJoin-v0"]
)
def test_any_id_trains_and_its_policy_pickles(train_tiny, id):
    from gymport.adapters.targets import make_target

    policy = pickle.loads(pickle.dumps(load_trained_policy(train_tiny(id).folder)))
    env = make_target(id)
    assert policy(env.reset(seed=0)[0]) in env.action_space


def test_an_old_gym_class_trains_and_resumes_from_another_folder(train_tiny, tmp_path):
    from compat_tests.support import run_gymport

    Path("corridor.py").write_text(OLD_ENV)
    arguments = "corridor.py:Corridor", "--env", "ends=(0, 3)", "--steps", 2048, "--out", "run"
    assert run_gymport("train", *arguments).returncode == 0
    done = run_gymport("train", "--resume", "--out", ".", "--steps", 3072, "--json", cwd="run")
    assert json.loads(done.stdout)["last"]["validation_return"] == 1
    assert read_plan("run").env == {"ends": (0, 3)}


def test_recorded_episodes_are_validated_on_the_validation_split(train_tiny):
    from gymport.adapters.targets import make_target
    from gymport.agents.evaluation import evaluate

    data = shutil.copytree(DATA / "grid" / "grid-data" / "variant_0", "data/variant_0")
    Path(data, "validation_episodes.csv").write_text("validation_episodes\n1\n2\n")
    settings, config = {"data_dir": "data"}, {"num_episodes_validate": 50, "steps": 1280}
    result = train_tiny("GridCollect-v0", env_settings=settings, config=config)
    target, judged, _ = run_env("run")
    assert judged["split"] == "validation"
    played = evaluate(make_target(target, judged), load_trained_policy("run"), episodes=2)
    assert played.returns[0] != played.returns[1]
    assert result.best["validation_return"] == np.mean(played.returns)


@pytest.mark.parametrize("id", ["CloudArena-v0", "CloudArena-v1"])
def test_the_curriculum_is_promoted_on_win_rate(train_tiny, monkeypatch, id):
    monkeypatch.setattr("gymport.agents.training.sides.PROMOTION_EPISODES", 2)
    config = {"num_trajectories": 2, "num_steps_trajectory": 150, "num_episodes_validate": 1}
    config |= {"steps": 900, "promotion_win_rate": 0.5}
    phases = [int(row["phase"]) for row in progress_of(train_tiny(id, config=config).folder)]
    assert phases == sorted(phases) and phases[0] <= 1 <= phases[-1]
    assert resume("run", steps=1200).last["phase"] >= phases[-1]
    assert run_env("run")[1] in ({"phase": 5}, {"curriculum_ref": [5]})

    monkeypatch.setattr("gymport.agents.ppo.batches.win_of", lambda info: info.get("win", 0) * 0)
    assert train_tiny("CloudArena-v0", "losing", config).last["phase"] == 0


def test_a_given_phase_turns_the_curriculum_off(train_tiny):
    assert "phase" not in train_tiny("CloudArena-v1", env_settings={"phase": 2}).last
    assert run_env("run")[1] == {"phase": 2}


def test_a_version_1_run_plays_and_resumes(tmp_path):
    run = shutil.copytree(DATA / "training" / "run-v1", tmp_path / "run")
    policy = load_trained_policy(run)
    assert [policy([0, 0, lean, lean]) for lean in (-0.1, 0.1)] == [0, 1]
    assert policy.probabilities([0, 0, 0.1, 0.1]).tolist() == [0, 1]
    with pytest.raises(UsageError, match="trained on 4 observed values"):
        policy(np.zeros(5))
    assert resume(run, steps=11_000).last["validation_return"] > 100


@pytest.mark.parametrize("version, optimizer", [(2, "adam"), (3, "soap")])
def test_a_stored_platoon_run_resumes_with_its_own_optimiser(version, optimizer, tmp_path):
    run = shutil.copytree(DATA / "training" / f"run-v{version}", tmp_path / "run")
    rows = progress_of(run)
    assert resume(run, steps=256).steps == 256
    assert progress_of(run)[: len(rows)] == rows
    assert read_plan(run).ppo.optimizer == optimizer


def test_a_newer_or_damaged_run_is_refused(tmp_path):
    run = shutil.copytree(DATA / "training" / "run-v1", tmp_path / "run")
    torch.save({"format_version": 2}, run / "best.pt")
    with pytest.raises(UsageError, match=r"format version 2.*Upgrade"):
        load_trained_policy(run)
    (run / "config.json").write_text('{"format_version": 4}')
    with pytest.raises(UsageError, match=r"format version 4.*Upgrade"):
        resume(run)
    (run / "config.json").write_text("[]")
    with pytest.raises(UsageError, match="damaged"):
        resume(run)
