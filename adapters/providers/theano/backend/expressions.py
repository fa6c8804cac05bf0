"""The NumPy expression for each of the common operations of a graph.

An operation that has none here runs through its own Python code, which is slower and as right.
"""

import functools
from collections.abc import Callable, Container, Sequence
from typing import Any

import numpy as np
from pytensor import scalar
from pytensor.compile.ops import DeepCopyOp, ViewOp
from pytensor.graph.basic import Apply, Constant, Variable
from pytensor.tensor import basic, elemwise, math, special, subtensor
from pytensor.tensor.shape import Reshape, Shape, Shape_i, SpecifyShape
from pytensor.tensor.utils import import_func_from_string

#: Puts a value into the namespace of the generated code, and returns its name there.
Bind = Callable[[Any], str]
Names = Sequence[str]

_TESTS = (scalar.LogicalComparison, scalar.FixedLogicalComparison)
_CHAINS = {scalar.Add: np.add, scalar.Mul: np.multiply}
_LONGEST_CHAIN = 100  # Python limits how deeply calls can be nested.


@functools.singledispatch
def expression(op: Any, node: Apply, names: Names, bind: Bind) -> str | None:
    """Source that computes the node's one output from the inputs of these names, or None."""
    return None


def _dtype(node: Apply, bind: Bind) -> str:
    return bind(np.dtype(node.outputs[0].type.dtype))


def _operands(node: Apply, names: Names, bind: Bind) -> list[str]:
    """NumPy is quicker with a true scalar than with an array of one element to broadcast."""
    single = [isinstance(x, Constant) and x.data.size == 1 for x in node.inputs]
    if all(single):
        return list(names)
    return [
        bind(x.data.reshape(())) if is_single else name
        for x, name, is_single in zip(node.inputs, names, single, strict=True)
    ]


def _filled(shape: tuple[int, ...], value: np.ndarray) -> np.ndarray:
    """`np.full`, in half its time."""
    array = np.empty(shape, value.dtype)
    array[...] = value
    return array


def _ufunc(op: scalar.ScalarOp) -> np.ufunc | None:
    if type(op) in _CHAINS:
        return _CHAINS[type(op)]
    spec = getattr(op, "nfunc_spec", None)
    function = import_func_from_string(spec[0]) if spec else None
    return function if isinstance(function, np.ufunc) else None


def elementwise(node: Apply, names: Names, bind: Bind, spare: Container[Variable]) -> str | None:
    """Like `expression`. The result is a new array, or the array of one of the `spare` inputs."""
    kind, dtype = node.op.scalar_op, _dtype(node, bind)
    if len(node.outputs) > 1:
        return None
    if isinstance(kind, scalar.Cast):
        return f"{names[0]}.astype({dtype})"
    if isinstance(kind, scalar.Second):
        return f"{bind(_filled)}(np.broadcast({names[0]}, {names[1]}).shape, {names[1]})"
    first, *rest = operands = _operands(node, names, bind)
    if isinstance(kind, scalar.Switch):
        return f"np.where({', '.join(operands)}).astype({dtype}, copy=False)"
    if isinstance(kind, scalar.Clip):
        low, high = rest  # Where they are crossed, what lies below `low` becomes `low`.
        clipped = f"np.where({first} < {low}, {low}, np.minimum({first}, {high}))"
        return f"{clipped}.astype({dtype}, copy=False)"
    if isinstance(kind, scalar.Softplus):
        return f"np.logaddexp(0, {first}, dtype={dtype})"
    ufunc, result = _ufunc(kind), node.outputs[0].type
    if ufunc is None or any(x.type.dtype.startswith("complex") for x in node.inputs):
        return None
    same_types = all(x.type.dtype == result.dtype for x in node.inputs)
    options = "" if same_types or isinstance(kind, _TESTS) else f", dtype={dtype}"
    # A later operand of a chain is still needed after the first step, and cannot be written over.
    reusable = (
        name
        for x, name in zip(node.inputs[:2], names, strict=False)
        if x in spare and x not in node.inputs[2:] and result.in_same_class(x.type) and result.ndim
    )
    options += f", out={target}" if (target := next(reusable, None)) else ""
    if len(operands) == ufunc.nin:
        return f"{bind(ufunc)}({', '.join(operands)}{options})"
    if type(kind) in _CHAINS and 0 < len(rest) < _LONGEST_CHAIN:
        return functools.reduce(lambda x, y: f"{bind(ufunc)}({x}, {y}{options})", operands)
    if type(kind) in _CHAINS:
        step = functools.partial(ufunc, dtype=result.dtype)
        return f"{bind(functools.reduce)}({bind(step)}, [{', '.join(operands)}]).copy()"
    return None


