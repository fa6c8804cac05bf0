"""An installed package counts as old by evidence, whatever its name."""

import importlib
import sys

import pytest

from gymport.adapters import legacy_imports
from gymport.adapters.hook.old_code import is_old_code
from gymport.adapters.imports import restore_imports

from .projects import write

GUARDED = "try:\n    import gym\nexcept ImportError:\n    pass\n"


@pytest.mark.parametrize(
    "metadata, source, is_old",
    [
        (None, "import gym\n", True),
        (None, "import numpy\nkinds = numpy.sctypes\n", True),
        ("Requires-Dist: gym (>=0.17.2)", "", True),
        ("Requires-Dist: numpy<2", "", True),
        ("Requires-Dist: six", "import tensorflow.compat.v1 as tf\n", True),
        (None, GUARDED + "import gymnasium, gym_notices\n", False),
        (None, "import numpy as np\nx = np.float32(np.integer)  # Not `np.float`.\n", False),
        ("Requires-Dist: gymnasium\nRequires-Dist: gym-notices", "", False),
        ("Requires-Dist: gym>=0.26; extra == 'old'", GUARDED, False),
        ("Requires-Python: >=3.9", "import gym\n", False),
    ],
)
def test_evidence(tmp_path, metadata, source, is_old):
    files = {"envs/__init__.py": "", "envs/games/maze.py": source}
    if metadata:
        info = "Other_Name-1.0.dist-info"
        files |= {f"{info}/METADATA": f"Name: x\n{metadata}\n", f"{info}/RECORD": "envs/a.py,,"}
    write(tmp_path / "site-packages", files)
    assert is_old_code(tmp_path / "site-packages/envs/__init__.py") == is_old


def test_a_projects_own_packages_are_old_and_todays_are_not(tmp_path, monkeypatch):
    monkeypatch.setenv("GYMPORT_PACKAGES", str(tmp_path))
    assert is_old_code(tmp_path / "project/keras/site-packages/keras/__init__.py")
    for name in "numpy", "scipy", "gymnasium", "PIL", "six", "matplotlib", "json":
        assert not is_old_code(importlib.import_module(name).__file__), name


def test_a_library_of_today_is_told_in_any_folder_on_the_path(tmp_path, monkeypatch):
    write(tmp_path, {"recent-1.0.dist-info/METADATA": "Requires-Python: >=3.10"})
    monkeypatch.syspath_prepend(tmp_path)
    assert not is_old_code(tmp_path / "recent/part.py") and is_old_code(tmp_path / "own/part.py")


def test_an_old_package_gets_the_removed_modules_and_the_old_numbers(tmp_path, monkeypatch):
    source = "import gym, numpy, pkg_resources\ndef size(x, async=0): return x * 1024\n"
    write(tmp_path, {"site-packages/console.py": source + "banks = size(numpy.uint8(2))"})
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    restore_imports()
    legacy_imports(pins={"numpy": "1.19"})
    assert importlib.import_module("console").banks == 2048
    del sys.modules["console"]
