"""Random arithmetic, beside a real NumPy 1 in the folder that GYMPORT_NUMPY1 names."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from .old_lines import FOLDER, pinned

if not os.environ.get("GYMPORT_NUMPY1"):
    pytest.skip("GYMPORT_NUMPY1 names no folder with NumPy 1.26", allow_module_level=True)

EDGES = [0, 1, 2, 3, 100, 127, 128, 255, 256, 40000, 70000, 2**31, 2**32, 2**62]
integers = st.sampled_from(EDGES + [-x for x in EDGES[1:]] + [-129])
floats = st.sampled_from([0.1, -0.7, 0.5, 2.0, 1e-9, 300.3, 7e4, 1e20, 1e39])
typed = st.one_of(
    st.tuples(st.sampled_from(["i1", "i2", "i4", "i8"]), st.sampled_from([-100, -1, 0, 3, 127])),
    st.tuples(st.sampled_from(["u1", "u2", "u4", "u8"]), st.sampled_from([0, 2, 100, 200])),
    st.tuples(st.sampled_from(["i4", "i8", "u8"]), st.sampled_from([300, 70000])),
    st.tuples(st.sampled_from(["f2", "f4", "f4", "f8", "f8"]), floats),
    st.tuples(st.just("?"), st.booleans()),
)
FORMS = "np.array([{1}], {0!r})", "np.array({1}, {0!r})[()]", "np.array({1}, {0!r})"
operands = st.one_of(
    st.one_of(integers, floats, st.booleans()).map("({})".format),
    *(typed.map(lambda x, form=form: form.format(*x)) for form in FORMS),
)
arithmetic = st.sampled_from(["+", "-", "*", "/", "//", "%", "&", "|", "^"])
comparisons = st.sampled_from(["<", "<=", "==", "!=", ">", ">="])
FUNCTIONS = ["np.maximum", "np.subtract", "np.true_divide", "np.less", "divmod"]


def line_of(template, *parts):
    return st.builds(template.format, *parts)


LINES = {
    "written out": line_of("{} {} {}", operands, arithmetic | comparisons, operands),
    "variables": line_of(
        "a = {}; b = {}; c = {}; (a {} b) {} c",
        *[operands] * 3,
        arithmetic,
        arithmetic | comparisons,
    ),
    "in a function": line_of(
        "def g(x): return (x[0] {} x[1]) {} x[2]; g([{}, {}, {}])",
        arithmetic,
        arithmetic | comparisons,
        *[operands] * 3,
    ),
    "small right sides": line_of(
        "a = {}; a {} {}", operands, st.sampled_from(["**", "<<", ">>"]), st.sampled_from("128")
    ),
    "augmented": line_of("a = {}; a {}= {}; a", operands, arithmetic, operands),
    "augmented item": line_of("a = [{}]; a[0] {}= {}; a", operands, arithmetic, operands),
    "functions": line_of("{}({}, {})", st.sampled_from(FUNCTIONS), operands, operands),
    # With integers alone, NumPy 1 sometimes took a wider type than three operands need.
    "clip": line_of("np.clip({}, {}, {})", *[operands] * 3).filter(lambda x: "'f" in x),
    "where": line_of("np.where([True, False], {}, {})", operands, operands),
    "sum": line_of("sum([{}, {}, {}])", *[operands] * 3),
}


@pytest.fixture(scope="module")
def on_numpy_1():
    environment = {**os.environ, "PYTHONPATH": os.environ["GYMPORT_NUMPY1"]}
    command, pipe = [sys.executable, FOLDER / "lines.py"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as process:

        def outcome_of(line):
            print(line, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        assert outcome_of("np.__version__[:4]") == "'1.26'"
        yield outcome_of


@pytest.mark.parametrize("kind", LINES)
def test_types_and_values_are_those_of_numpy_1(kind, on_numpy_1):
    with pinned(numpy="1.26.4") as outcome_of:

        @settings(max_examples=150)
        @given(LINES[kind])
        def agrees(line):
            if (expected := on_numpy_1(line)) != "refused":
                assert outcome_of(line) == expected

        agrees()
