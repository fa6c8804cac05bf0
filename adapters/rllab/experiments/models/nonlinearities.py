"""The activation functions that launchers take from Lasagne or TensorFlow."""

from collections.abc import Callable
from typing import Any

import autograd
import autograd.numpy as anp
import numpy as np
from autograd.tracer import getval

from gymport.common.errors import UsageError

from .operations import traced_tanh

__all__ = [
    "LeakyRectify",
    "elu",
    "identity",
    "leaky_rectify",
    "linear",
    "rectify",
    "sigmoid",
    "softmax",
    "softplus",
    "tanh",
    "very_leaky_rectify",
]

Nonlinearity = Callable[[Any], Any]


def tanh(x: Any) -> Any:
    return np.tanh(x) if type(x) is np.ndarray else traced_tanh(x)


def linear(x: Any) -> Any:
    return x


identity = linear


class LeakyRectify:
    def __init__(self, leakiness: float = 0.01) -> None:
        self.leakiness = leakiness

    def __call__(self, x: Any) -> Any:
        # The slope at exactly 0 is the mean of both sides, as in Theano.
        return x * (0.5 * (1 + self.leakiness) + 0.5 * (1 - self.leakiness) * anp.sign(x))


leaky_rectify, very_leaky_rectify = LeakyRectify(0.01), LeakyRectify(1 / 3)
_rectify = LeakyRectify(0)


def rectify(x: Any) -> Any:
    return _rectify(x)


def relu(x: Any) -> Any:
    """TensorFlow's rectifier, whose slope at 0 is 0."""
    return x * (x > 0)


def leaky_relu(x: Any, alpha: float = 0.2) -> Any:
    return x * anp.where(x > 0, 1.0, alpha)


def elu(x: Any) -> Any:
    positive = x > 0
    return positive * x + anp.expm1(~positive * x)


def sigmoid(x: Any) -> Any:
    return 0.5 + 0.5 * tanh(0.5 * x)


def softplus(x: Any) -> Any:
    return anp.logaddexp(0.0, x)


def softmax(x: Any) -> Any:
    # The shift only guards against overflow, so it needs no gradient.
    powers = anp.exp(x - getval(x).max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


BY_NAME: dict[str, Nonlinearity] = {
    function.__name__: function
    for function in (elu, leaky_relu, linear, rectify, relu, sigmoid, softmax, softplus, tanh)
}


def resolve(argument: str, function: Any) -> Nonlinearity:
    """The differentiable form of what a launcher gave for `argument`. None is linear."""
    if function is None:
        return linear
    if function in BY_NAME.values():
        return function
    library = str(getattr(function, "__module__", "")).partition(".")[0]
    name = getattr(function, "__name__", None)
    if name in BY_NAME and (function is np.tanh or library in ("lasagne", "tensorflow")):
        return BY_NAME[name]
    try:
        autograd.grad(lambda x: anp.sum(function(x)))(np.ones((2, 2)))
    except Exception as error:
        raise UsageError(
            f"{argument}={function!r} cannot be differentiated. Use a function of "
            "lasagne.nonlinearities or tf.nn, or write your own with autograd.numpy."
        ) from error
    return function
