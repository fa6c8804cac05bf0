from typing import Any

import pytensor.tensor as pt


def batch_normalization(
    inputs: Any, gamma: Any, beta: Any, mean: Any, std: Any, mode: str = "low_mem"
) -> Any:
    return beta + gamma / std * (inputs - mean)


def _fitted(inputs: Any, axes: Any, *statistics: Any) -> Any:
    """The axes to average over, and each statistic with a shape that broadcasts along them."""
    named = {"per-activation": [0], "spatial": [0, *range(2, inputs.ndim)]}
    axes = named[axes] if isinstance(axes, str) else [int(axis) for axis in axes]
    kept = iter(range(inputs.ndim))
    order = ["x" if axis in axes else next(kept) for axis in range(inputs.ndim)]
    return axes, [
        pt.specify_broadcastable(x, *axes) if x.ndim == inputs.ndim else x.dimshuffle(order)
        for x in map(pt.as_tensor_variable, statistics)
    ]


def batch_normalization_train(
    inputs: Any, gamma: Any, beta: Any, axes: Any = "per-activation", epsilon: float = 1e-4
) -> Any:
    """The outputs, the batch's mean, and the inverse of its deviation."""
    axes, (scale, shift) = _fitted(inputs, axes, gamma, beta)
    mean, variance = pt.mean(inputs, axes, keepdims=True), pt.var(inputs, axes, keepdims=True)
    moments = mean, 1 / pt.sqrt(variance + pt.constant(epsilon, dtype=inputs.dtype))
    outputs = (inputs - mean) * (scale * moments[1]) + shift
    return outputs, *(x if gamma.ndim == inputs.ndim else x.squeeze(axes) for x in moments)


def batch_normalization_test(
    inputs: Any,
    gamma: Any,
    beta: Any,
    mean: Any,
    var: Any,
    axes: Any = "per-activation",
    epsilon: float = 1e-4,
) -> Any:
    _, (gamma, beta, mean, var) = _fitted(inputs, axes, gamma, beta, mean, var)
    std = pt.sqrt(var + pt.constant(epsilon, dtype=inputs.dtype))
    return batch_normalization(inputs, gamma, beta, mean, std)
