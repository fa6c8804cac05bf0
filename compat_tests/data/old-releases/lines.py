"""Evaluates lines on the releases that are installed: `python lines.py < numpy.txt`.

It prints one outcome for each line. Each .json file beside this one holds the outcomes of its
.txt file on the real releases, as [first release, outcome] for each run of equal ones.
"""
from __future__ import division, print_function

import json
import sys
import warnings

PRELUDE = """
import io, numpy as np
R, f, u = np.random.RandomState, np.float32, np.uint8
TIES = R(0).randint(0, 3, 24).astype(float)
GRID = np.arange(9).reshape(3, 3)
PIXELS = R(0).randint(0, 256, (300, 300, 3)).astype("u1")
def saved(array):
    file = io.BytesIO()
    np.save(file, array)
    file.seek(0)
    return file
def signs(rows, columns):
    lefts = [np.linalg.svd(R(seed).normal(size=(rows, columns)), False)[0] for seed in range(3)]
    return "".join("+-"[int(x < 0)] for left in lefts for x in left[0])
"""
IMPORTS = {
    "scipy": "import scipy.integrate, scipy.linalg, scipy.optimize, scipy.signal, scipy.stats",
    "pd.": "import pandas as pd",
    "Image": "from PIL import Image",
}


def source_of(line):
    """Statements are separated by semicolons, and the last is the result."""
    parts = [IMPORTS[word] for word in IMPORTS if word in line] + line.split("; ")
    return "\n".join(["import numpy as np"] + parts[:-1] + ["result = " + parts[-1]])


def describe(value):
    if isinstance(value, (list, tuple)):
        return [type(value).__name__] + [describe(x) for x in value]
    if hasattr(value, "dtype"):
        return "%s %r" % (value.dtype, value.tolist())
    return repr(value)


def outcome(code, names):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            names = dict(names)
            exec(code, names)
            return describe(names["result"])
        except Exception:
            return "refused"


if __name__ == "__main__":
    names = {}
    exec(PRELUDE, names)
    for line in iter(sys.stdin.readline, ""):
        print(json.dumps(outcome(source_of(line.strip()), names)))
        sys.stdout.flush()
