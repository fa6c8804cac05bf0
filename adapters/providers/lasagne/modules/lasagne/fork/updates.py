from collections import OrderedDict
from typing import Any

import numpy as np
import theano

from lasagne.updates import get_or_compute_grads
from lasagne.utils import floatX

__all__ = ["adamax"]


def adamax(
    loss_or_grads: Any,
    params: Any,
    learning_rate: Any = 0.002,
    beta1: Any = 0.9,
    beta2: Any = 0.999,
    epsilon: Any = 1e-8,
) -> OrderedDict:
    """Adam with the largest recent gradient in place of the root mean square."""
    steps = theano.shared(floatX(0))
    rate = learning_rate / (1 - beta1 ** (steps + 1))
    updates = OrderedDict()
    for param, gradient in zip(params, get_or_compute_grads(loss_or_grads, params), strict=True):
        zeros = np.zeros_like(param.get_value(borrow=True))
        mean, peak = (theano.shared(zeros, broadcastable=param.broadcastable) for _ in range(2))
        updates[mean] = beta1 * mean + (1 - beta1) * gradient
        updates[peak] = theano.tensor.maximum(beta2 * peak, abs(gradient))
        updates[param] = param - rate * updates[mean] / (updates[peak] + epsilon)
    updates[steps] = steps + 1
    return updates
