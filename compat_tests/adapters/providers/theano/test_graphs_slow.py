"""Theano and Lasagne give what the original stack gave."""

import json
import pickle
import runpy

import numpy as np
import pytest

from compat_tests.support import DATA
from gymport.common.errors import MissingDependency

RECORDED = json.loads((DATA / "theano" / "graphs.json").read_text())


@pytest.fixture(scope="module")
def graphs(theano):
    return runpy.run_path(str(DATA / "theano" / "graphs.py"))


def test_every_case_has_its_record(graphs):
    assert graphs["CASES"].keys() == RECORDED.keys()


@pytest.mark.parametrize("name", RECORDED)
def test_a_graph_gives_the_recorded_numbers(graphs, name):
    for ours, theirs in zip(graphs["results"](name), RECORDED[name], strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-9, atol=1e-11, strict=True)


def test_the_originals_pickles_load(theano):
    import lasagne

    stored = pickle.loads((DATA / "theano" / "objects.pkl").read_bytes())
    for objects in stored, pickle.loads(pickle.dumps(stored)):
        row = theano.tensor.constant([[-1.0, 2.0]], dtype="float64")
        for function, values in zip(objects["functions"], objects["values"], strict=True):
            np.testing.assert_allclose(function(row).eval(), values)
        assert objects["parts"][1:] == [lasagne.updates.adam, lasagne.updates.adamax]
        assert (objects["count"] + 1).eval() == 4
        output = lasagne.layers.get_output(
            objects["network"], objects["images"], deterministic=True
        )
        np.testing.assert_allclose(output.eval(), objects["outputs"])
    assert theano.tensor.var(row).eval() == 2.25


def test_a_name_that_is_lacking_fails_when_it_is_used(theano):
    import theano.sandbox.blocksparse
    from lasagne.layers import TPSTransformerLayer
    from theano.tensor.nnet import h_softmax

    uses = {
        "theano.tensor.nnet.h_softmax": h_softmax,
        "lasagne.layers.TPSTransformerLayer": TPSTransformerLayer,
        "theano.sandbox.blocksparse.sparse_block_dot": theano.sandbox.blocksparse.sparse_block_dot,
        "theano.compile.function_module.FunctionMaker": lambda: pickle.loads(
            b"ctheano.compile.function_module\nFunctionMaker\n)\x81."
        ),
    }
    for name, use in uses.items():
        with pytest.raises(MissingDependency, match=name):
            use()


def test_the_gpu_layers_fail_as_programs_expect_without_a_gpu(theano):
    with pytest.raises(ImportError, match=r"lasagne\.layers\.dnn"):
        from lasagne.layers import dnn  # noqa: F401
