"""Expressions whose value depends on the release, or in which PyTensor differs from Theano.

Prints their values as JSON, with null for one that raises. releases.json holds what Theano 0.8.2
printed, and 0.9.0 and 1.0.5 where that changed, on Python 3.6 with NumPy 1.16 and THEANO_FLAGS=cxx=.
"""
import json

import numpy as np
import theano
import theano.tensor as T
from theano.sandbox.rng_mrg import MRG_RandomStreams as MRG
from theano.tensor import nlinalg
from theano.tensor.shared_randomstreams import RandomStreams
from theano.tensor.signal.pool import pool_2d

CASES = """
T.round(halves)
halves.round()
T.iround(halves)
T.roll(x, 4, 0)
T.roll(table, -1, 1)
T.roll(table, 14)
T.grad(T.minimum(x, x * 1.5 - 1).sum(), x)
T.grad(T.maximum(x, 0.5).sum(), x)
T.grad(T.maximum(0.5, x).sum(), x)
T.grad(T.minimum(2 * x, 2 * T.clip(x, 0, 1)).sum(), x)
T.grad(T.max(T.abs_(halves[:2] + 1)), halves)
T.grad(T.abs_(x - 0.5).sum(), x)
T.grad(T.nnet.relu(x - 0.5).sum(), x)
T.grad(T.nnet.elu(x - 0.5).sum(), x)
T.grad(T.clip(x, -1, 2).sum(), x)
x > 0
T.eq(x, 2)
T.isnan(x)
T.any(x > 0)
(x > 0) & (x < 1)
(x > 0) + (x > 1)
-(x > 0)
1 - (x > 0)
(x > 0) * (x > 1)
(x > 0) * single
(x > 0) / 2
(x > 0).sum()
(x > 0).mean()
T.dot(x > 0, x > 0)
T.tensordot(x > 0, x > 0, 1)
T.batched_dot(table > 0, table > 0)
T.add(x > 0, x > 1)
T.neg(x > 0)
T.cumsum(x > 0)
T.set_subtensor(T.zeros_like(x > 0)[0], 5)
T.inc_subtensor((x > 0)[1], 1)
T.switch(x > 0, x, 0)
x[x > 0]
x[(x > 0).nonzero()]
T.grad(T.sum(x * (x > 0)), x)
T.grad(T.sum(T.switch(T.eq(x, 2) | (x < 0), x * x, x)), x)
theano.ifelse.ifelse(T.gt(x[0], 0), x, -x)
theano.scan(lambda n: (n * 2, theano.scan_module.until(n > 9)), None, x[2], n_steps=9)[0]
T.grad(T.nnet.binary_crossentropy(x / 5 + 0.4, labels).sum(), x)
T.clip(x, 1, 0)
T.floor(counts)
T.ceil(counts)
T.trunc(counts)
T.round(counts)
T.as_tensor_variable([])
T.nnet.hard_sigmoid(single)
T.nnet.softmax(x)
T.nnet.softmax(image[0])
T.split(x, [1, 2], 2)[1]
table.var(1, True)
table.var(axis=1, keepdims=True)
table.std(1, True)
T.var(table, 1, True)
T.std(table, 1, True)
T.mean(table, 1, None, False, True)
table.mean(1, None, True)
table.max(1, True)
theano.reduce(lambda a, b: a + 2 * b, x, x[0], None, True)[0]
theano.map(lambda a: a * 2, x, None, -1, True)[0]
theano.foldr(lambda a, b: a + 2 * b, x, x[0])[0]
nlinalg.eig(T.dot(table, table.T))[0]
nlinalg.eig(table[:, :3])[0]
nlinalg.qr(table.T)[0]
nlinalg.qr(table.T, "r")
table + RandomStreams(3).normal((1, 4))
RandomStreams(3).uniform((2, -1), x, 3)
table + RandomStreams(3).normal(avg=table[0].dimshuffle("x", 0))
table + MRG(3).uniform((1, 4))
table + MRG(3).normal((1, 4))
MRG(3).uniform((3, 5))
MRG(3).uniform((np.int64(3), 5))
MRG(3).normal((3, 5))
MRG(3).normal(table.shape, table, 2)
MRG(3).binomial((3, 5), p=0.3)
MRG(3).multinomial(pvals=T.nnet.softmax(table))
MRG(3).truncated_normal((8, 9), 1, 2).flatten()[::4]
MRG(3).choice(2, None, False, T.nnet.softmax(table))
T.grad(T.sum(MRG(3).normal((3,), x, 2) ** 2), x)
T.grad(pool_2d(image, (3, 3), False, (2, 2), mode="average_exc_pad").sum(), image)[0, 0]
T.grad(pool_2d(image, (2, 2), True).sum(), image)[0, 0, 0]
T.nnet.bn.batch_normalization_train(table, table[:1], table[1:2], (0,), 1e-3)[0]
T.nnet.bn.batch_normalization_train(image, image[:, :, :1, :1], image[:, :, 1:2, :1], "spatial")[2]
T.nnet.bn.batch_normalization_test(table, table[:1], table[1:2], table[2:], table[2:] ** 2)
T.nnet.softsign(x)
downcast([200, 1])
borrowed(lambda w: w - 0.25)
borrowed(lambda w: w - 0.25, returns_old=True)
borrowed(lambda w: 0.9 * w + 0.1 * w ** 2)
borrowed(lambda w: T.ones(2) * 3)
borrowed(lambda w: w - 0.25, later=True)
swapped()
""".strip().splitlines()


def downcast(values):
    small = T.bvector()
    return theano.function([small], small + 0, allow_input_downcast=True)(values)


def borrowed(step, later=False, returns_old=False):
    """What becomes of an array that a shared variable has borrowed, and of an earlier output."""
    memory = np.array([1.0, 2.0])
    weights = theano.shared(np.zeros(2) if later else memory, borrow=True)
    outputs = [weights if returns_old else step(weights)]
    update = theano.function([], outputs, updates=[(weights, step(weights))])
    if later:
        weights.set_value(memory, borrow=True)
    first = update()
    update()
    return np.array([memory] + first)


def swapped():
    a, b = (theano.shared(np.array([n, 2.0]), borrow=True) for n in (0, 1))
    theano.function([], [], updates=[(a, b), (b, a - 1)])()
    return np.array([a.get_value(), b.get_value()])


def result(case):
    import theano.ifelse
    import theano.tensor.nnet.bn

    given = {
        "x": np.array([-1.0, 0.5, 2.0]),
        "halves": np.array([-2.5, 0.5, 1.5, 2.5]),
        "single": np.array([-1.0, 0.5, 2.0], "float32"),
        "counts": np.array([3, 4], "int32"),
        "labels": np.array([1, 0, 1], "uint8"),
        "table": np.sin(np.arange(12.0) ** 2).reshape(3, 4),
        "image": np.cos(np.arange(60.0)).round().reshape(1, 2, 5, 6),
    }
    value = eval(case, dict(globals(), **{name: theano.shared(x) for name, x in given.items()}))
    value = value if isinstance(value, np.ndarray) else value.eval()
    return [str(value.dtype), np.round(value.astype(float), 9).tolist()]


def result_or_none(case):
    try:
        return result(case)
    except Exception:
        return None


if __name__ == "__main__":
    print(json.dumps([result_or_none(case) for case in CASES]))
