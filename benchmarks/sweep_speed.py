"""How much sooner a sweep of 2 settings and 5 seeds ends with --jobs 2. It needs two idle cores."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "examples" / "rllab"
TARGET = 1.7
SWEEP = """
for friction in [0.1, 0.3]:
    run_experiment_lite(run_task, variant={"friction": friction}, snapshot_mode="last")
"""


def sweep(folder: Path, jobs: int, iterations: int) -> tuple[float, list[bytes]]:
    """The time that it takes, and the tables of its runs."""
    out = folder / f"jobs-{jobs}"
    command = [Path(sys.executable).with_name("gymport"), "run", f"--set=n_itr={iterations}"]
    command += ["--seeds=0-4", f"--jobs={jobs}", f"--out={out}", "sweep.py"]
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    seconds = time.perf_counter() - started
    return seconds, [table.read_bytes() for table in sorted(out.rglob("progress.csv"))]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, default=20, help="of each run")
    iterations = parser.parse_args().iterations
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(EXAMPLES / "puck_env.py", folder)
        task = (EXAMPLES / "trpo_puck.py").read_text().partition("\nrun_experiment_lite(")[0]
        (folder / "sweep.py").write_text(task + SWEEP)
        (serial, expected), (parallel, rows) = (sweep(folder, jobs, iterations) for jobs in (1, 2))
    is_same = len(rows) == 10 and rows == expected
    print(f"serial {serial:.1f} s, --jobs 2 {parallel:.1f} s")
    print(f"ratio {serial / parallel:.2f} (at least {TARGET}); ten runs with equal rows: {is_same}")
    return int(serial / parallel < TARGET or not is_same)


if __name__ == "__main__":
    sys.exit(main())
