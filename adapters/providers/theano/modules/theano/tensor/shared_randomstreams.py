import copy
from collections.abc import Callable
from typing import Any

import numpy as np
import pytensor.tensor as pt
from pytensor.gradient import DisconnectedType
from pytensor.graph.basic import Apply
from pytensor.graph.op import Op
from pytensor.scalar import upcast

from gymport.adapters.providers.theano.mrg import shape_of
from theano import config, shared

_State = np.random.RandomState


class _Draw(Op):
    """From a RandomState, a size and the parameters to the next state and the sample."""

    __props__ = ("method", "dtype", "shape")

    def __init__(self, method: Callable[..., Any], dtype: str, shape: Any) -> None:
        self.method, self.dtype, self.shape = method, dtype, tuple(shape)

    def make_node(self, state: Any, *others: Any) -> Apply:
        sample = pt.tensor(dtype=self.dtype, shape=self.shape)
        return Apply(self, [state, *others], [state.type(), sample])

    def perform(self, node: Apply, inputs: Any, outputs: Any) -> None:
        state, size, *parameters = inputs
        outputs[0][0] = state = copy.deepcopy(state)
        outputs[1][0] = np.asarray(self.method(state, *parameters, tuple(size)), self.dtype)

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [[False, False] for _ in node.inputs]

    def pullback(self, inputs: Any, outputs: Any, gradients: Any) -> list[Any]:
        return [DisconnectedType()() for _ in inputs]


def _integers(state: _State, low: Any, high: Any, size: Any) -> Any:
    return state.randint(low.astype("int64"), high.astype("int64") + 1, size)


def _choice(state: _State, a: Any, replace: Any, p: Any, size: Any) -> Any:
    return state.choice(a if a.ndim else a.item(), size, replace, p if p.size else None)


def _permutations(state: _State, n: Any, size: Any) -> Any:
    return np.reshape([state.permutation(int(n)) for _ in np.ndindex(size)], (*size, n))


def _multinomials(state: _State, n: Any, pvals: Any, size: Any) -> Any:
    n, pvals = np.broadcast_to(n, size), np.broadcast_to(pvals, (*size, pvals.shape[-1]))
    counts = np.empty(pvals.shape)
    for place in np.ndindex(size):
        p = pvals[place]
        # Theano left room for rounding, which NumPy does not.
        is_tight = 1 < p.sum() < 1 + 1e-5 or p[-1] < 5e-5
        counts[place] = state.multinomial(n[place], p * (1 - 5e-5) if is_tight else p)
    return counts


def _float_type(dtype: str | None, *values: Any) -> str:
    return dtype or upcast(config.floatX, *(pt.as_tensor_variable(x).dtype for x in values))


class RandomStreams:
    """Each variable draws from a RandomState of its own, as it did in Theano."""

    def __init__(self, seed: Any = None) -> None:
        self.default_instance_seed = seed
        self.gen_seedgen = _State(seed)
        self.state_updates: list[tuple[Any, Any]] = []

    def seed(self, seed: Any = None) -> None:
        seeds = _State(self.default_instance_seed if seed is None else seed)
        for state, _ in self.state_updates:
            state.set_value(_State(seeds.randint(2**30)), borrow=True)

    def updates(self) -> list[tuple[Any, Any]]:
        return list(self.state_updates)

    def __getitem__(self, state: Any) -> _State:
        return state.get_value(borrow=True)

    def __setitem__(self, state: Any, value: _State) -> None:
        state.set_value(value, borrow=True)

    def _draw(
        self, method: Any, dtype: str, size: Any, ndim: int | None, *values: Any, added: int = 0
    ) -> Any:
        parameters = [pt.as_tensor_variable(x) for x in values]
        if size is None:
            size = pt.broadcast_shape(*parameters)
        elif isinstance(size, tuple | list) and any(isinstance(n, int) and n == -1 for n in size):
            own = pt.atleast_Nd(sum(parameters), n=len(size)).shape
            size = [
                own[axis] if isinstance(n, int) and n == -1 else n for axis, n in enumerate(size)
            ]
        shape, known = shape_of(size, ndim)
        state = shared(_State(self.gen_seedgen.randint(2**30)))
        draw = _Draw(method, dtype, known + [None] * added)
        state.default_update, sample = draw(state, shape, *parameters)
        sample.rng, sample.update = state, (state, state.default_update)
        self.state_updates.append(sample.update)
        return sample

    def uniform(
        self, size: Any = None, low: Any = 0.0, high: Any = 1.0, ndim: Any = None, dtype: Any = None
    ) -> Any:
        return self._draw(_State.uniform, _float_type(dtype, low, high), size, ndim, low, high)

    def normal(
        self, size: Any = None, avg: Any = 0.0, std: Any = 1.0, ndim: Any = None, dtype: Any = None
    ) -> Any:
        return self._draw(_State.normal, _float_type(dtype, avg, std), size, ndim, avg, std)

    def binomial(
        self, size: Any = None, n: Any = 1, p: Any = 0.5, ndim: Any = None, dtype: str = "int64"
    ) -> Any:
        return self._draw(_State.binomial, dtype, size, ndim, n, p)

    def poisson(
        self, size: Any = None, lam: Any = 1.0, ndim: Any = None, dtype: str = "int64"
    ) -> Any:
        return self._draw(_State.poisson, dtype, size, ndim, lam)

    def random_integers(
        self, size: Any = None, low: Any = 0, high: Any = 1, ndim: Any = None, dtype: str = "int64"
    ) -> Any:
        return self._draw(_integers, dtype, size, ndim, low, high)

    def choice(
        self,
        size: Any = None,
        a: Any = 2,
        replace: Any = True,
        p: Any = None,
        ndim: Any = None,
        dtype: str = "int64",
    ) -> Any:
        size, p = () if size is None else size, [] if p is None else p
        return self._draw(_choice, dtype, size, ndim, a, np.array(replace), p)

    def permutation(
        self, size: Any = None, n: Any = 1, ndim: Any = None, dtype: str = "int64"
    ) -> Any:
        size, ndim = ((), 0) if size is None else (size, ndim)
        return self._draw(_permutations, dtype, size, ndim, n, added=1)

    def multinomial(
        self,
        size: Any = None,
        n: Any = 1,
        pvals: Any = (0.5, 0.5),
        ndim: Any = None,
        dtype: str = "int64",
    ) -> Any:
        if size is None:
            size = pt.broadcast_shape(*map(pt.as_tensor, (n, pt.as_tensor(pvals)[..., 0])))
        return self._draw(_multinomials, dtype, size, ndim, n, pvals, added=1)

    def shuffle_row_elements(self, input: Any) -> Any:
        order = self.permutation(input.shape[:-1], input.shape[-1], input.ndim - 1)
        return pt.take_along_axis(input, order, -1)
