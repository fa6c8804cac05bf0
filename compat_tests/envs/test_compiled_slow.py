"""What the kernels assume of Numba, and what they do where that fails."""

import os
import subprocess
import sys

import numpy as np
import pytest

from compat_tests.support import framework
from gymport.envs import compiled

framework("numba")

SCRIPT = """
import numpy as np
from gymport.envs.compiled import generator_list, kernel, rule_with
from gymport.envs.draws import below

@rule_with(_nrt=False)
def fill(rng, bounds):
    for index in range(len(bounds)):
        bounds[index] = below(rng, bounds[index])

@kernel
def draw(generators, bounds):
    fill(generators[0], bounds)

bounds = np.array({bounds})
draw(generator_list([np.random.default_rng(0)]), bounds)
print(bounds.tolist())
"""
BOUNDS = [10, 1, 2, 10_000, 3, 2**31] * 5
# Each of these is what such a machine, or such a release, does to Numba.
NO_WRITABLE_FOLDER = "import numba.core.caching as c; c.CacheImpl._locator_classes = []"
FULL_DISK = """
import numba.core.caching
def refuse(*arguments): raise OSError(28, "No space left on device")
numba.core.caching.IndexDataCacheFile.save = refuse
"""
NO_INTERNALS = """
from gymport.envs import draws
draws.teach_numba = lambda: False
"""


def test_this_numba_has_the_internals_that_make_kernels_fast():
    assert compiled.uses_numba_internals()


@pytest.mark.parametrize("fault", [NO_WRITABLE_FOLDER, FULL_DISK, NO_INTERNALS], ids=range(3))
def test_a_kernel_gives_numpys_draws_whatever_is_missing(fault, tmp_path):
    (tmp_path / "script.py").write_text(fault + SCRIPT.format(bounds=BOUNDS))
    variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    command = [sys.executable, tmp_path / "script.py"]
    done = subprocess.run(command, capture_output=True, text=True, env=variables)
    rng = np.random.default_rng(0)
    assert done.stdout == f"{[int(rng.integers(bound)) for bound in BOUNDS]}\n", done.stderr
    assert ("more slowly" in done.stderr) == (fault == NO_INTERNALS)
