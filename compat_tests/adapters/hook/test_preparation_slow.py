import subprocess
import sys

from compat_tests.adapters.hook.projects import write
from compat_tests.support import run_gymport

SHOW = "from gymport.adapters.hook import stack; print(stack.current().key)"
SCRIPT = f"""
import subprocess, sys
import gym, helper
exec({SHOW!r})
sys.stdout.flush()
subprocess.run([sys.executable, "-c", {SHOW!r}])
env = gym.make("CartPole-v1")
observation, info = env.reset(seed=0)
"""
CALL = "from gymport.adapters import legacy_imports\nlegacy_imports(stand_in_gym=True)\n"


def test_the_command_the_call_and_their_children_have_one_stack(tmp_path):
    files = {"main.py": SCRIPT, "call.py": CALL + SCRIPT, "helper.py": "import scipy"}
    write(tmp_path, files | {"requirements.txt": "scipy==1.8.0"})
    command = run_gymport("run", "--stand-in-gym", tmp_path / "main.py")
    call = subprocess.run([sys.executable, tmp_path / "call.py"], capture_output=True, text=True)
    for result in command, call:
        assert result.returncode == 0 and result.stderr.count("running as on") == 1, result.stderr
    keys = (command.stdout + call.stdout).splitlines()
    assert keys == keys[:1] * 4 and "gym==0.26.2" in keys[0] and "scipy==1.8.0" in keys[0]


def test_a_bad_pin_stops_the_command(tmp_path):
    write(tmp_path, {"main.py": "print('started')"})
    result = run_gymport(
        "run", "--pin", "torch==1.0.1", "--pin", "pytorch==1.4", tmp_path / "main.py"
    )
    assert (result.returncode, result.stdout) == (2, "") and "both 1.0.1 and 1.4.0" in result.stderr
