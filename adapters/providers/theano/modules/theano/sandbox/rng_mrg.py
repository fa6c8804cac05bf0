import math
from typing import Any

import numpy as np
import pytensor.tensor as pt
from pytensor.scalar import upcast

from gymport.adapters.providers.python2.changes import NUMPY_INTEGERS
from gymport.adapters.providers.theano import changes, mrg
from theano import config, shared

_MOST_STREAMS = 60 * 256


def _are_plain(size: Any) -> bool:
    integers = (int, np.int64) if NUMPY_INTEGERS.applies else int
    return isinstance(size, tuple | list) and all(isinstance(x, integers) for x in size)


def _in_common_type(dtype: str | None, *values: Any) -> list[Any]:
    variables = [pt.as_tensor_variable(x) for x in values]
    return [
        x.astype(dtype or upcast(config.floatX, *(x.dtype for x in variables))) for x in variables
    ]


class MRG_RandomStreams:
    """Gives the numbers that Theano gave for a seed."""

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
        shape, known = mrg.shape_of(size, ndim)
        states = shared(self._next_streams(nstreams or self.n_streams(size)))
        states.default_update, sample = mrg.Uniform(low.dtype, len(known))(states, shape)
        self.state_updates.append((states, states.default_update))
        return pt.specify_shape(sample, known) * (high - low) + low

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
        truncate: bool = False,
    ) -> Any:
        """By Box and Muller's method. The cosines come first, and then the sines."""
        avg, std = _in_common_type(dtype, avg, std)
        shape, known = mrg.shape_of(size, ndim)
        count = shape.prod()
        if changes.NORMAL_STREAMS.applies and isinstance(size, tuple) and _are_plain(size):
            count = np.prod(size, dtype="int64")
        pairs = (count + 1) // 2
        uniforms = self.uniform((np.int64(2) * pairs,), dtype=avg.dtype, nstreams=nstreams)
        radius = pt.sqrt(-2 * pt.log(uniforms[:pairs]))
        angle = np.asarray(2 * np.pi, avg.dtype) * uniforms[pairs:]
        halves = [radius * pt.cos(angle), radius * pt.sin(angle)]
        if truncate:
            halves = self._within_two(halves, [pt.cos(angle), pt.sin(angle)], nstreams)
        normals = pt.concatenate(halves)[:count].reshape(shape, ndim=len(known))
        return avg + std * pt.specify_shape(normals, known)

    def _within_two(self, halves: list[Any], waves: list[Any], nstreams: int | None) -> list[Any]:
        """Each half's numbers up to 2, and then its others with a new radius that is at most 2."""
        far = [(abs(half) > 2).nonzero()[0] for half in halves]
        size, dtype = (far[0].size + far[1].size,), halves[0].dtype
        radii = pt.sqrt(-2 * pt.log(self.uniform(size, np.e**-2, 1, 1, dtype, nstreams)))
        return [
            halves[0][pt.le(abs(halves[0]), 2)],
            radii[: far[0].size] * waves[0][far[0]],
            halves[1][pt.le(abs(halves[1]), 2)],
            radii[far[0].size :] * waves[1][far[1]],
        ]

    def truncated_normal(
        self, size: Any, avg: Any = 0.0, std: Any = 1.0, *args: Any, **kwargs: Any
    ) -> Any:
        """`std` is the deviation that is left after the cut."""
        wider = std / pt.constant(0.87962566103423978)
        return self.normal(size, avg, wider, *args, **{**kwargs, "truncate": True})

    def choice(
        self,
        size: int = 1,
        a: None = None,
        replace: bool = True,
        p: Any = None,
        ndim: None = None,
        dtype: str = "int64",
        nstreams: int | None = None,
    ) -> Any:
        if replace or a is not None or np.ndim(p) != 2:
            raise ValueError("MRG_RandomStreams.choice takes a matrix as p, and replace=False.")
        p, chosen = pt.as_tensor_variable(p), []
        uniforms = self.uniform((size * p.shape[0],), nstreams=nstreams).reshape((size, -1, 1))
        for turn in range(size):
            chosen.append(pt.argmax(p.cumsum(1) > uniforms[turn], 1))
            p = pt.set_subtensor(p[pt.arange(p.shape[0]), chosen[-1]], 0)
            p /= p.sum(1, keepdims=True)
        return pt.stack(chosen, 1).astype(dtype)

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
