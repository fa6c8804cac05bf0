"""How functions run: with NumPy, and compiled once they have been called often."""

import pickle
import shutil

import numpy as np
import pytest

DTYPES = "bool", "int8", "uint8", "int32", "int64", "float32", "float64"


def operations(T, x, y):
    arithmetic = [x * y, x * y * x, x / y, x // y, x % y, T.maximum(x, y), x**2, T.exp(x), abs(x)]
    choices = [x < y, T.isnan(x), T.switch(x, x, y), T.clip(x, 1, y), T.fill(x, y), T.sigmoid(x)]
    totals = [x.sum(), x.prod(0), x.max(0), x.mean(), x.all(), T.dot(x, y), T.softplus(x)]
    moves = [
        x[1],
        x[::-1][:, None],
        T.concatenate([x, y]),
        T.alloc(x, 2, 3),
        x.shape[0],
        x.argmax(),
    ]
    return arithmetic + choices + totals + moves


@pytest.mark.parametrize(
    ("first", "second"), list(zip(DTYPES[1:] * 2, DTYPES[2:] + DTYPES, strict=False))
)
def test_numpy_gives_the_types_and_values_of_pytensors_own_code(theano, first, second):
    import pytensor

    x, y = theano.tensor.vector(dtype=first), theano.tensor.vector(dtype=second)
    outputs = operations(theano.tensor, x, y)
    values = np.array([0, 2, 3], first), np.array([1, 1, 2], second)
    reference = pytensor.function([x, y], outputs, pytensor.Mode("py", "minimum_compile"))(*values)
    for output, ours, theirs in zip(
        outputs, theano.function([x, y], outputs)(*values), reference, strict=True
    ):
        assert isinstance(ours, np.ndarray), output
        assert ours.dtype == output.dtype, output
        np.testing.assert_allclose(
            ours, theirs.astype(output.dtype), rtol=1e-6, err_msg=str(output)
        )


def test_results_share_no_memory_with_the_weights_or_each_other(theano):
    weights = theano.shared(np.ones((2, 2)))
    read = theano.function([], [weights, weights.T, weights[0], weights.cumsum(), weights.sum()])
    kept = read()
    for result in read():
        result[...] = 9
    assert weights.get_value().tolist() == [[1, 1], [1, 1]]
    assert [x.max() for x in kept] == [1, 1, 1, 4, 4]


def test_an_axis_that_is_not_broadcastable_is_not_stretched(theano):
    x, y = theano.tensor.vectors("xy")
    with pytest.raises(ValueError, match="broadcast"):
        theano.function([x, y], x + y)([1.0], [1.0, 2.0])


def test_an_error_names_the_line_that_built_the_operation(theano):
    x = theano.tensor.matrix("x")
    square = theano.function([x], x.dot(x))
    with pytest.raises(ValueError, match="not aligned") as failure:
        square(np.ones((2, 3)))
    assert "x.dot(x)" in "".join(failure.value.__notes__)
    with pytest.raises(TypeError, match="Wrong number of dimensions"):
        square(np.ones(2))


def test_a_function_can_be_pickled(theano):
    x, total = theano.tensor.scalar("x"), theano.shared(1.0)
    add = theano.function([x], {"total": total + x}, updates={total: total + x})
    add(2)
    assert pickle.loads(pickle.dumps(add))(4) == {"total": 7}


@pytest.fixture
def counter(theano, monkeypatch):
    """A function that is due to be compiled after a few calls, and what compiling it gave."""
    from gymport.adapters.providers.theano.backend import compiler, linker

    results, compiled = [], compiler.compiled
    monkeypatch.setattr(linker, "OPERATIONS_BEFORE_COMPILING", 10)
    monkeypatch.setattr(compiler, "SECONDS_BEFORE_NOTICE", 0)
    monkeypatch.setattr(compiler, "compiled", lambda x: results.append(compiled(x)) or results[-1])
    monkeypatch.setattr(theano.config, "cxx", theano.config.cxx)
    total = theano.shared(0.0)
    return theano.function([], total + 1, updates={total: total + 1}), results


@pytest.mark.skipif(shutil.which("g++") is None, reason="needs g++")
def test_a_function_that_is_called_often_is_compiled_and_says_so(counter, capsys):
    count, results = counter
    assert [count() for _ in range(20)] == list(range(1, 21))
    assert len(results) == 1
    assert results[0] is not None
    assert "compiling a Theano function" in capsys.readouterr().err


@pytest.mark.parametrize("cxx", ["", "/no/such/compiler"])
def test_without_a_compiler_numpy_carries_on(theano, counter, cxx):
    theano.config.cxx = cxx
    _, results = counter
    total = theano.shared(
        np.zeros(1, "uint16")
    )  # No other test has compiled anything of this type.
    count = theano.function([], [], updates={total: total + np.uint16(1)})
    for _ in range(20):
        count()
    assert total.get_value() == 20
    assert results == [None]
