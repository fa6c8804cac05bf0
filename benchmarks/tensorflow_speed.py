"""CPU time of plain_pg.py under gymport, as a multiple of its time on the real TensorFlow 1.15."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = Path(__file__).resolve().parent.parent / "compat_tests/data/tensorflow/plain_pg.py"
TARGETS = {"to the first row": 2.0, "an iteration": 1.5}

# Runs the program unedited, and notes the process's CPU time at each row that it writes.
TIMER = """
import atexit, csv, time

times, real_writer = [], csv.writer

class TimedWriter:
    def __init__(self, *args, **options):
        self.writer = real_writer(*args, **options)

    def writerow(self, row):
        times.append(time.process_time())
        self.writer.writerow(row)

csv.writer = TimedWriter
atexit.register(lambda: print(times[1:]))
import plain_pg
"""


def seconds(command: list[str]) -> tuple[float, float]:
    """From the start of the process to the first row, and the mean between later rows."""
    with tempfile.TemporaryDirectory() as folder:
        timer = Path(folder, "timer.py")
        timer.write_text(TIMER)
        Path(folder, PROGRAM.name).write_bytes(PROGRAM.read_bytes())
        threads = {"TF_NUM_INTEROP_THREADS": "1", "TF_NUM_INTRAOP_THREADS": "1"}
        result = subprocess.run(
            [*command, str(timer), folder], env=os.environ | threads, capture_output=True, text=True
        )
    if result.returncode:
        sys.exit(result.stderr)
    rows = json.loads(result.stdout.splitlines()[-1])
    return rows[0], (rows[-1] - rows[0]) / (len(rows) - 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="a Python with tensorflow-cpu 1.15.0 and gym 0.15.7")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    commands = [str(Path(sys.executable).with_name("gymport")), "run"], [arguments.python]
    runs = [[seconds(command) for command in commands] for _ in range(arguments.repeats)]
    missed = False
    for index, (name, target) in enumerate(TARGETS.items()):
        ours, theirs = (statistics.median(run[side][index] for run in runs) for side in (0, 1))
        print(
            f"{name}: {ours:.2f} s against {theirs:.2f} s, {ours / theirs:.2f} (at most {target})"
        )
        missed |= ours / theirs > target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
