"""L'Ecuyer and Touzin's generator MRG31k3p, laid out in streams as Theano had it.

A state is two triples, each of which a step multiplies by a matrix, modulo a prime.
"""

import functools
import math
from typing import Any

import numpy as np
from pytensor import tensor
from pytensor.gradient import DisconnectedType
from pytensor.graph.basic import Apply
from pytensor.graph.op import Op

PRIMES = 2**31 - 1, 2**31 - 21069
_STEP = (
    ((0, 2**22, 2**7 + 1), (1, 0, 0), (0, 1, 0)),
    ((2**15, 0, 2**15 + 1), (1, 0, 0), (0, 1, 0)),
)
_PRIMES = np.array(PRIMES).reshape(2, 1, 1)
# The distances, as powers of two, between the streams of one variable and between variables.
STREAM_SPACING, VARIABLE_SPACING = 72, 134


def _product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Two matrix products, one for each prime. Each term is reduced, so that int64 holds it."""
    terms = left[:, :, :, None] * right[:, None] % _PRIMES[..., None]
    return terms.sum(2) % _PRIMES


@functools.cache
def _leap(power: int) -> np.ndarray:
    """The matrices for 2 ** power steps."""
    return _product(_leap(power - 1), _leap(power - 1)) if power else np.array(_STEP)


def advanced(states: np.ndarray, power: int) -> np.ndarray:
    """Each row of six, 2 ** power steps later."""
    return _product(_leap(power), states.T.reshape(2, 3, -1)).reshape(6, -1).T.astype("int32")


def streams(first: np.ndarray, count: int) -> np.ndarray:
    states, power = first.reshape(1, 6), STREAM_SPACING
    while len(states) < count:
        states = np.concatenate([states, advanced(states, power)])
        power += 1
    return states[:count].copy()


def draw(states: np.ndarray, count: int, dtype: str) -> tuple[np.ndarray, np.ndarray]:
    """The new states, and numbers between 0 and 1 that come from the streams in turn."""
    states, whole = states.copy(), np.empty(count, "int64")
    for start in range(0, count, len(states)):
        used = states[: count - start]
        used[:] = advanced(used, 0)
        whole[start : start + len(used)] = (used[:, 0].astype("int64") - used[:, 3] - 1) % PRIMES[0]
    # In single precision, a factor of 2 ** -31 could round up to 1.
    factor = np.float32(4.6566126e-10) if dtype == "float32" else 2.0**-31
    return states, (whole + 1).astype(dtype) * factor


def shape_of(size: Any, ndim: int | None) -> tuple[Any, list[int | None]]:
    """A sample's shape as a vector, and as its type has it: 1 for each axis that broadcasts."""
    shape = tensor.as_tensor_variable(size, ndim=1).astype("int64")
    if not isinstance(size, tuple | list):
        return shape, [None] * (tensor.get_vector_length(shape) if ndim is None else ndim)
    lengths = (tensor.get_scalar_constant_value(n, raise_not_constant=False) for n in size)
    return shape, [1 if not hasattr(n, "owner") and n == 1 else None for n in lengths]


class Uniform(Op):
    """From the states and a shape to the new states and the sample."""

    __props__ = ("dtype", "ndim")

    def __init__(self, dtype: str, ndim: int) -> None:
        self.dtype, self.ndim = dtype, ndim

    def make_node(self, states: Any, size: Any) -> Apply:
        sample = tensor.tensor(dtype=self.dtype, shape=(None,) * self.ndim)
        return Apply(self, [states, size], [states.type(), sample])

    def perform(self, node: Apply, inputs: Any, outputs: Any) -> None:
        states, size = inputs
        outputs[0][0], sample = draw(states, math.prod(size.tolist()), self.dtype)
        outputs[1][0] = sample.reshape(size)

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [[False, False], [False, False]]

    def pullback(self, inputs: Any, outputs: Any, gradients: Any) -> list[Any]:
        return [DisconnectedType()() for _ in inputs]
