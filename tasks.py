"""Sets a fresh clone up and runs a task in it. It needs only Python.

python tasks.py example      train an unedited rllab experiment
python tasks.py test         run every tox cell; further arguments go to tox
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent


def run(*command: str | Path) -> None:
    status = subprocess.call(command, cwd=ROOT)
    if status:
        sys.exit(status)


def environment(name: str, *requirements: str) -> Path:
    """Install into a virtual environment in the clone, and return its folder of commands."""
    commands = ROOT / name / ("Scripts" if os.name == "nt" else "bin")
    if not any(commands.glob("pip*")):
        venv.create(ROOT / name, with_pip=True, symlinks=os.name != "nt")
    print(f"Installing {' '.join(requirements)} into {name} ...", flush=True)
    run(commands / "python", "-m", "pip", "install", "--quiet", *requirements)
    return commands


def expose_pyenv_interpreters() -> None:
    """pyenv's shims refuse the versions that are not selected, so tox would take them as absent."""
    if pyenv := shutil.which("pyenv"):
        root = Path(subprocess.check_output([pyenv, "root"], text=True).strip())
        folders = map(str, root.glob("versions/*/bin"))
        os.environ["PATH"] = os.pathsep.join([os.environ["PATH"], *folders])


def main(task: str = "", *arguments: str) -> None:
    if sys.version_info < (3, 10):  # noqa: UP036 (this file is the first that a user runs)
        sys.exit("gymport needs Python 3.10 or later.")
    if task == "example":
        run(environment(".venv", ".") / "gymport", "run", "examples/rllab/trpo_puck.py")
        print(f"The learning curve is in {ROOT / 'out' / 'trpo_puck' / 'progress.csv'}")
    elif task == "test":
        expose_pyenv_interpreters()
        tox = environment(".venv-tox", "tox>=4.71") / "tox"
        run(tox, "run-parallel", "--parallel-no-spinner", "--parallel-live", *arguments)
    else:
        print(__doc__)
        sys.exit(0 if task in ("-h", "--help") else 2)


if __name__ == "__main__":
    main(*sys.argv[1:])
