"""CPU time of the whole of trpo_puck.py, as a multiple of stepping its bare env 80,000 times."""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from gymport.adapters import legacy_imports

EXAMPLES = Path(__file__).resolve().parent.parent / "examples" / "rllab"
STEPS, PATH_LENGTH, TARGET = 80_000, 50, 15


def bare_seconds() -> float:
    from puck_env import PuckEnv

    env, actions = PuckEnv(), np.random.default_rng(0).uniform(-0.05, 0.05, (PATH_LENGTH, 2))
    pushes = list(actions)
    started = time.process_time()
    for _ in range(STEPS // PATH_LENGTH):
        env.reset()
        for push in pushes:
            env.step(push)
    return time.process_time() - started


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def launcher_seconds() -> float:
    """Both of its processes, from start-up to the last snapshot."""
    command = [Path(sys.executable).with_name("gymport"), "run", EXAMPLES / "trpo_puck.py"]
    before = children_seconds()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return children_seconds() - before


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    legacy_imports()
    sys.path.insert(0, str(EXAMPLES))
    ratios = []
    for _ in range(repeats):
        before, whole, after = bare_seconds(), launcher_seconds(), bare_seconds()
        bare = (before + after) / 2
        ratios.append(whole / bare)
        print(f"launcher {whole:.2f} s, bare env {bare:.2f} s, ratio {ratios[-1]:.1f}")
    print(f"median ratio {statistics.median(ratios):.1f} (at most {TARGET})")
    return int(statistics.median(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
