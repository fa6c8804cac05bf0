"""Small computations, for the original stack and for gymport. Usage: graphs.py [NAME...]

Prints their results as JSON. graphs.json holds what Theano 0.8.2 and the Lasagne that rllab pinned
(neocxi/Lasagne at 484866c) printed, on Python 3.6 with NumPy 1.15.
"""
import json
import sys

import lasagne
import lasagne.layers as L
import numpy as np
import theano
import theano.tensor as T
from theano.ifelse import ifelse
from theano.sandbox.rng_mrg import MRG_RandomStreams
from theano.tensor.shared_randomstreams import RandomStreams
from theano.tensor.signal import downsample, pool

CASES = {}


def case(function):
    CASES[function.__name__] = function
    return function


def noise(*shape):
    return theano.shared(np.random.randn(*shape))


def run(*outputs, **options):
    return theano.function([], list(outputs), **options)()


def digest(x):
    """One number that depends on every entry and on its place."""
    return T.sum(x.flatten() * T.cos(T.arange(x.size, dtype="float64")))


def network(layer, **options):
    """The output's shapes and digest, and the digest of its gradient for each parameter."""
    out = L.get_output(layer, **options)
    gradients = T.grad(digest(out), L.get_all_params(layer, trainable=True))
    return [[n or 0 for n in layer.output_shape]] + run(out.shape, digest(out), *map(digest, gradients))


def source(*shape):
    return L.InputLayer((None,) + shape[1:], noise(*shape))


@case
def functions():
    x, y, w = T.vector("x"), T.vector("y"), noise(3)
    step = theano.function([x], {"loss": T.sum(y * x), "w": w}, updates={w: w - x}, givens={y: w * 2})
    first, second = step([1, 2, 3]), step(x=[0, 1, 0])
    scaled = theano.function([x, theano.In(y, value=np.ones(3))], theano.clone(x * w, {w: y + 1}))
    return [first["loss"], first["w"], second["loss"], w.get_value(), scaled([1, 2, 3]), (x + 1).eval({x: [1.0]})]


