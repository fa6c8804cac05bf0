"""CPU time of trpo_puck.py on a hosted rllab, as a multiple of its time on the built-in one."""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

LAUNCHER = Path(__file__).resolve().parent.parent / "examples" / "rllab" / "trpo_puck.py"
TARGET = 2


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds(rllab: Path | str, folder: Path) -> float:
    """Both of the launcher's processes, from start-up to the last snapshot."""
    command = [Path(sys.executable).with_name("gymport"), "run", "--rllab", rllab, LAUNCHER]
    own_cache = os.environ | {"PYTENSOR_FLAGS": f"base_compiledir={folder / 'pytensor'}"}
    before = children_seconds()
    with tempfile.TemporaryDirectory() as results:
        subprocess.run(command, cwd=results, env=own_cache, check=True, capture_output=True)
    return children_seconds() - before


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="a clone of rll/rllab")
    parser.add_argument("--repeats", type=int, default=3, help="runs with a warm cache")
    options = parser.parse_args()
    ratios = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        caches = shutil.ignore_patterns("__pycache__", ".git", "data")
        copy = shutil.copytree(options.clone, folder / "rllab", ignore=caches)
        for cache in ["empty"] + ["warm"] * options.repeats:
            built_in, hosted = seconds("builtin", folder), seconds(copy, folder)
            ratios.append(hosted / built_in)
            print(
                f"{cache} cache: {hosted:.1f} s, built-in {built_in:.1f} s, ratio {ratios[-1]:.2f}"
            )
    warm = statistics.median(ratios[1:])
    print(f"median ratio with a warm cache {warm:.2f} (at most {TARGET})")
    return int(warm > TARGET)


if __name__ == "__main__":
    sys.exit(main())
