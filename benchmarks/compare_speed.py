"""How long `gymport compare` takes on 200 runs of 1,000 rows, beside only parsing them."""

import csv
import tempfile
import time
from pathlib import Path

import numpy as np

from gymport.adapters.comparison import compare

RUNS, ROWS, COLUMNS = 200, 1000, 20


def write_runs(folder: Path) -> None:
    rng = np.random.default_rng(0)
    header = ",".join(["Iteration", "AverageReturn", *(f"Other{n}" for n in range(COLUMNS - 2))])
    for number in range(RUNS):
        table = rng.normal(size=(ROWS, COLUMNS))
        table[:, 0] = np.arange(ROWS)
        path = folder / "ab"[number % 2] / str(number) / "progress.csv"
        path.parent.mkdir(parents=True)
        np.savetxt(path, table, "%.17g", ",", header=header, comments="")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_runs(Path(folder))
        start = time.process_time()
        for path in Path(folder).rglob("*.csv"):
            for row in csv.reader(path.read_text().splitlines()[1:]):
                list(map(float, row))
        parsed = time.process_time()
        outcome = compare(Path(folder, "a"), Path(folder, "b")).outcome
        seconds = time.process_time() - parsed
    print(
        f"{outcome}: {seconds:.1f} CPU seconds, {seconds / (parsed - start):.1f} times the parsing"
    )


if __name__ == "__main__":
    main()