@case
def changed_meanings():
    x = theano.shared(np.array([-1.5, -0.5, 0.0, 0.5, 2.5]))
    clipped = T.minimum(x, T.clip(x, -1, 1)).sum()
    return [bool(x)] + run(
        T.round(x), x.round(), T.iround(x), (x > 0) + (x > -1), -(x > 0), (x > 0) - (x < 0), T.sgn(x),
        T.grad(clipped, x), T.grad(T.maximum(x, 0).sum(), x), T.grad(T.nnet.relu(x).sum(), x),
        T.inv(x + 3), T.abs_(x), T.stack(x, x), T.var(x[None, :], 1, True), x // 2, x % 2, T.arange(5) / 2)


@case
def shapes():
    x, row = noise(2, 3, 2), theano.shared(np.ones((1, 2)), broadcastable=(True, False))
    return run(
        T.flatten(x, outdim=2), x.flatten(2), T.tile(x[0], T.concatenate([x.shape[:1], [1]]), ndim=2),
        T.tile(x[0, 0], (2, 1)), x[0] + row, T.addbroadcast(x[:1], 0) + x, T.unbroadcast(row, 0),
        T.patternbroadcast(x[:, :1], (False, True, False)) * x, T.batched_dot(x, x[:, 0]),
        T.batched_dot(x, x.dimshuffle(0, 2, 1)), T.extra_ops.repeat(x[0], 2, 1),
        T.set_subtensor(x[0, 1:], 5), T.inc_subtensor(x[[0, 0]], 1), x[(x > 0).nonzero()],
        T.extra_ops.to_one_hot(T.argmax(x[0], 1), 2), T.nlinalg.matrix_inverse(x[0, :2]), T.cumsum(x, 1))


@case
def derivatives():
    w, v, x = noise(3), noise(3), noise(2, 3)
    loss = T.tanh(x.dot(w)).sum()
    return run(
        T.Rop(T.grad(loss, w), w, v), T.Lop(w ** 2, w, v), T.hessian(loss, w), T.jacobian(x.dot(w), w),
        T.grad((w * theano.gradient.disconnected_grad(w)).sum(), w),
        T.grad(theano.gradient.grad_clip(w, -1, 1).dot(v * 9), w))


@case
def nnet():
    x, labels = noise(2, 3), theano.shared(np.array([2, 0]))
    p = T.nnet.softmax(x)
    return run(
        p, T.nnet.softmax(x[0]), T.log(T.nnet.softmax(1e4 * x)), T.log(T.nnet.sigmoid(-1e4 * abs(x))),
        T.nnet.categorical_crossentropy(p, labels), T.nnet.categorical_crossentropy(p, p),
        T.nnet.binary_crossentropy(p, x > 0), T.nnet.softplus(x), T.nnet.elu(x), T.nnet.relu(x, 0.1),
        T.nnet.hard_sigmoid(3 * x), T.grad(T.nnet.categorical_crossentropy(p, labels).sum(), x))


@case
def loops():
    xs, w, count = noise(4, 2), noise(2, 2), theano.shared(0)
    states, _ = theano.scan(lambda x, h: T.tanh(x + h.dot(w)), xs, T.zeros((2,)))
    doubled, _ = theano.scan(lambda x: (2 * x, theano.scan_module.until(x > 9)), None, T.ones(()), n_steps=99)
    _, counting = theano.scan(lambda: {count: count + 1}, n_steps=3)
    total, _ = theano.reduce(lambda x, s: s * 2 + x, xs, T.zeros((2,)))
    safe = ifelse(T.lt(count, 0), xs[count + 99], xs[0])
    results = run(states, T.grad(digest(states), w), doubled, total, updates=counting)
    return results + run(safe) + [count.get_value()]


class Double(theano.Op):
    __props__ = ()

    def make_node(self, x):
        return theano.Apply(self, [x], [x.type()])

    def perform(self, node, inputs, outputs):
        outputs[0][0] = 2 * inputs[0]

    def grad(self, inputs, gradients):
        return [2 * gradients[0]]

    def infer_shape(self, node, shapes):
        return shapes


@case
def own_operation_in_a_loop_over_one_row():
    row = noise(1, 2)
    states, _ = theano.scan(lambda h: Double()(h) + row, None, T.unbroadcast(T.zeros((1, 2)), 0), n_steps=3)
    return run(states, T.grad(digest(states), row))


@case
def convolution():
    x, w, v = noise(2, 2, 5, 4), noise(3, 2, 3, 2), noise(3, 2, 3, 2)
    outputs = [
        T.nnet.conv2d(x, w), T.nnet.conv2d(x, w, border_mode="full", subsample=(2, 3)),
        T.nnet.conv2d(x, w, border_mode="half", filter_flip=False), T.nnet.conv2d(x, w, border_mode=(1, 2))]
    for_x, for_w = T.grad(sum(digest(T.tanh(y)) for y in outputs[:2]), [x, w])
    return run(digest(for_x), for_w, digest(T.grad(T.sum(for_w * v), w)), *[z for y in outputs for z in (y.shape, digest(y))])


@case
def pooling():
    x = theano.shared(np.random.randn(1, 2, 5, 7).round())  # With ties.
    outputs = [downsample.max_pool_2d(x[0], (2, 2), True), pool.pool_2d(x, (2, 2), False, (3, 3))]
    for mode in "max", "sum", "average_inc_pad", "average_exc_pad":
        outputs += [pool.pool_2d(x, (3, 2), True, (2, 2), (1, 1), mode), pool.pool_2d(x, (3, 4), False, (2, 2), mode=mode)]
    slope = T.grad(digest(outputs[0]) + digest(outputs[6]), x)
    return run(digest(slope), *[z for y in outputs for z in (y.shape, digest(y))])


def twice_and_reseeded(streams, samples):
    draw = theano.function([], samples)
    results = draw() + draw()
    streams.seed(9)
    return results + draw()


@case
def mrg_streams():
    s, x = MRG_RandomStreams(7), noise(2, 3)
    in_a_loop, updates = theano.scan(lambda: s.uniform((2,)), n_steps=2)
    step = theano.function([], in_a_loop, updates=updates)
    s = MRG_RandomStreams(7)
    return [step(), step()] + twice_and_reseeded(s, [
        s.uniform((5, 4), -1, 2), s.normal((3,), 1, 2), s.normal(x.shape), s.binomial((8,), p=0.3),
        s.multinomial(pvals=T.nnet.softmax(x))])


@case
def numpy_streams():
    s, x = RandomStreams(7), noise(2, 3)
    in_a_loop, updates = theano.scan(lambda: s.uniform((2,)), n_steps=2)
    step = theano.function([], in_a_loop, updates=updates)
    s = RandomStreams(7)
    return [step(), step()] + twice_and_reseeded(s, [
        s.uniform((2,)), s.normal(avg=x), s.normal(x.shape, 1, 2), s.binomial((4,), 3, 0.4), s.uniform(),
        s.random_integers((4,), 1, 6), s.permutation(n=5), s.choice((3,), 9), s.poisson((3,), 2.0),
        s.multinomial(n=5, pvals=T.nnet.softmax(x)), s.shuffle_row_elements(x)])


@case
def image_layers():
    top = L.Conv2DLayer(source(2, 2, 5, 4), 2, 3, pad="same", untie_biases=True)
    top = L.Upscale2DLayer(L.MaxPool2DLayer(L.prelu(top), 2), (1, 2))
    line = L.Conv1DLayer(source(2, 2, 7), 3, 2, 2, pad=1, flip_filters=False)
    line = L.Upscale1DLayer(L.Pool1DLayer(line, 2, mode="average_exc_pad"), 2)
    return network(L.pad(top, 1)) + network(line)


@case
def merging_layers():
    a, b = L.DenseLayer(source(2, 3), 5), L.DenseLayer(source(2, 3), 2, nonlinearity=lasagne.nonlinearities.elu)
    total = L.ElemwiseSumLayer([a, b], [2, -1], cropping=[None, "center"])
    tied = L.DenseLayer(b, 3, W=b.W.T, nonlinearity=lasagne.nonlinearities.ScaledTanH(0.5, 2))
    top = L.concat([total, tied, L.InverseLayer(a, a), L.ExpressionLayer(a, lambda x: x[:, :2] ** 2, "auto")])
    return network(L.ScaleLayer(L.BiasLayer(L.standardize(top, np.ones(10), np.arange(1.0, 11)))))


@case
def noisy_layers():
    return network(L.rrelu(L.GaussianNoiseLayer(L.dropout(L.DenseLayer(source(2, 3), 4)))))


@case
def batch_norm():
    top = L.batch_norm(L.DenseLayer(source(4, 3), 2))
    return network(top) + network(top, deterministic=True) + L.get_all_param_values(top)


def mask():
    return L.InputLayer((None, 3), theano.shared(np.array([[1.0, 1, 1], [1, 1, 0]])))


@case
def lstm_layer():
    start = L.DenseLayer(source(2, 2), 2)
    return network(L.LSTMLayer(source(2, 3, 2), 2, hid_init=start, learn_init=True, mask_input=mask(), backwards=True))


@case
def other_recurrent_layers():
    plain = L.RecurrentLayer(source(2, 3, 2), 2, nonlinearity=T.tanh, grad_clipping=0.1)
    return network(L.GRULayer(plain, 2, only_return_final=True))


@case
def training():
    w, labels, objectives = noise(2, 3), theano.shared(np.array([2, 0])), lasagne.objectives
    loss = objectives.multiclass_hinge_loss(w, labels).sum() + objectives.binary_hinge_loss(w, w > 1).sum()
    scores = [objectives.categorical_accuracy(w, labels), objectives.binary_accuracy(w, w > 0)]
    step = theano.function([], [loss] + scores, updates=lasagne.updates.adamax(loss, [w], 0.1))
    return step() + step() + [w.get_value(), lasagne.utils.compute_norms(w).eval()]


def results(name):
    np.random.seed(1)
    return [np.asarray(x, float).tolist() for x in CASES[name]()]


if __name__ == "__main__":
    lines = ['"%s": %s' % (name, json.dumps(results(name))) for name in sys.argv[1:] or CASES]
    print("{\n%s\n}" % ",\n".join(lines))