@expression.register
def _(op: elemwise.DimShuffle, node: Apply, names: Names, bind: Bind) -> str:
    order = (*op.shuffle, *op.drop)
    moved = names[0] if list(order) == sorted(order) else f"{names[0]}.transpose({order})"
    if op.drop:
        moved += f".squeeze({tuple(range(len(op.shuffle), len(order)))})"
    if op.augment:
        moved += f"[{bind(tuple(None if x == 'x' else slice(None) for x in op.new_order))}]"
    return moved


@expression.register
def _(op: elemwise.CAReduce, node: Apply, names: Names, bind: Bind) -> str | None:
    ufunc = _ufunc(op.scalar_op)
    if ufunc is None:
        return None
    dtype = node.outputs[0].type.dtype
    accumulator = op.acc_dtype or dtype
    total = f"{bind(ufunc.reduce)}({names[0]}, {op.axis}, {bind(np.dtype(accumulator))})"
    return total if accumulator == dtype else f"{total}.astype({_dtype(node, bind)})"


@expression.register
def _(op: math.Dot, node: Apply, names: Names, bind: Bind) -> str:
    return f"{names[0]}.dot({names[1]})"


@expression.register
def _(op: special.Softmax, node: Apply, names: Names, bind: Bind) -> str:
    def softmax(x: np.ndarray) -> np.ndarray:
        weights = np.exp(x - x.max(op.axis, keepdims=True))
        return weights / weights.sum(op.axis, keepdims=True)

    return f"{bind(softmax)}({names[0]})"


@expression.register
def _(op: Shape_i, node: Apply, names: Names, bind: Bind) -> str:
    return f"np.int64({names[0]}.shape[{op.i}])"


@expression.register
def _(op: Shape, node: Apply, names: Names, bind: Bind) -> str:
    return f"np.array({names[0]}.shape, np.int64)"


@expression.register
def _(op: SpecifyShape, node: Apply, names: Names, bind: Bind) -> str:
    def checked(x: np.ndarray, *lengths: Any) -> np.ndarray:
        for actual, promised in zip(x.shape, lengths, strict=True):
            if promised is not None and actual != int(promised):
                raise ValueError(f"An array of the shape {x.shape} was declared as {lengths}.")
        return x

    return f"{bind(checked)}({', '.join(names)})"


@expression.register
def _(op: Reshape, node: Apply, names: Names, bind: Bind) -> str:
    return f"{names[0]}.reshape({names[1]})"


@expression.register
def _(op: basic.MakeVector, node: Apply, names: Names, bind: Bind) -> str:
    return f"np.array([{', '.join(names)}], {_dtype(node, bind)})"


@expression.register
def _(op: basic.Alloc, node: Apply, names: Names, bind: Bind) -> str:
    return f"{bind(_filled)}(({''.join(f'{name}, ' for name in names[1:])}), {names[0]})"


@expression.register
def _(op: basic.Join, node: Apply, names: Names, bind: Bind) -> str:
    return f"np.concatenate([{', '.join(names[1:])}], {names[0]}, dtype={_dtype(node, bind)})"


@expression.register
def _(op: subtensor.Subtensor, node: Apply, names: Names, bind: Bind) -> str:
    indices = subtensor.unflatten_index_variables(names[1:], op.idx_list)
    parts = (f"{x.start}:{x.stop}:{x.step}" if isinstance(x, slice) else x for x in indices)
    return f"{names[0]}[{', '.join(parts) or '()'}]"


@expression.register
def _(op: basic.ScalarFromTensor, node: Apply, names: Names, bind: Bind) -> str:
    return f"{names[0]}[()]"


@expression.register
def _(op: ViewOp, node: Apply, names: Names, bind: Bind) -> str:
    return names[0]


@expression.register
def _(op: DeepCopyOp, node: Apply, names: Names, bind: Bind) -> str | None:
    return f"{names[0]}.copy()" if hasattr(node.inputs[0].type, "ndim") else None
