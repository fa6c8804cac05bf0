"""A copy of the stand-in project, and launchers in it."""

import shutil
import textwrap

from compat_tests.support import DATA, run_gymport

LAUNCHER = "import os, sys, time\nfrom rllab.misc.instrument import run_experiment_lite\n"


def copy_project(folder):
    ignored = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(DATA / "hosted_project", folder, ignore=ignored)


def write(file, source):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(textwrap.dedent(source))
    return file


def run(folder, source, *flags, status=0, name="launcher.py"):
    write(folder / name, LAUNCHER + textwrap.dedent(source))
    done = run_gymport("run", *flags, name, cwd=folder)
    assert done.returncode == status, done.stderr
    return done


def sources(folder):
    return {file: file.read_bytes() for file in folder.rglob("*.py")}
