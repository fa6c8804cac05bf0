"""What the kernels assume of Numba, and what they do where that fails."""

import os
import subprocess
import sys

import numpy as np
import pytest

from compat_tests.support import framework
from gymport.envs import compiled
from gymport.envs.platoon.kernels import MIN_TAILORED_ENVS
from gymport.envs.platoon.vector import PlatoonVectorEnv
from gymport.envs.registry import HAS_NATIVE_VECTORS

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
CLOSURES = """
import sys
from gymport.envs.compiled import kernel

def adding(constant):
    @kernel
    def add(number):
        return number + constant
    return add

print([adding(int(constant))(10) for constant in sys.argv[1:]])
"""


def printed_by(script, folder, *arguments):
    if not (folder / "script.py").exists():  # Writing it again would empty the cache.
        (folder / "script.py").write_text(script)
    variables = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
    command = [sys.executable, folder / "script.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=variables)


def test_this_numba_has_the_internals_that_make_kernels_fast():
    assert compiled.uses_numba_internals()


@pytest.mark.parametrize("fault", [NO_WRITABLE_FOLDER, FULL_DISK, NO_INTERNALS], ids=range(3))
def test_a_kernel_gives_numpys_draws_whatever_is_missing(fault, tmp_path):
    done = printed_by(fault + SCRIPT.format(bounds=BOUNDS), tmp_path)
    rng = np.random.default_rng(0)
    assert done.stdout == f"{[int(rng.integers(bound)) for bound in BOUNDS]}\n", done.stderr
    assert ("more slowly" in done.stderr) == (fault == NO_INTERNALS)


def test_closures_that_other_processes_cached_keep_their_own_constants(tmp_path):
    for constant in "1", "2":
        printed_by(CLOSURES, tmp_path, constant)
    assert printed_by(CLOSURES, tmp_path, "1", "2", "1").stdout == "[11, 12, 11]\n"
    assert len(list(tmp_path.rglob("*.nbi"))) == 2


@pytest.mark.skipif(not HAS_NATIVE_VECTORS, reason="needs Gymnasium 1.0")
@pytest.mark.parametrize(
    ("id", "config"),
    [
        ("Platoon-v1", {}),
        ("Platoon-v6", {}),
        ("Platoon-v6", {"num_vehicles": 5, "num_vulns_max": 9, "cycle_num": 2}),
        ("PlatoonDefense-v1", {"severity_cost": 0.3}),
    ],
)
def test_loops_that_are_tailored_to_the_settings_give_the_same_numbers(id, config):
    large, small = (PlatoonVectorEnv(count, id, config) for count in (MIN_TAILORED_ENVS, 50))
    np.testing.assert_array_equal(large.reset(seed=0)[0][:50], small.reset(seed=0)[0])
    large.action_space.seed(0)
    for _ in range(150):
        actions = large.action_space.sample()
        outcome = [column[:50] for column in large.step(actions)[:4]]
        np.testing.assert_equal(outcome, list(small.step(actions[:50])[:4]))
