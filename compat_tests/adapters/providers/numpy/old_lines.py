"""Evaluates lines as a project's, for comparison with what a real release makes of them."""

import json
import runpy
from contextlib import contextmanager

import pytest

from compat_tests.support import DATA, framework
from gymport.adapters import legacy_imports
from gymport.adapters.hook.compiling import compile_source
from gymport.adapters.hook.stack import release_key
from gymport.adapters.imports import restore_imports

FOLDER = DATA / "old-releases"
_LINES = runpy.run_path(str(FOLDER / "lines.py"))
MODULES = {"numpy": "numpy", "scipy": "scipy", "pandas": "pandas", "pillow": "PIL"}
RECORDS = {name: json.loads((FOLDER / f"{name}.json").read_text()) for name in MODULES}
# This record is of a processor with AVX-512, on which ties changed earlier than on most.
OF_THAT_PROCESSOR = {"1.25.2", "1.26.4"}


@contextmanager
def pinned(**pins):
    """Gives a function from a line to its outcome."""
    restore_imports()
    legacy_imports(pins={"python": "3.6", **pins})
    names = {}
    exec(compile_source(_LINES["PRELUDE"].encode(), "prelude.py"), names)

    def outcome_of(line):
        return _LINES["outcome"](compile_source(_LINES["source_of"](line).encode(), "x.py"), names)

    try:
        yield outcome_of
    finally:
        restore_imports()


def assert_as_recorded(library, release):
    if release_key(framework(MODULES[library]).__version__) < release_key(release):
        pytest.skip("the installed release is older")
    lines = (FOLDER / f"{library}.txt").read_text().splitlines()
    expected = {}
    for line, runs in zip(lines, RECORDS[library]["outcomes"], strict=True):
        outcome = [x for first, x in runs if release_key(first) <= release_key(release)][-1]
        if outcome != "refused" and not ("argsort" in line and release in OF_THAT_PROCESSOR):
            expected[line] = outcome
    with pinned(**{library: release}) as outcome_of:
        for line, outcome in expected.items():
            assert (got := outcome_of(line)) == outcome, f"{line} gives {got}, not {outcome}"
