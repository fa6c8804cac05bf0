"""Each release of Theano gives what the real one gave."""

import json
import runpy

import numpy as np
import pytest
from scipy.signal import correlate2d

from compat_tests.support import DATA
from gymport.adapters.imports import legacy_imports

RELEASES = "0.8.2", "0.9.0", "1.0.5"
RECORDED = json.loads((DATA / "theano" / "releases.json").read_text())


def recordings():
    """Where a release raised an error, gymport need not."""
    for case, changed in RECORDED.items():
        value = None
        for release in RELEASES:
            value = changed.get(release, value)
            if value and (len(changed) > 1 or release != "0.9.0"):
                yield pytest.param(case, release, *value, id=f"{release}: {case}")


@pytest.fixture(scope="module")
def cases(theano):
    return runpy.run_path(str(DATA / "theano" / "releases.py"))


def test_every_case_has_its_record(cases):
    assert cases["CASES"] == list(RECORDED)


@pytest.mark.parametrize(("case", "release", "dtype", "value"), list(recordings()))
def test_an_expression_gives_the_recorded_type_and_value(cases, case, release, dtype, value):
    legacy_imports(pins={"theano": release})
    ours = cases["result"](case)
    np.testing.assert_allclose(ours[1], value, atol=1e-8, strict=True)
    assert ours[0] == dtype


def test_comparisons_of_0_8_are_bytes_as_in_its_compiled_code(theano):
    legacy_imports(pins={"theano": "0.8.2"})
    x = theano.shared(np.array([-1.0, 0.5, 2.0]))
    assert (~(x > 0)).eval().tolist() == [-1, -2, -2]
    assert ((x > 0) - (x > 1)).eval().tolist() == [0, 1, 0]
    with pytest.raises(TypeError, match="no truth value"):
        bool(x > 0)


def test_a_dilated_filter_is_one_with_gaps(theano):
    image, spread = np.arange(30.0).reshape(5, 6) ** 2, np.zeros((3, 4))
    spread[::2, ::3] = kernel = np.array([[1.0, 2.0], [3.0, 5.0]])
    arrays = image[None, None], kernel[None, None]
    ours = theano.tensor.nnet.conv2d(*arrays, filter_flip=False, filter_dilation=(2, 3))
    np.testing.assert_allclose(ours.eval()[0, 0], correlate2d(image, spread, "valid"))


def test_the_class_of_a_compiled_function_has_its_old_name(theano):
    assert isinstance(theano.function([], []), theano.compile.function_module.Function)


def test_under_python_2_a_constant_size_takes_fewer_streams(theano):
    """The sums are those of Python 2.7.18, NumPy 1.11.3 and Theano 0.8.2."""
    from theano.sandbox.rng_mrg import MRG_RandomStreams

    legacy_imports(pins={"theano": "0.8.2", "python": "2.7"})
    for name, size, sums in [
        ("normal", (4, 8), [11.352976806, 11.57049719]),
        ("uniform", (np.int64(4), 8), [12.395547966, 15.913443249]),
    ]:
        draw = theano.function([], getattr(MRG_RandomStreams(7), name)(size, dtype="float64"))
        assert [draw().sum(), draw().sum()] == pytest.approx(sums)
