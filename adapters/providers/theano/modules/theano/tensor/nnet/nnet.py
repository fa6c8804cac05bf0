from typing import Any

import pytensor.tensor as pt
from pytensor.tensor import special


def _rows(x: Any) -> Any:
    return pt.atleast_2d(pt.as_tensor_variable(x))


def softmax(c: Any) -> Any:
    """Over the last axis. A vector becomes a row."""
    return special.softmax(_rows(c), axis=-1)


def logsoftmax(c: Any) -> Any:
    return special.log_softmax(_rows(c), axis=-1)


def relu(x: Any, alpha: Any = 0) -> Any:
    """Written with `abs`, its slope at 0 is halfway between those on either side."""
    if isinstance(alpha, int | float) and alpha == 0:
        return 0.5 * (x + abs(x))
    return 0.5 * (1 + alpha) * x + 0.5 * (1 - alpha) * abs(x)


def elu(x: Any, alpha: Any = 1) -> Any:
    return pt.switch(x > 0, x, alpha * pt.expm1(x))


def softsign(x: Any) -> Any:
    return x / (1 + abs(x))


def binary_crossentropy(output: Any, target: Any) -> Any:
    return -(target * pt.log(output) + (1.0 - target) * pt.log(1.0 - output))


def categorical_crossentropy(coding_dist: Any, true_dist: Any) -> Any:
    """`true_dist` holds distributions, or the index of the true class in each row."""
    logs, true_dist = pt.log(coding_dist), pt.as_tensor_variable(true_dist)
    if true_dist.ndim == logs.ndim:
        return -(true_dist * logs).sum(-1)
    if (true_dist.ndim, logs.ndim) != (1, 2):
        raise TypeError("The targets need the axes of the predictions, or one index for each row.")
    return -logs[pt.arange(true_dist.shape[0]), true_dist]
