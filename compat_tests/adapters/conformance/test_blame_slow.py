"""Only the env's own faults are laid to it, each of them once, and at the user's own line."""

import gc
import importlib
import inspect
import sys

import numpy as np
import pytest
from PIL import ImageFont

from compat_tests.support import framework, run_gymport
from gymport.adapters.conformance import check_conformance, run_checks
from gymport.adapters.gym.standin import core, spaces
from gymport.adapters.rllab.bridge.outgoing import ToRllab
from gymport.cli.check import command
from gymport.common.errors import MissingDependency

from ..retro.games import airstriker_id, stable_retro
from .walks import GymnasiumWalk, GymWalk

BRIEFLY = {"episodes": 1, "max_steps": 5}


class Plain(core.Env):
    metadata = {"render.modes": ["rgb_array"]}
    observation_space = action_space = spaces.Discrete(2)

    def reset(self):
        return 0

    def step(self, action):
        return 0, 0.0, False, {}

    def render(self, mode="human"):
        return np.zeros((2, 2, 3), np.uint8)


class Listed(Plain):
    observation_space = [spaces.Box(-1, 1, (2,), np.float32)] * 2

    def __init__(self, value=0):
        self.value = value

    def reset(self):
        return [np.zeros(2, np.float32), np.full(2, self.value, np.float32)]

    def step(self, action):
        return self.reset(), 0.0, False, {}


class Team(Plain):
    def reset(self):
        return [0, 0]

    def step(self, action):
        return [0, 0], [0.0, 0.0], [False, False], {}


class DeclaredTeam(Team):
    n, action_space = 2, [spaces.Discrete(2)] * 2


def test_a_list_of_spaces_is_a_tuple():
    assert check_conformance(Listed, **BRIEFLY)["spaces"].status == "passed"
    assert run_checks(Listed, {"value": 2}, **BRIEFLY).faults["spaces"].field == "observation[1][0]"


@pytest.mark.parametrize("env", [Team, DeclaredTeam])
def test_several_agents_are_one_finding_whose_fix_works(env):
    (fault,) = run_checks(env, **BRIEFLY).faults.values()
    assert fault.actual == "several agents" and "to_pettingzoo" in fault.fix
    framework("pettingzoo")
    from gymport.adapters.pettingzoo import to_pettingzoo

    check_conformance(lambda: to_pettingzoo(env()), role="agent_1", **BRIEFLY)


def test_the_place_to_mend_is_the_users_line_and_not_the_librarys():
    class Font(Plain):
        def render(self, mode="human"):
            ImageFont.truetype("NoSuchFont.ttf", 9)

    (fault,) = run_checks(Font, **BRIEFLY).faults.values()
    line = inspect.getsourcelines(Font.render)[1] + 1
    assert f"test_blame_slow.py, line {line}." in fault.fix and "ImageFont.py" in fault.actual


def test_an_installed_env_is_mended_in_its_own_package(tmp_path, monkeypatch):
    folder = tmp_path / "site-packages"
    folder.mkdir()
    (folder / "installed_helper.py").write_text("def load():\n    raise KeyError('map')")
    (folder / "installed_env.py").write_text(
        "import installed_helper\ndef make():\n    installed_helper.load()"
    )
    monkeypatch.syspath_prepend(folder)
    fault = run_checks(importlib.import_module("installed_env").make).faults["steps"]
    del sys.modules["installed_env"], sys.modules["installed_helper"]
    assert "installed_env.py, line 3" in fault.fix


def test_a_missing_package_is_no_fault():
    class Drawn(Plain):
        def render(self, mode="human"):
            importlib.import_module("no_such_painter")

    class Stepped(Plain):
        def step(self, action):
            importlib.import_module("no_such_simulator")

    assert "no_such_painter" in check_conformance(Drawn, **BRIEFLY)["to_retro"].remark
    with pytest.raises(MissingDependency, match="no_such_simulator"):
        run_checks(Stepped, **BRIEFLY)


def test_no_copy_that_gymport_drops_shuts_the_envs_window():
    class Windowed(Plain):
        window = {}

        def __init__(self):
            gc.collect()
            self.window["open"] = True

        def __del__(self):
            self.window.clear()

        def render(self, mode="human"):
            gc.collect()
            assert self.window
            return super().render(mode)

    assert check_conformance(Windowed, **BRIEFLY)["to_retro"].status == "passed"


def test_an_adapter_that_raises_takes_the_blame_itself(monkeypatch, capsys):
    monkeypatch.setattr(ToRllab, "step", None)
    ((name, fault),) = run_checks(GymnasiumWalk, **BRIEFLY).faults.items()
    assert (name, fault.blame) == ("to_rllab", "gymport") and "Mend" not in fault.fix
    assert command.main(["GridReach-v0", "--max-steps", "5"], standalone_mode=False) == 3
    assert "a fault of gymport's" in capsys.readouterr().out


def test_a_failure_that_follows_from_another_may_stay_in_known_faults():
    known = ["seeding", "vectorising"]
    report = check_conformance(GymWalk, {"fault": "global generator"}, known_faults=known)
    assert report["vectorising"].status == "skipped"


def test_two_causes_are_both_reported():
    class Twice(GymnasiumWalk):
        def observe(self):
            return super().observe() + np.float32(200)

    report = run_checks(Twice, {"fault": "render draws"}, episodes=1)
    assert list(report.faults) == ["spaces", "to_retro"]


def test_the_emulators_limits_are_no_fault_of_an_env_that_holds_one():
    retro = stable_retro()
    report = check_conformance(
        lambda: retro.make(airstriker_id(), render_mode="rgb_array"), **BRIEFLY
    )
    assert all("one emulator" in report[name].remark for name in ("pickling", "vectorising"))


def test_a_syntax_error_is_located(tmp_path):
    (tmp_path / "broken.py").write_text("import gym\n\nclass Env(:\n")
    result = run_gymport("check", "broken.py:Env", cwd=tmp_path)
    assert "Mend the code that raises, in broken.py, line 3" in result.stdout
