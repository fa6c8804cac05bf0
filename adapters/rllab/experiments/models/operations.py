"""The three operations that take nearly all of an update's time, with lean rules for autograd.

They support the second derivatives that TRPO needs.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from autograd.extend import defvjp, primitive
from autograd.tracer import getval, isbox

_ROUNDING_NOISE = 1e-17


def _factor(value: Any, gradient: Any) -> Any:
    """`value`, as a constant if it is to multiply a gradient that is nothing but rounding noise.

    A divergence is at its minimum where TRPO takes its Hessian, so those terms vanish. Leaving
    them out of the trace saves half of each product.
    """
    if isbox(gradient) and np.abs(getval(gradient)).max() < _ROUNDING_NOISE:
        return getval(value)
    return value


matrix_product = primitive(lambda left, right: left @ right)
defvjp(
    matrix_product,
    lambda _, left, right: lambda gradient: matrix_product(gradient, _factor(right, gradient).T),
    lambda _, left, right: lambda gradient: matrix_product(_factor(left, gradient).T, gradient),
)

add_to_rows = primitive(lambda rows, vector: rows + vector)
_sum_of_rows = primitive(lambda rows: np.ones(len(rows)) @ rows)
defvjp(add_to_rows, lambda *_: lambda gradient: gradient, lambda *_: _sum_of_rows)
defvjp(_sum_of_rows, lambda _, rows: lambda gradient: np.tile(gradient, (len(rows), 1)))

# autograd's own rule computes a cosh, and does so again for every Hessian product.
traced_tanh = primitive(lambda x: np.tanh(x))
_tanh_backward = primitive(lambda gradient, y, slope: gradient * slope)


def _tanh_rule(y: Any, x: Any) -> Callable[[Any], Any]:
    slope = 1 - np.square(getval(y))
    return lambda gradient: _tanh_backward(gradient, _factor(y, gradient), slope)


defvjp(traced_tanh, _tanh_rule)
defvjp(
    _tanh_backward,
    lambda _, gradient, y, slope: partial(np.multiply, slope),
    lambda _, gradient, y, slope: partial(np.multiply, -2 * gradient * y),
)
