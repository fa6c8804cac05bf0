import math
from typing import Any

import numpy as np
import pytensor.tensor as pt
from pytensor.scalar import upcast

from gymport.adapters.legacy.theano import mrg
from theano import config, shared

_MOST_STREAMS = 60 * 256


def _are_plain(size: Any) -> bool:
    return isinstance(size, tuple | list) and all(isinstance(x, int) for x in size)


def _in_common_type(dtype: str | None, *values: Any) -> list[Any]:
    variables = [pt.as_tensor_variable(x) for x in values]
    return [
        x.astype(dtype or upcast(config.floatX, *(x.dtype for x in variables))) for x in variables
    ]


class MRG_RandomStreams:
    """Gives the numbers that Theano 0.8 gave for a seed."""

    def __init__(self, seed: Any = 12345, use_cuda: bool | None = None) -> None:
        self.default_instance_seed = seed
        self.state_updates: list[tuple[Any, Any]] = []
        self.set_rstate(seed)

    def set_rstate(self, seed: Any) -> None:
        triples = np.broadcast_to(seed, 6).reshape(2, 3)
        if not triples.any(1).all() or (triples.max(1) >= mrg.PRIMES).any():
            raise ValueError(f"A seed lies between 1 and {mrg.PRIMES[1] - 1}, and {seed} does not.")
        self.rstate = triples.ravel().astype("int32")

    def seed(self, seed: Any = None) -> None:
        self.set_rstate(self.default_instance_seed if seed is None else seed)
        for states, _ in self.state_updates:
            states.set_value(self._next_streams(len(states.get_value(borrow=True))))

    def updates(self) -> list[tuple[Any, Any]]:
        return list(self.state_updates)

    def n_streams(self, size: Any) -> int:
        if not _are_plain(size):
            return _MOST_STREAMS
        count = math.prod(size)
        return min(count // 6 if count > 6 else count, _MOST_STREAMS)

    def _next_streams(self, count: int) -> np.ndarray:
        states = mrg.streams(self.rstate, count)
        (self.rstate,) = mrg.advanced(self.rstate[None], mrg.VARIABLE_SPACING)
        return states

    def uniform(
        self,
        size: Any,
        low: Any = 0.0,
        high: Any = 1.0,
        ndim: int | None = None,
        dtype: str | None = None,
        nstreams: int | None = None,
    ) -> Any:
        low, high = _in_common_type(dtype, low, high)
        shape = pt.as_tensor_variable(size, ndim=1).astype("int64")
        states = shared(self._next_streams(nstreams or self.n_streams(size)))
        ndim = pt.get_vector_length(shape) if ndim is None else ndim
        states.default_update, sample = mrg.Uniform(low.dtype, ndim)(states, shape)
        self.state_updates.append((states, states.default_update))
        return sample * (high - low) + low

    def binomial(
        self,
        size: Any = None,
        n: int = 1,
        p: Any = 0.5,
        ndim: int | None = None,
        dtype: str = "int64",
        nstreams: int | None = None,
    ) -> Any:
        if n != 1:
            raise NotImplementedError("MRG_RandomStreams.binomial takes only n=1.")
        return (self.uniform(size, ndim=ndim, nstreams=nstreams) < p).astype(dtype)

    def normal(
        self,
        size: Any,
        avg: Any = 0.0,
        std: Any = 1.0,
        ndim: int | None = None,
        dtype: str | None = None,
        nstreams: int | None = None,
    ) -> Any:
        """By Box and Muller's method. The cosines come first, and then the sines."""
        avg, std = _in_common_type(dtype, avg, std)
        shape = pt.as_tensor_variable(size, ndim=1).astype("int64")
        count = shape.prod()
        pairs = (count + 1) // 2
        # Theano took the most streams here whatever the size, and the numbers depend on that.
        uniforms = self.uniform((2 * pairs,), dtype=avg.dtype, nstreams=nstreams)
        radius = pt.sqrt(-2 * pt.log(uniforms[:pairs]))
        angle = np.asarray(2 * np.pi, avg.dtype) * uniforms[pairs:]
        normals = pt.concatenate([radius * pt.cos(angle), radius * pt.sin(angle)])
        return avg + std * normals[:count].reshape(shape, ndim=ndim)

    def multinomial(
        self,
        size: None = None,
        n: int = 1,
        pvals: Any = None,
        ndim: None = None,
        dtype: str = "int64",
        nstreams: int | None = None,
    ) -> Any:
        if size is not None or np.ndim(pvals) != 2:
            raise ValueError("MRG_RandomStreams.multinomial takes a matrix as pvals, and no size.")
        pvals = pt.as_tensor_variable(pvals)
        uniforms = self.uniform((n * pvals.shape[0],), nstreams=nstreams)
        reached = pvals.cumsum(1) > uniforms.reshape((n, -1, 1))
        return pt.eq(reached * reached.astype("int64").cumsum(2), 1).sum(0).astype(dtype)
