"""Trains small seeded models, and prints their losses as JSON. It runs on the old stacks too.

Usage: models.py PACKAGE [NAME...], where PACKAGE is keras or tensorflow.keras.

models.json holds what the real releases printed, with inter_op_parallelism_threads=-1 in sessions.
"""
import importlib
import json
import random
import sys

import numpy as np

keras = importlib.import_module(sys.argv[1])
K, L, optimizers = keras.backend, keras.layers, keras.optimizers
Sequential = keras.models.Sequential
MODELS = {}


def model(function):
    MODELS[function.__name__] = function
    return function


def seed():
    if K.backend() == "tensorflow":
        import tensorflow as tf

        K.clear_session()
        (tf.set_random_seed if tf.__version__ < "2" else tf.random.set_seed)(3)
    np.random.seed(3)
    random.seed(3)


def trained(net, optimizer, loss="mse"):
    """The losses of three steps, a prediction, and the next numbers of NumPy's and Python's streams."""
    net.compile(loss=loss, optimizer=optimizer)
    data = np.random.RandomState(0)
    inputs, targets = data.randn(8, *net.input_shape[1:]), data.rand(8, *net.output_shape[1:])
    losses = [net.train_on_batch(inputs, targets) for _ in range(3)]
    return losses + [net.predict(inputs).ravel()[0], np.random.rand(), random.random()]


def dense(*middle, **last):
    return Sequential([L.Dense(8, input_dim=4, activation="relu")] + list(middle) + [L.Dense(2, **last)])


@model
def adam():
    return trained(dense(), optimizers.Adam(lr=0.05))


@model
def decay():
    return trained(dense(), optimizers.Adam(lr=0.05, decay=0.1))


@model
def momentum():
    return trained(dense(activation="softmax"), optimizers.SGD(lr=0.1, momentum=0.9), "categorical_crossentropy")


@model
def by_name():
    return trained(dense(), "rmsprop") + trained(dense(), "adam") + trained(dense(), "adagrad")


@model
def dropout():
    return trained(dense(L.Dropout(0.3)), optimizers.RMSprop(lr=0.01))


@model
def noise():
    return trained(dense(L.GaussianNoise(0.1)), optimizers.RMSprop(lr=0.01))


@model
def own_seed():
    drawn = keras.initializers.RandomUniform(-1, 1, seed=5)
    return trained(dense(L.Dense(3, kernel_initializer=drawn), kernel_initializer=drawn), "sgd")


@model
def unequal_lengths():
    x, scale = L.Input((4,)), L.Input((1,))
    net = keras.models.Model([x, scale], L.Lambda(lambda both: both[0] * both[1])([L.Dense(2)(x), scale]))
    net.compile(loss="mse", optimizer="sgd")
    return [net.train_on_batch([np.ones((3, 4)), np.ones((1, 1))], np.ones((3, 2))) for _ in range(2)]


@model
def normalization():
    return trained(dense(L.BatchNormalization()), optimizers.SGD(lr=0.1))


@model
def initializers():
    names = "he_normal", "he_uniform", "glorot_normal", "uniform", "normal", "lecun_uniform"
    key = "init" if hasattr(keras, "initializations") else "kernel_initializer"
    return trained(dense(*[L.Dense(4, **{key: name}) for name in names]), optimizers.SGD(lr=0.1))


@model
def convolution():
    size = (2, 3, 3) if hasattr(keras, "initializations") else (2, 3)
    layers = [L.Conv2D(*size, activation="relu", input_shape=(7, 7, 2)), L.MaxPooling2D(), L.Flatten()]
    return trained(Sequential(layers + [L.Dense(2)]), optimizers.SGD(lr=0.1))


@model
def recurrent():
    key = "inner_init" if hasattr(keras, "initializations") else "recurrent_initializer"
    options = {key: "glorot_uniform", "return_sequences": True}  # The signs of an SVD vary.
    layers = [L.TimeDistributed(L.Dense(3), input_shape=(3, 2)), L.LSTM(3, **options), L.GRU(2, **options)]
    return trained(Sequential(layers), optimizers.SGD(lr=0.1))


@model
def shuffled():
    net, data = dense(), np.random.RandomState(0)
    net.compile(loss="mse", optimizer=optimizers.SGD(lr=0.1))
    inputs, targets = data.randn(12, 4), data.randn(12, 2)
    losses = [net.fit(inputs, targets, 4, 2, 0).history["loss"] for _ in range(2)]
    return losses[0] + losses[1] + [np.random.rand(), random.random()]


@model
def saved():
    net = dense()
    before = trained(net, optimizers.Adam(lr=0.05))
    net.save("whole.h5")
    net.save_weights("weights.h5")
    net.load_weights("weights.h5")
    loaded = keras.models.load_model("whole.h5")
    return before + [loaded.train_on_batch(np.ones((2, 4)), np.ones((2, 2))) for _ in range(2)]


def result(name):
    seed()
    return [float("%.7g" % x) for x in MODELS[name]()]


if __name__ == "__main__":
    print(json.dumps({name: result(name) for name in sys.argv[2:] or MODELS}))
