"""The commands on the env files that users bring."""

import json
import sys

import numpy as np
import pytest

from compat_tests.adapters.conformance.conftest import imports_as_they_were  # noqa: F401
from gymport.cli.main import execute

SOURCE = """
import ctypes
import random

import gymnasium
import numpy as np
from gymnasium import spaces

class Plain(gymnasium.Env):
    metadata = {"render_modes": ["rgb_array"]}
    observation_space, action_space = spaces.Discrete(9), spaces.Discrete(2)

    def __init__(self, render_mode=None, frame=(4, 4, 3), dtype="uint8", anything=None):
        self.render_mode, self.frame = render_mode, np.zeros(frame, dtype)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.time = 0
        return 0, {}

    def step(self, action):
        self.time += 1
        return self.time, self.reward(action), False, self.time == 8, {}

    def reward(self, action):
        return self.np_random.random()

    def render(self):
        return self.frame

class Prints(Plain):
    def __init__(self, **settings):
        print("made")
        super().__init__(**settings)

class PrintsFromC(Plain):
    def reward(self, action):
        return ctypes.CDLL(None).puts(b"stepped")

class DrawsGlobally(Plain):
    def reward(self, action):
        return np.random.random() + random.random()

class OneSeed(Plain):
    def reset(self, *, seed=None, options=None):
        return super().reset(seed=42)

class Masked(Plain):
    action_space = spaces.MultiDiscrete([3, 2])

    def action_masks(self):
        return [False, False, True, True, False]

    def reward(self, action):
        return float(action.tolist() == [2, 0] or 1 / 0)

class NoMode(Plain):
    def __init__(self):
        pass

class NeedsToDraw(Plain):
    def render(self):
        raise gymnasium.error.DependencyNotInstalled("pygame is not installed")

class NeedsToStart(Plain):
    def __init__(self):
        import not_here
"""
COMMANDS = ["check --episodes 2", "eval --policy random --episodes 2", "play --out a.gif"]


@pytest.fixture(autouse=True)
def own_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.py").write_text(SOURCE)
    yield
    sys.modules.pop("own", None)


@pytest.fixture
def result(capsys):
    def run(line):
        assert execute([*line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def refusal(capsys):
    def run(line):
        assert execute(line.split()) == 2
        [message] = capsys.readouterr().err.splitlines()
        return message

    return run


@pytest.mark.parametrize("command", COMMANDS)
def test_what_an_env_prints_stays_out_of_the_json(command, result):
    assert result(f"{command} own.py:Prints")["seed"] == 0


def test_a_setting_that_json_cannot_hold_becomes_text(result):
    for given, shown in ("{1}", "{1}"), ("1e999", "Infinity"), ("{[1]:2}", "{[1]:2}"):
        measured = result(f"eval own.py:Plain --policy random --env anything={given}")
        assert measured["env_settings"] == {"anything": shown}


def test_the_seed_reaches_the_global_generators_and_leaves_the_callers_alone(result):
    before = np.random.get_state()[1].tolist()
    line = "eval own.py:DrawsGlobally --policy random --episodes 1 --seed"
    first, again, other = (result(f"{line} {seed}")["mean_return"] for seed in (1, 1, 2))
    assert first == again != other
    assert result("play own.py:DrawsGlobally --out a.png --seed 1")["returns"] == [[first]]
    assert np.random.get_state()[1].tolist() == before


@pytest.mark.parametrize("command", COMMANDS)
def test_random_actions_keep_to_a_multi_discrete_mask(command):
    assert execute(f"{command} own.py:Masked".split()) == 0


@pytest.mark.parametrize(("name", "remarked"), [("OneSeed", True), ("Plain", False)])
def test_check_remarks_on_a_seed_without_effect(name, remarked, result):
    rows = {row["check"]: row for row in result(f"check own.py:{name} --episodes 2")["results"]}
    assert ("Another seed plays the same" in rows["seeding"]["remark"]) == remarked


@pytest.mark.parametrize("command", COMMANDS)
def test_a_missing_package_is_one_line(command, refusal, tmp_path):
    (tmp_path / "needy.py").write_text("import not_here")
    for target in "needy.py:Env", "own.py:NeedsToStart":
        assert "needs a package: No module named 'not_here'" in refusal(f"{command} {target}")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("own.py:NeedsToDraw", "pygame is not installed"),
        ("own.py:NoMode", "takes no render_mode"),
        ("own.py:Plain --env dtype=float32", "uint8 array of shape (H, W, 3), not float32"),
        ("own.py:Plain --env frame=(3,5,5)", "shape (3, 5, 5)"),
        ("own.v2.py:Plain", "second dot"),
        ("runs/none", "not a run folder"),
    ],
)
def test_play_names_what_stops_it(arguments, cause, refusal, tmp_path):
    (tmp_path / "own.v2.py").write_text(SOURCE)
    (tmp_path / "runs").mkdir()
    assert cause in refusal(f"play {arguments} --out a.gif")
    assert not list(tmp_path.glob("*.gif"))


def test_an_env_without_a_text_mode_gets_a_line_for_each_step(capsys, recwarn):
    assert execute(["play", "CartPole-v1", "--text", "--max-steps", "2"]) == 0
    start, _, second, total = capsys.readouterr().out.splitlines()
    assert start.startswith("start: observation [") and total == "episode 1: return 2"
    assert second.startswith("step 2: action ") and ", reward 1, observation [" in second
    assert not [one for one in recwarn if "render_mode" in str(one.message)]
