"""What only a fresh process shows."""

import importlib.util
import os
import subprocess
import sys

from compat_tests.support import run_gymport

WORKERS = """
import multiprocessing, subprocess, sys
import joblib, numpy as np
from rllab.misc import overrides

def report(_):
    from rllab.misc.overrides import overrides
    from gymport.adapters.imports import gym_api, serves_gym
    return np.float is float, gym_api(), serves_gym()

if __name__ == "__main__":
    for method in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context(method).Pool(1) as pool:
            print(*pool.map(report, [0]), flush=True)
    print(joblib.Parallel(2)(joblib.delayed(report)(n) for n in range(2))[0], flush=True)
    subprocess.run([sys.executable, "-c", "import old; print(old.report(0))"], check=True)
"""


def test_every_kind_of_child_process_inherits_the_names_and_flags(tmp_path):
    (tmp_path / "old.py").write_text(WORKERS)
    (tmp_path / "rllab" / "misc").mkdir(parents=True)
    (tmp_path / "rllab" / "misc" / "mine.py").write_text("import theano")
    done = run_gymport("run", "--stand-in-gym", "--gym-api", "0.26", "old.py", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    lines = done.stdout.splitlines()
    assert len(lines) >= 3 and set(lines) == {"(True, '0.26', True)"}
    assert done.stderr.count("using the built-in rllab") == 1


def test_a_child_keeps_the_installations_sitecustomize(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text("print('customised', flush=True)")
    child = (
        "import subprocess, sys; subprocess.run([sys.executable, '-c', 'import rllab'], check=1)"
    )
    (tmp_path / "old.py").write_text(child)
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    done = run_gymport("run", "old.py", cwd=tmp_path, env=environment)
    assert done.returncode == 0 and done.stdout.split() == ["customised"] * 2


def test_a_script_can_set_thread_limits_before_numpy_loads(tmp_path):
    (tmp_path / "old.py").write_text("import sys; assert 'numpy' not in sys.modules")
    assert run_gymport("run", "old.py", cwd=tmp_path).returncode == 0


def test_config_follows_the_projects_copy(tmp_path):
    (tmp_path / "rllab" / "misc").mkdir(parents=True)
    (tmp_path / "rllab" / "misc" / "__init__.py").touch()
    (tmp_path / "rllab" / "config_personal.py").write_text("LABEL = 'mine'")
    (tmp_path / "old.py").write_text(
        "from rllab import config; print(config.LABEL, config.LOG_DIR)"
    )
    assert run_gymport("run", tmp_path / "old.py").stdout == f"mine {tmp_path.resolve()}/data\n"


def test_a_run_that_never_terminates_its_env_keeps_its_records(tmp_path):
    source = """
from rllab.envs.gym_env import GymEnv
env = GymEnv("CartPole-v1", log_dir="log")
for _ in range(2):
    env.reset()
    env.step(0)
"""
    (tmp_path / "old.py").write_text(source)
    done = run_gymport("run", "old.py", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    (statistics,) = tmp_path.glob("log/*.stats.json")
    assert '"episode_lengths": [1, 1]' in statistics.read_text()
    can_film = all(map(importlib.util.find_spec, ["imageio_ffmpeg", "pygame"]))
    assert len(list(tmp_path.glob("log/open*.mp4"))) == (2 if can_film else 0)
    assert ("no videos" in done.stderr) != can_film


def test_importing_the_adapter_patches_nothing():
    source = """
import importlib.util, sys, numpy
from gymport.adapters import legacy_imports
from gymport.adapters.rllab import *
assert "float" not in vars(numpy) and importlib.util.find_spec("rllab") is None
assert not {"torch", "numba", "gym"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", source], check=True)


def test_a_bare_import_of_platoonenv_registers_its_ids(tmp_path):
    (tmp_path / "old.py").write_text("import gymnasium, platoonenv; gymnasium.make('Platoon-v6')")
    done = run_gymport("run", "old.py", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
