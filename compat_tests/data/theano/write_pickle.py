"""Wrote objects.pkl, on the stack that graphs.py names."""
import pickle

import lasagne
import lasagne.layers as L
import numpy as np
import theano
import theano.tensor as T

np.random.seed(0)
NL = lasagne.nonlinearities
functions = [
    T.tanh, T.nnet.sigmoid, T.nnet.softplus, T.nnet.softmax, T.nnet.relu, T.abs_, T.sqr, T.exp, T.mean,
    NL.tanh, NL.rectify, NL.leaky_rectify, NL.elu, NL.softmax, NL.ScaledTanH(2, 3)]
top = L.Conv2DLayer(L.InputLayer((None, 1, 3, 3)), 2, 2, nonlinearity=T.tanh)
top = L.concat([L.batch_norm(L.DenseLayer(L.dropout(top), 3)), L.DenseLayer(top, 2)])
row, images = np.array([[-1.0, 2.0]]), np.random.randn(2, 1, 3, 3)
with open("objects.pkl", "wb") as file:
    pickle.dump({
        "functions": functions,
        "values": [f(T.constant(row)).eval().tolist() for f in functions],
        "parts": [lasagne.init.HeUniform(), lasagne.updates.adam, lasagne.updates.adamax],
        "count": theano.shared(3, "count"),
        "network": top,
        "images": images,
        "outputs": L.get_output(top, images, deterministic=True).eval(),
    }, file, 3)
