"""Named code gets the stack of its time, and a library call leaves none of that behind."""

import copy
import itertools
import json
import os
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest

from gymport.adapters.conformance import run_checks
from gymport.adapters.hook import activation, settings
from gymport.adapters.imports import legacy_imports, restore_imports
from gymport.adapters.retro import make_retro
from gymport.agents.duel import duel
from gymport.agents.lookup import find_policy
from gymport.cli.main import execute
from gymport.common.errors import UsageError

PYTHON_2 = "def greet():\n    print 'hello'\n"
# It gives 3 on Python 2, and imports its helper only when it is called.
POLICY = """
class Halver:
    calls = 0

    def __call__(self, observation, reward):
        import {name}_helper
        self.calls += 1
        return {name}_helper.half(7)
"""
ENV = """
import gym
import numpy as np

class Env(gym.Env):
    metadata = {{"render.modes": ["rgb_array"]}}
    observation_space, action_space = gym.spaces.Discrete(2), gym.spaces.Discrete(2)

    def reset(self):
        return 0

    def step(self, action):
        import {name}_helper
        return 1, {name}_helper.half(7) + 10 * action, True, {{}}

    def render(self, mode="rgb_array", close=False):
        return np.zeros((8, 8, 3), np.uint8)
"""
numbers = itertools.count()


def state():
    return list(sys.path), list(sys.meta_path), dict(os.environ), settings.current


@pytest.fixture
def project(tmp_path):
    """Writes code into a folder of its own, and gives the file's name."""

    def write(code, is_old, pins=""):
        name = f"named_{next(numbers)}"
        folder = tmp_path / name
        folder.mkdir()
        (folder / "requirements.txt").write_text(pins)
        (folder / f"{name}_helper.py").write_text("def half(x):\n    return x / 2\n")
        (folder / f"{name}.py").write_text(code.format(name=name) + (PYTHON_2 if is_old else ""))
        return str(folder / f"{name}.py")

    yield write
    restore_imports()


@pytest.fixture
def env():
    return gymnasium.make("CartPole-v1")


@pytest.mark.parametrize(("is_old", "half"), [(True, 3), (False, 3.5)])
def test_a_policy_has_its_own_time_and_leaves_nothing_behind(project, env, is_old, half):
    before = state()
    policy = find_policy(f"{project(POLICY, is_old)}:Halver", env)
    assert state() == before
    assert policy(0, 0) == half and policy.calls == 1
    twin = copy.deepcopy(policy)
    assert twin(0, 0) == half and (policy.calls, twin.calls) == (1, 2)
    assert state() == before


def test_a_file_that_fails_leaves_nothing_behind(project, env):
    file, before = project("import gym\n1 / 0\n", is_old=False), state()
    with pytest.raises(ZeroDivisionError):
        find_policy(f"{file}:act", env)
    assert state() == before


def test_pins_date_a_policy_and_without_any_sign_it_is_todays(project, env):
    code = "import numpy as np\ndef act(observation):\n    return (np.float32(1) + 0.1).dtype\n"
    assert find_policy(f"{project(code, False, 'numpy==1.16.4')}:act", env)(0) == np.float64
    assert find_policy(f"{project(code, False)}:act", env)(0) == (np.float32(1) + 0.1).dtype


def test_an_old_spelling_in_todays_code_still_works_when_it_is_reached(project, env):
    code = "import gymnasium, numpy\ndef act(observation):\n    return numpy.float(2)\n"
    assert find_policy(f"{project(code, False)}:act", env)(0) == 2


def test_a_policy_can_be_sent_to_another_process(project, env):
    policy = find_policy(f"{project(POLICY, True)}:Halver", env)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer)(0, 0))"
    sent = pickle.dumps(policy)
    assert subprocess.check_output([sys.executable, "-c", code], input=sent).split() == [b"3"]


def test_the_callers_own_stack_stays(project, env):
    legacy_imports(pins={"numpy": "1.14.5"})
    before = list(sys.path), settings.current.stack
    assert find_policy(f"{project(POLICY, False)}:Halver", env)(0, 0) == 3.5
    assert (sys.path, settings.current.stack) == before and activation.is_active()


@pytest.mark.parametrize("policy_is_old", [True, False])
@pytest.mark.parametrize("env_is_old", [True, False])
def test_eval_gives_the_env_and_the_policy_each_its_own_time(
    project, capsys, env_is_old, policy_is_old
):
    code = "import gym\ndef act(observation):\n    import {name}_helper\n"
    code += "    return int({name}_helper.half(7) == 3)\n"
    names = f"{project(ENV, env_is_old)}:Env", f"{project(code, policy_is_old)}:act"
    before = state()
    assert execute(["eval", names[0], "--policy", names[1], "--episodes", "2", "--json"]) == 0
    expected = (3 if env_is_old else 3.5) + 10 * policy_is_old
    assert json.loads(capsys.readouterr().out)["mean_return"] == expected
    assert state() == before


def test_todays_code_beside_python_2_imports_its_helper_as_todays(project, capsys):
    code = "def act(observation):\n    import {name}_helper\n"
    code += "    return int({name}_helper.half(7) == 3.5)\n"
    names = f"{project(ENV, True)}:Env", f"{project(code, False)}:act"
    assert execute(["eval", names[0], "--policy", names[1], "--episodes", "2", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["mean_return"] == 13


def test_long_calls_give_everything_back(project):
    code = "def act(observation):\n    import {name}_helper\n    return 0\n"
    name, file, before = f"{project(code, True)}:act", project(ENV, True), state()
    duel("Platoon-v6", name, "uniform", episodes=2)
    assert run_checks(f"{file}:Env", episodes=1).api.startswith("gym")
    assert state() == before


def test_a_console_keeps_its_envs_time_until_it_and_its_copies_are_closed(project):
    file, before = project(ENV, True), state()
    console = make_retro(game=f"{file}:Env")
    twin = copy.deepcopy(console)
    console.close()
    twin.reset()
    assert twin.step([0, 0])[1] == 3
    twin.close()
    assert state() == before


def test_two_open_envs_of_different_times_are_refused(project):
    with make_retro(game=f"{project(ENV, True)}:Env"):
        with pytest.raises(UsageError, match=r"another release of (python|gym|numpy).*Close"):
            make_retro(game=f"{project(ENV, False)}:Env")
        assert settings.current.python2
    assert not activation.is_active()


def test_a_hook_that_the_user_asks_for_meanwhile_stays(project):
    with make_retro(game=f"{project(ENV, True)}:Env"):
        legacy_imports()
    assert activation.is_active()
