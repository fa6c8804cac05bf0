"""`play` and `eval` on rllab's snapshots, and one resolver behind every command."""

import json
import shutil
import sys

import gymnasium
import numpy as np
import pytest
from PIL import Image

from compat_tests.adapters.rllab.experiments.parts import EXAMPLES, RECORDED, read_progress
from compat_tests.support import framework
from gymport.adapters.imports import restore_imports
from gymport.adapters.rllab.api import logger, seeding
from gymport.adapters.rllab.envs.gym_env import StockGymEnv
from gymport.adapters.rllab.envs.normalized import normalize
from gymport.adapters.rllab.experiments.models.baselines import ZeroBaseline
from gymport.adapters.rllab.experiments.models.policies import (
    CategoricalMLPPolicy,
    GaussianMLPPolicy,
)
from gymport.adapters.rllab.experiments.snapshots import save_snapshot
from gymport.adapters.rllab.experiments.training.algorithms import VPG
from gymport.agents.lookup import find_policy
from gymport.cli.main import execute

OWN_ENVS = """
import gymnasium
import numpy as np
from rllab.core.serializable import Serializable
from rllab.envs.base import Env
from rllab.spaces import Box

class Plain(gymnasium.Env):
    metadata = {"render_modes": ["rgb_array"]}
    observation_space = action_space = gymnasium.spaces.Discrete(2)

    def __init__(self, render_mode=None, fault=None):
        self.render_mode, self.fault = render_mode, fault

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        if self.fault == "file":
            open("missing_level.txt")
        if self.fault:
            raise {"eof": EOFError, "pipe": BrokenPipeError}[self.fault]("the simulator")
        return 0, float(action), True, False, {}

    def render(self):
        return np.zeros((16, 16, 3), np.uint8)

class NeedsLevel(Env, Serializable):
    observation_space = action_space = Box(-1, 1, (1,))

    def __init__(self):
        Serializable.quick_init(self, locals())
        open("level.txt").close()

def one(observation):
    return 1

def game(render_mode=None):
    from gymport.adapters.pettingzoo import platoon
    return platoon.parallel_env("Platoon-v6", render_mode=render_mode, steps_before_truncation=5)
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(seeding, "_weights", np.random.RandomState(0))
    (tmp_path / "mine.py").write_text(OWN_ENVS)
    for name in "mine", "puck_env":
        monkeypatch.delitem(sys.modules, name, raising=False)
    with logger.session():
        yield
    restore_imports()
    for name in "mine", "puck_env":
        sys.modules.pop(name, None)


@pytest.fixture
def result(capsys):
    def run(*arguments):
        capsys.readouterr()
        status = execute([*map(str, arguments), "--json"])
        output = capsys.readouterr()
        assert status == 0, output.err
        return json.loads(output.out)

    return run


@pytest.fixture
def refusal(capsys):
    def run(*arguments):
        assert execute(list(map(str, arguments))) == 2
        return capsys.readouterr().err.splitlines()[-1]

    return run


@pytest.fixture
def puck_run(tmp_path):
    """A run of the real rllab, below a project that is not the working folder."""
    run = tmp_path / "my project" / "data" / "run:1"
    shutil.copytree(RECORDED / "trpo_puck", run)
    shutil.copy(EXAMPLES / "puck_env.py", tmp_path / "my project")
    return run


def save(env, policy, **more):
    save_snapshot("params.pkl", {"env": env, "policy": policy, **more})


def test_a_real_snapshot_earns_what_its_run_did(puck_run, result, monkeypatch):
    monkeypatch.chdir(puck_run.parents[1])
    measured = result("eval", puck_run / "params.pkl", "--episodes", 200)
    last = read_progress(puck_run / "progress.csv")["AverageReturn"][-1]
    assert measured["mean_return"] == pytest.approx(last, abs=0.4)
    assert measured["env_settings"] == {"max_episode_steps": 50}


def test_play_shows_without_a_screen_what_eval_measures(puck_run, result, monkeypatch, capsys):
    monkeypatch.setenv("SDL_VIDEODRIVER", "none")
    played = result("play", puck_run, "--episodes", 3, "--trust")["returns"]
    monkeypatch.chdir(puck_run.parents[1])
    assert np.mean(played) == result("eval", puck_run, "--episodes", 3)["mean_return"]
    assert execute(["play", str(puck_run), "--max-steps", "2"]) == 0
    assert "step 2: action [" in capsys.readouterr().out


def test_a_replay_writes_nothing_into_the_run(tmp_path, result):
    framework("pygame")
    env = StockGymEnv("CartPole-v1", record_video=False, log_dir=tmp_path / "gym_log")
    policy = CategoricalMLPPolicy(env.spec)
    save(env, policy, algo=VPG(env, policy, ZeroBaseline(env.spec), max_path_length=4))
    assert result("play", "params.pkl", "--out", "own.gif")["returns"] == [[4]]
    result("play", "CartPole-v1", "--policy", "params.pkl", "--max-steps", 2, "--out", "a.gif")
    with Image.open("own.gif") as gif:
        assert gif.n_frames > 1
    assert not list(tmp_path.glob("gym_log/*"))


@pytest.mark.parametrize("normalize_obs", [False, True])
def test_a_policy_takes_the_scaling_of_its_training_to_another_env(result, normalize_obs):
    env = StockGymEnv("Pendulum-v1", record_video=False, record_log=False)
    env = normalize(env, normalize_obs=normalize_obs, obs_alpha=0)
    env._obs_mean, env._obs_var = np.array([0.5, -0.5, 1]), np.array([2.0, 3, 4])
    save(env, GaussianMLPPolicy(env.spec))
    for options in ["--no-sample"], []:
        own = result("eval", "params.pkl", "--episodes", 1, *options)
        other = result("eval", "Pendulum-v1", "--policy", "params.pkl", "--episodes", 1, *options)
        assert other["mean_return"] == pytest.approx(own["mean_return"], rel=1e-4)


def test_a_policy_of_the_users_own_class_plays(result):
    class Right(CategoricalMLPPolicy):
        def get_action(self, observation):
            return 1, {}

    env = StockGymEnv("CartPole-v1", record_video=False, record_log=False)
    save(env, Right(env.spec))
    own = result("eval", "params.pkl", "--episodes", 2, "--trust")["mean_return"]
    other = result("eval", "params.pkl", "--policy", "mine.py:one", "--episodes", 2)
    assert own == other["mean_return"]


def test_without_an_algorithm_the_logged_settings_give_the_length(result, tmp_path):
    env = StockGymEnv("Pendulum-v1", record_video=False, record_log=False)
    save(env, GaussianMLPPolicy(env.spec))
    (tmp_path / "params.json").write_text('{"json_args": {"algo": {"max_path_length": 7}}}')
    assert result("eval", "params.pkl", "--episodes", 1)["mean_length"] == 7


def test_what_stops_a_replay_is_one_line(puck_run, refusal, tmp_path):
    snapshot = shutil.copy(puck_run / "params.pkl", tmp_path)
    assert "asks for puck_env.PuckEnv" in refusal("eval", snapshot)
    assert "needs puck_env.PuckEnv" in refusal("eval", snapshot, "--trust")
    assert "observes Box(4,) and acts in" in refusal("eval", "CartPole-v1", "--policy", snapshot)
    assert "There is no file lost.pkl" in refusal("play", "lost.pkl")
    assert "no copy of rllab" in refusal("eval", snapshot, "--rllab", tmp_path)
    (tmp_path / "cut.pkl").write_bytes((puck_run / "params.pkl").read_bytes()[:999])
    assert "cut short" in refusal("eval", "cut.pkl")
    assert "or an rllab snapshot" in refusal("eval", puck_run / "progress.csv")


@pytest.mark.parametrize(
    ("fault", "kind"), [("eof", EOFError), ("pipe", BrokenPipeError), ("file", FileNotFoundError)]
)
@pytest.mark.parametrize("command", [["eval", "--policy", "random"], ["play", "--out", "a.gif"]])
def test_the_envs_own_errors_stay_the_users(command, fault, kind):
    with pytest.raises(kind):
        execute([*command, "mine.py:Plain", "--env", f"fault={fault}"])


def test_so_do_those_of_a_snapshots_env(tmp_path):
    from gymport.adapters.named_code import load_maker

    (tmp_path / "level.txt").touch()
    env = load_maker("mine.py:NeedsLevel")()
    save(env, GaussianMLPPolicy(env.spec))
    (tmp_path / "level.txt").unlink()
    with pytest.raises(FileNotFoundError, match=r"level\.txt"):
        execute(["eval", "params.pkl"])


def test_paths_with_a_colon_a_space_or_a_tilde(tmp_path, result, monkeypatch):
    framework("imageio_ffmpeg")
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "12:30 envs").mkdir()
    (tmp_path / "mine.py").rename(tmp_path / "12:30 envs" / "mine.py")
    env, policy = "~/12:30 envs/mine.py:Plain", "~/12:30 envs/mine.py:one"
    assert result("play", env, "--policy", policy, "--out", "run-12:30.mp4")["returns"] == [[1]]
    assert (tmp_path / "run-12:30.mp4").stat().st_size
    assert find_policy(policy, gymnasium.make("CartPole-v1"))(None) == 1


@pytest.mark.parametrize("name", ["random", "mine:one", "Pong-Atari2600"])
def test_an_existing_path_is_a_path(result, tmp_path, name):
    env = StockGymEnv("CartPole-v1", record_video=False, record_log=False)
    save(env, CategoricalMLPPolicy(env.spec))
    expected = result("eval", "params.pkl", "--episodes", 3)["mean_return"]
    (tmp_path / "params.pkl").rename(name)
    for arguments in [name], ["CartPole-v1", "--policy", name]:
        assert result("eval", *arguments, "--episodes", 3)["mean_return"] == expected


def test_every_command_takes_a_game_from_a_file(result):
    framework("pettingzoo")
    seat = "--role", "attacker", "--policy", "greedy", "--opponent", "admit-all", "--episodes", 2
    by_id = result("eval", "Platoon-v6", "--env", "steps_before_truncation=5", *seat)
    assert result("eval", "mine.py:game", *seat)["mean_return"] == by_id["mean_return"]
    played = result("play", "mine.py:game", "--text", *seat)["returns"]
    assert np.mean(played) == by_id["mean_return"]
    assert result("eval", "mine.py:game", "--policy", "random")["role"] == "defender"


def test_eval_takes_a_retro_game(result, tmp_path):
    framework("stable_retro")
    for name in "Airstriker-Genesis", "random":  # Folders without a policy hide nothing.
        (tmp_path / name).mkdir()
    shared = "Airstriker-Genesis", "--policy", "random", "--episodes", 1, "--max-steps", 700
    [[played]] = result("play", *shared, "--out", "a.png")["returns"]
    assert result("eval", *shared)["mean_return"] == played > 0


def test_a_bad_setting_is_one_line_on_a_gamepad_too(refusal):
    for command in ["eval", "--policy", "random"], ["play", "--out", "a.gif"]:
        assert "setting 'x'" in refusal(*command, "CartPole-v1", "--gamepad", "--env", "x=1")


@pytest.mark.parametrize(
    ("package", "algorithm", "id"),
    [
        ("stable_baselines3", "A2C", "CartPole-v1"),
        ("stable_baselines3", "DQN", "CartPole-v1"),
        ("stable_baselines3", "SAC", "Pendulum-v1"),
        ("sb3_contrib", "MaskablePPO", "CartPole-v1"),
        ("sb3_contrib", "RecurrentPPO", "CartPole-v1"),
    ],
)
def test_a_saved_sb3_model_plays_as_it_does_in_sb3(result, refusal, package, algorithm, id):
    network = "MlpLstmPolicy" if algorithm == "RecurrentPPO" else "MlpPolicy"
    model = getattr(framework(package), algorithm)(network, id, seed=0, device="cpu")
    model.save("model.zip")
    env, memory, expected, ended = gymnasium.make(id), None, 0.0, False
    observation, _ = env.reset(seed=0)
    while not ended:
        action, memory = model.predict(observation, memory, deterministic=True)
        observation, reward, *ends, _ = env.step(action)
        expected, ended = expected + reward, any(ends)
    measured = result("eval", id, "--policy", "model.zip", "--episodes", 1)
    assert measured["mean_return"] == pytest.approx(expected)
    assert "but the env has" in refusal("eval", "Acrobot-v1", "--policy", "model.zip")
    assert "add --policy model.zip" in refusal("eval", "model.zip")


def test_finding_a_snapshots_policy_leaves_no_hook_or_path():
    env = StockGymEnv("CartPole-v1", record_video=False, record_log=False)
    save(env, CategoricalMLPPolicy(env.spec))
    restore_imports()
    before = list(sys.path), list(sys.meta_path)
    policy = find_policy("params.pkl", gymnasium.make("CartPole-v1"))
    assert (sys.path, sys.meta_path) == before and policy(np.zeros(4)) in (0, 1)
