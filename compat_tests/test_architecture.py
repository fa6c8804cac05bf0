"""Importing gymport stays light. import-linter checks the layers, in the type cell."""

import subprocess
import sys

OPTIONAL = {
    "cv2", "gym", "ipycanvas", "moviepy", "numba", "pettingzoo", "pygame", "ray", "retro",
    "shimmy", "stable_baselines3", "stable_retro", "torch", "wandb",
}  # fmt: skip


def modules_loaded_by(code, folder):
    script = f"{code}\nimport sys; print(*sys.modules, file=sys.stderr)"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=folder, capture_output=True, text=True, check=True
    )
    return set(done.stderr.split())


def test_the_adapters_load_no_optional_framework_and_patch_nothing(tmp_path):
    code = (
        "from gymport.adapters import *\n"
        "import gymport.adapters.gym, gymport.adapters.retro, gymport.adapters.rllab\n"
        "import gymnasium, gymport.envs, importlib.util, collections\n"
        "gymnasium.make('Platoon-v6').reset()\n"
        "assert not hasattr(collections, 'Iterable')\n"
        "for name in 'rllab', 'envs', 'adapters':\n"
        "    assert importlib.util.find_spec(name) is None, name"
    )
    # Some Gymnasium releases load plug-ins by themselves.
    unavoidable = modules_loaded_by("import gymnasium", tmp_path)
    assert (modules_loaded_by(code, tmp_path) - unavoidable) & OPTIONAL == set()


def test_help_loads_nothing_heavy(tmp_path):
    code = (
        "from gymport.cli.main import COMMANDS, execute\n"
        "for command in [], *([name] for name in COMMANDS):\n"
        "    assert execute([*command, '--help']) == 0"
    )
    assert modules_loaded_by(code, tmp_path) & {"numpy", "gymnasium", *OPTIONAL} == set()
