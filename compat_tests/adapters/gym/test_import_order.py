"""Gymnasium 0.2x loads plug-ins such as Shimmy's, and those import gym."""

import pytest

from compat_tests.support import run_gymport


@pytest.mark.parametrize("modules", ["gym, gymnasium", "gymnasium, gym", "gym.spaces, gymnasium"])
def test_gym_and_gymnasium_load_in_any_order(tmp_path, modules):
    (tmp_path / "a.py").write_text(f"import {modules}\nprint(len(gym.make('CartPole-v1').reset()))")
    done = run_gymport("run", "--stand-in-gym", tmp_path / "a.py")
    assert (done.returncode, done.stdout) == (0, "4\n"), done.stderr
