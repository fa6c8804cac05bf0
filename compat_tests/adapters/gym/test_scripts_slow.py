import pytest

from compat_tests.support import DATA, run_gymport


@pytest.mark.parametrize("name", ["goal_env", "stock_envs", "underscore_env"])
def test_a_script_prints_what_it_did_under_its_own_gym(name):
    run = run_gymport("run", "--stand-in-gym", DATA / "gym" / f"{name}.py")
    assert run.returncode == 0, run.stderr
    assert run.stdout == (DATA / "gym" / "expected" / f"{name}.txt").read_text()
