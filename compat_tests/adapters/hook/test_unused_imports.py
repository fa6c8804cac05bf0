import importlib
import os
import runpy
import sys

import numpy as np
import pytest

from gymport.adapters.hook.real_modules import current_import
from gymport.adapters.imports import legacy_imports, restore_imports
from gymport.common.errors import MissingDependency


@pytest.fixture
def run(tmp_path, monkeypatch):
    def run(text):
        (tmp_path / "old.py").write_text(text)
        return runpy.run_path(str(tmp_path / "old.py"))

    restore_imports()
    for name in [x for x in sys.modules if x.partition(".")[0] == "gym"]:
        monkeypatch.delitem(sys.modules, name)
    legacy_imports(stand_in_gym=True, pins={"scipy": "1.0.1"})
    yield run
    restore_imports()


@pytest.mark.parametrize(
    "line",
    [
        "from gym.envs.lost.part import Thing",
        "from gym.spaces.box import Thing",
        "from rllab.algos.ddpg import Thing",
        "from gym import Thing",
        "from scipy.lost import Thing",
        "from scipy import lost as Thing",
    ],
)
def test_a_name_that_is_lacking_fails_only_where_it_is_used(run, line):
    thing = run(line)["Thing"]
    with pytest.raises(MissingDependency, match=r"Thing|lost"):
        thing()


@pytest.mark.parametrize(
    "text",
    [
        "from gym.envs.lost import *",
        "import importlib\nimportlib.import_module('gym.envs.lost')",
        "from scipy.lost import Thing\nThing",
        "import a_package_that_is_not_installed",
    ],
)
def test_these_fail_at_once(run, text):
    with pytest.raises(ImportError):
        run(text)


def test_a_program_that_expects_the_failure_gets_it(run):
    text = "try:\n    from gym.envs.lost import x\nexcept ImportError:\n    x = 'fallback'"
    assert run(text)["x"] == "fallback"


def test_what_an_old_module_only_imported_is_there(run):
    names = run(
        "from gym.spaces.discrete import np, math, gym, error, Box\n"
        "from rllab.algos.trpo import osp, Serializable"
    )
    assert names["np"] is np and names["osp"] is os.path and names["math"].pi > 3
    assert names["error"] is names["gym"].error and names["Box"] is names["gym"].spaces.Box
    assert names["Serializable"].__name__ == "Serializable"
    assert not hasattr(names["gym"].spaces.discrete, "osp")


def test_this_python_still_shows_which_import_is_under_way(monkeypatch):
    """It is read from a private frame of importlib. Without it, every refusal would go unsaid."""
    seen = []

    class Finder:
        def find_spec(self, name, path=None, target=None):
            seen.append(current_import())

    monkeypatch.setattr(sys, "meta_path", [Finder(), *sys.meta_path])
    with pytest.raises(ModuleNotFoundError):
        import no_such_package.part  # noqa: F401
    assert importlib.util.find_spec("no_such_package") is None
    assert seen == [("no_such_package.part", __file__), (None, __file__)]
