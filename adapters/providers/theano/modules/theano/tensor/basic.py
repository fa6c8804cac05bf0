# ruff: noqa: F401
"""The functions that PyTensor has renamed or changed. The rest are its own."""

import builtins
from collections.abc import Callable, Sequence
from typing import Any

import pytensor.tensor as pt
from pytensor.compile.ops import ViewOp
from pytensor.graph.basic import Apply
from pytensor.graph.replace import vectorize_graph
from pytensor.tensor import abs as abs_
from pytensor.tensor import reciprocal as inv
from pytensor.tensor import sign as sgn
from pytensor.tensor.exceptions import NotScalarConstantError
from pytensor.tensor.type import continuous_dtypes, discrete_dtypes, float_dtypes, int_dtypes

from gymport.adapters.providers.theano import changes
from gymport.adapters.providers.theano.behaviour import counting, flatten, spread
from gymport.adapters.providers.theano.behaviour import rounded as round

__whole__ = pt

Tensor = pt.TensorType
var, std = spread(pt.var), spread(pt.std)


def _keeping_integers(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def apply(a: Any) -> Any:
        a = pt.as_tensor_variable(a)
        return a if a.dtype in discrete_dtypes and changes.WHOLE_NUMBERS.applies else function(a)

    return apply


lt, le, gt, ge, eq, neq = map(counting, (pt.lt, pt.le, pt.gt, pt.ge, pt.eq, pt.neq))
isnan, isinf, any, all = map(counting, (pt.isnan, pt.isinf, pt.any, pt.all))
floor, ceil, trunc = map(_keeping_integers, (pt.floor, pt.ceil, pt.trunc))


def tensor(dtype: str, broadcastable: Sequence[bool], name: str | None = None) -> Any:
    return pt.TensorType(dtype, broadcastable)(name)


def iround(a: Any, mode: str | None = None) -> Any:
    return round(a, mode).astype("int64")


def stack(*tensors: Any, **kwargs: Any) -> Any:
    if tensors and not isinstance(tensors[0], list | tuple):
        return pt.stack(tensors, **kwargs)
    return pt.stack(*tensors, **kwargs)


def reshape(x: Any, newshape: Any, ndim: int | None = None, name: str | None = None) -> Any:
    return pt.reshape(x, newshape, ndim=ndim)


def repeat(x: Any, repeats: Any, axis: int | None = None) -> Any:
    return pt.repeat(x, repeats, axis)


def tile(x: Any, reps: Any, ndim: int | None = None) -> Any:
    x = pt.as_tensor_variable(x)
    if ndim is not None:
        x = pt.atleast_Nd(x, n=ndim)
        if getattr(reps, "ndim", 0) == 1:
            try:
                reps = list(reps)
            except TypeError:  # Its length is not known until it runs.
                reps = pt.concatenate([[1] * ndim, reps])
                reps = [reps[axis] for axis in range(-ndim, 0)]
    if isinstance(reps, list) and len(reps) == x.ndim:
        counts = [pt.get_scalar_constant_value(n, raise_not_constant=False) for n in reps]
        repeated = [isinstance(n, pt.TensorVariable) or n != 1 for n in counts]
        if builtins.all(
            is_one for is_one, wanted in zip(x.broadcastable, repeated, strict=True) if wanted
        ):
            # rllab does this for each action, and the general way takes ten operations.
            shape = [n or x.shape[axis] for axis, n in enumerate(x.type.shape)]
            lengths = zip(reps, shape, repeated, strict=True)
            return pt.alloc(x, *(n if wanted else length for n, length, wanted in lengths))
    return pt.tile(x, reps)


def mean(
    input: Any,
    axis: Any = None,
    dtype: str | None = None,
    op: bool = False,
    keepdims: bool = False,
    acc_dtype: str | None = None,
) -> Any:
    return pt.mean(input, axis, dtype=dtype, keepdims=keepdims, acc_dtype=acc_dtype)


def split(x: Any, splits_size: Any, n_splits: int, axis: int = 0) -> Any:
    return pt.split(x, splits_size, n_splits=n_splits, axis=axis)


def roll(x: Any, shift: Any, axis: int | None = None) -> Any:
    x = pt.as_tensor_variable(x)
    if changes.LONG_ROLL.applies:
        shift = shift * (abs(shift) < (x.size if axis is None else x.shape[axis]))
    return pt.roll(x, shift, axis)


def batched_dot(a: Any, b: Any) -> Any:
    """`dot` for each item of a batch."""
    a, b = pt.as_tensor_variable(a), pt.as_tensor_variable(b)
    items = [pt.tensor(dtype=x.dtype, shape=x.type.shape[1:]) for x in (a, b)]
    return vectorize_graph(pt.dot(*items), dict(zip(items, (a, b), strict=True)))


def addbroadcast(x: Any, *axes: int) -> Any:
    return pt.specify_broadcastable(x, *axes)


class Unbroadcast(ViewOp):
    """Forgets that some axes have length 1."""

    __props__ = ("axes",)

    def __init__(self, axes: Sequence[int]) -> None:
        self.axes = tuple(axes)

    def make_node(self, x: Any) -> Apply:
        shape = [None if axis in self.axes else n for axis, n in enumerate(x.type.shape)]
        return Apply(self, [x], [x.type.clone(shape=shape)()])

    def pullback(self, inputs: Any, outputs: Any, gradients: Any) -> list[Any]:
        return [addbroadcast(gradients[0], *self.axes)]


def unbroadcast(x: Any, *axes: int) -> Any:
    x = pt.as_tensor_variable(x)
    known = [axis % x.ndim for axis in axes if x.broadcastable[axis]]
    return Unbroadcast(known)(x) if known else x


def patternbroadcast(x: Any, broadcastable: Sequence[bool]) -> Any:
    x = unbroadcast(x, *(axis for axis, flag in enumerate(broadcastable) if not flag))
    return addbroadcast(x, *(axis for axis, flag in enumerate(broadcastable) if flag))
