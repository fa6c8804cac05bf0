import json
import subprocess
import sys

import pytest

from compat_tests.adapters.conformance.conftest import imports_as_they_were  # noqa: F401
from gymport.cli.main import execute
from gymport.envs.registry import core_ids

OLD_ENV = """
import gym
import numpy as np

class Counter(gym.Env):
    observation_space, action_space = gym.spaces.Discrete(30), gym.spaces.Discrete(2)

    def __init__(self, length=20):
        print("made")
        self.length = length

    def reset(self):
        self.count = 0
        return 0

    def step(self, action):
        self.count += 1
        return self.count, float(action), self.count == self.length, {}
"""


@pytest.fixture
def counter(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "counter_env.py").write_text(OLD_ENV)
    yield "counter_env.py:Counter"
    sys.modules.pop("counter_env", None)


@pytest.mark.parametrize("id", core_ids())
def test_every_core_env_passes_but_for_one_documented_quirk(id, capsys):
    status = execute(["check", id, "--max-steps", "250", "--json"])
    report = json.loads(capsys.readouterr().out)
    others = {row["check"]: row["status"] for row in report["results"] if row["status"] != "passed"}
    quirk = {"seeding": "failed"} if id == "CloudArena-v0" else {}
    assert others == quirk | ({} if id == "GridReach-v0" else {"goals": "skipped"})
    assert (status, report["passed"]) == (len(quirk), not quirk)


def test_the_table_names_the_api_and_the_fault(counter, capsys):
    assert execute(["check", counter, "--env", "length=35", "--episodes", "1"]) == 1
    table = capsys.readouterr().out
    assert table.startswith("counter_env.py:Counter: gym 0.21 API\n")
    assert "spaces: episode 1, step 30, observation\n  expected  a value in Discrete(30)" in table


def test_what_the_env_prints_stays_out_of_the_json(counter, capsys):
    assert execute(["check", "counter_env:Counter", "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["episode_lengths"] == [20] * 50
    assert "made" in printed.err


def test_record_and_against(counter, capsys):
    assert execute(["check", counter, "--record", "out/before.json"]) == 0
    assert execute(["check", counter, "--against", "out/before.json"]) == 0
    assert execute(["check", counter, "--against", "out/before.json", "--env", "length=19"]) == 1
    assert "against: episode 1, step 19, terminated" in capsys.readouterr().out


@pytest.mark.parametrize(("source", "status"), [("def broken(:", 1), ("import not_here", 2)])
def test_a_file_that_cannot_be_imported(counter, tmp_path, capsys, source, status):
    (tmp_path / "counter_env.py").write_text(source)
    assert execute(["check", counter]) == status
    assert ("SyntaxError", "not_here")[status - 1] in capsys.readouterr()[status - 1]


@pytest.mark.parametrize(
    "arguments",
    [
        "Nothing-v0",
        "missing.py:Env",
        "counter_env.py",
        "counter_env.py:Count",
        "Platoon-v6 --env num_vehicles=0",
        "Platoon-v6 --max-steps 0",
        "Platoon-v6 --against missing.json",
        "Platoon-v6 --against counter_env.py",
        "Platoon-v6 --record a.json --against a.json",
    ],
)
def test_a_mistake_gives_one_line_and_status_2(counter, capsys, arguments):
    assert execute(["check", *arguments.split()]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def test_importing_the_checks_loads_no_optional_framework():
    code = "import sys, gymport.adapters.conformance; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    optional = "gym pettingzoo torch numba shimmy retro stable_retro stable_baselines3 pygame cv2"
    assert not set(optional.split()) & set(loaded)
