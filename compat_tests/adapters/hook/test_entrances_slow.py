"""However Python comes to read a project's file, it is rewritten."""

import subprocess
import sys

from compat_tests.support import run_gymport

from .projects import write

PINS = {"requirements.txt": "numpy==1.19.5\n"}
# Only NumPy 1's promotion makes 300 of it.
BYTES = "import numpy as np\ntotal = int(np.uint8(200) + 100)\n"
LOADS = """
import imp, importlib.machinery, importlib.util, runpy, subprocess, sys
import numpy, part

spec = importlib.util.spec_from_file_location("by_spec", "part.py")
spec.loader.exec_module(by_spec := importlib.util.module_from_spec(spec))
executed, compiled = {}, {}
exec(open("part.py").read(), executed)
exec(compile(open("part.py").read(), "part.py", "exec"), compiled)
modules = part, by_spec, imp.load_source("by_imp", "part.py")
print(*(x["total"] for x in [*map(vars, modules), runpy.run_path("part.py"), executed, compiled]))
sys.stdout.flush()
sys.exit(subprocess.run([sys.executable, "tools/child.py", "-x"]).returncode)
"""
CHILD = """
import os, sys, beside
here = os.path.dirname(os.path.realpath(__file__))
print(total, __name__, __spec__, sys.argv, sys.path[0] == here)
sys.exit(3)
"""


def python(folder, *arguments):
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)


def test_files_that_are_loaded_by_path_or_started_as_a_child(tmp_path):
    tools = {"tools/child.py": BYTES + CHILD, "tools/beside.py": ""}
    write(tmp_path, PINS | tools | {"main.py": LOADS, "part.py": BYTES})
    result = run_gymport("run", "main.py", cwd=tmp_path)
    expected = "300 " * 5 + "300\n300 __main__ None ['tools/child.py', '-x'] True\n"
    assert (result.stdout, result.returncode) == (expected, 3), result.stderr


CALLER = """\
import atexit, numpy as np
from gymport.adapters import legacy_imports
print("once")
def earlier(byte):
    return byte + 100
if __name__ == "__main__":
    legacy_imports()
    print(earlier(np.uint8(200)), np.uint8(200) * 2)
atexit.register(print, "exit")
raise KeyError(int(np.uint8(1) - 2))
"""


def test_the_script_that_calls_legacy_imports(tmp_path):
    write(tmp_path, PINS | {"main.py": CALLER})
    result = python(tmp_path, "main.py")
    assert (result.stdout, result.returncode) == ("once\n300 400\nexit\n", 1), result.stderr
    assert result.stderr.count('File "') == 1 and "line 10" in result.stderr
    assert result.stderr.endswith("KeyError: -1\n")


def test_pytests_files_are_rewritten_only_in_that_run(tmp_path):
    test = '"""Old."""\n\n' + BYTES + "def test_it():\n    assert total + np.uint8(1) == 0\n"
    write(tmp_path, PINS | {"test_old.py": test})
    options = "-m", "pytest", "-q", "-p", "no:hypothesispytest"
    assert "assert (300 + 1) == 0" in run_gymport("run", *options, cwd=tmp_path).stdout
    assert not list(tmp_path.glob("__pycache__/*pytest*"))


def test_cached_code_follows_the_stack_and_a_program_of_today_is_untouched(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    script = "import gymnasium, part\nprint(part.half, sum(x[:2] == '__' for x in vars(part)) > 8)"
    write(tmp_path, {"main.py": script, "part.py": "half = float(7 / 2)"})
    runs = [("--pin", "python==2.7"), ("--pin", "numpy==1.26"), ()]
    printed = [run_gymport("run", *pins, "main.py", cwd=tmp_path).stdout for pins in runs]
    assert printed == ["(3.0, True)\n", "3.5 True\n", "3.5 False\n"]
