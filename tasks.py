"""Sets a fresh clone up and runs a task in it. It needs only Python.

python tasks.py example      train an unedited rllab experiment, and compare its curve with rllab's
python tasks.py test         run the quick tests, which cover the main jobs
python tasks.py test --all   run every tox cell
python tasks.py test -e ...  run the cells named; further arguments go to tox
python tasks.py docs         build the docs into site/
"""

import itertools
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Sequence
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


def chosen_cells(arguments: Sequence[str]) -> list[str]:
    own = list(itertools.takewhile(lambda word: word != "--", arguments))
    if "--all" in own:
        return [word for word in arguments if word != "--all"]
    names_cells = any(word.startswith(("-e", "-m", "-f")) for word in own)
    return [*arguments] if names_cells else ["-m", "quick", *arguments]


def tox(*arguments: str) -> None:
    expose_pyenv_interpreters()
    command = environment(".venv-tox", "tox>=4.71") / "tox"
    run(command, "run-parallel", "--parallel-no-spinner", "--parallel-live", *arguments)


def main(task: str = "", *arguments: str) -> None:
    if sys.version_info < (3, 10):  # noqa: UP036 (this file is the first that a user runs)
        sys.exit("gymport needs Python 3.10 or later.")
    if task == "example":
        gymport = environment(".venv", ".") / "gymport"
        run(gymport, "run", "examples/rllab/trpo_puck.py")
        run(gymport, "compare", "examples/recorded/trpo_puck.csv", "out/trpo_puck")
        print(f"gymport is now installed in {ROOT / '.venv'}. Its command is {gymport}.")
    elif task == "test":
        tox(*chosen_cells(arguments))
    elif task == "docs":
        tox("-e", "docs", "--", "--site-dir", "site")
    else:
        print(__doc__)
        sys.exit(0 if task in ("-h", "--help") else 2)


if __name__ == "__main__":
    main(*sys.argv[1:])
