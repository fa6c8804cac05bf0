"""Gradients that are built from as many ops as in version 1.15, and that round as they did.

Today's leave out sums and shapes that they can prove needless. Counting those would not do, since
a second derivative, as in TRPO and MAML, goes through them.
"""

import functools
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import ops
from tensorflow.python.ops import array_ops, gen_array_ops

from . import changes
from .op_count import count_more, counted_as

Gradient = Callable[[Any, Any], Any]

_shapes_met: weakref.WeakKeyDictionary[Any, set[Any]] = weakref.WeakKeyDictionary()


def _is_first(*shapes: Any) -> bool:
    """1.15 spent ops on a pair of known shapes only when a graph first met it."""
    met = _shapes_met.setdefault(tf.get_default_graph(), set())
    is_new = shapes not in met
    met.add(shapes)
    return is_new


def _known_shape(tensor: Any) -> Any:
    """A tuple, or None if any size is open."""
    return tuple(tensor.shape.as_list()) if tensor.shape.is_fully_defined() else None


# Ops that broadcast two inputs


def _sum_back(slopes: Any, shapes: Any) -> list[Any]:
    """Sum each input's slope over the axes along which that input was repeated."""
    axes = gen_array_ops.broadcast_gradient_args(*shapes)
    return list(map(tf.reshape, map(tf.reduce_sum, slopes, axes), shapes))


def _always_summed(partials: Any) -> Gradient:
    def gradient(op: Any, grad: Any) -> Any:
        return _sum_back(partials(grad, *op.inputs), [tf.shape(x) for x in op.inputs])

    return gradient


def _summed_if_needed(partials: Any, shortcut: Any = None) -> Gradient:
    """`shortcut` says for which dtypes 1.15 spent nothing on equal shapes. None is for all."""

    def gradient(op: Any, grad: Any) -> Any:
        slopes = partials(grad, *op.inputs, op.outputs[0])
        shapes, result = tuple(map(_known_shape, op.inputs)), _known_shape(grad)
        if None in shapes:
            return _sum_back(
                slopes, [array_ops.shape_internal(x, optimize=False) for x in op.inputs]
            )
        skipped = shapes == (result, result) and (shortcut is None or grad.dtype in shortcut)
        if changes.BEFORE_1_15.applies:
            came_with = changes.BEFORE_1_6 if op.type == "Sub" else changes.BEFORE_1_5
            if not skipped or came_with.applies:
                return _sum_back(slopes, [tf.shape(x) for x in op.inputs])
        elif not skipped and _is_first("broadcast", *shapes):
            count_more(3)
        return [
            slope if shape == result else _sum_to(slope, shape, np.broadcast_shapes(*shapes))
            for slope, shape in zip(slopes, shapes, strict=True)
        ]

    return gradient


def _sum_to(slope: Any, shape: Any, full: tuple[int, ...]) -> Any:
    padded = (1,) * (len(full) - len(shape)) + shape
    axes = np.flatnonzero(np.equal(padded, 1)).astype(np.int32)
    return tf.reshape(tf.reduce_sum(slope, axes), shape)


def _of_power(grad: Any, base: Any, exponent: Any, power: Any) -> Any:
    positive = base > 0
    safe_log = tf.log(tf.where(positive, base, tf.ones_like(base)))
    log = tf.where(positive, safe_log, tf.zeros_like(base))
    return grad * exponent * base ** (exponent - 1), grad * power * log


def _of_squared_difference(grad: Any, x: Any, y: Any, _: Any) -> Any:
    slope = 2.0 * grad * (x - y)
    return slope, -slope


def _of_quotient(divide: Any, grad: Any, x: Any, y: Any) -> Any:
    return divide(grad, y), grad * divide(divide(-x, y), y)


def _of_choice(is_first: Any, grad: Any, x: Any, y: Any) -> Any:
    zeros, chosen = tf.fill(tf.shape(grad), tf.constant(0, grad.dtype)), is_first(x, y)
    return tf.where(chosen, grad, zeros), tf.where(chosen, zeros, grad)


# Reductions


def _kept_shape(shape: Any, axes: Any) -> Any:
    """The shape with 1 for each of the axes."""
    rank = tf.size(shape)
    axes = (tf.cast(axes, tf.int32) + rank) % rank
    return tf.dynamic_stitch([tf.range(rank), axes], [shape, tf.fill(tf.shape(axes), 1)])


def _of_sum(op: Any, grad: Any) -> Any:
    x, axes = op.inputs[0], tf.get_static_value(op.inputs[1])
    rank, known = x.shape.ndims, _known_shape(x)
    if rank is not None and axes is not None and np.array_equal(axes, range(rank)):
        kept, repeats = [1] * rank, tf.shape(x)
    elif known is not None and axes is not None and not changes.BEFORE_1_15.applies:
        count_more(17 if _is_first("sum", known, *np.ravel(axes)) else 0)
        summed = np.isin(range(rank), np.mod(axes, max(rank, 1)))
        kept, repeats = np.where(summed, 1, known).tolist(), np.where(summed, known, 1).tolist()
    else:
        shape = tf.shape(x)
        kept = _kept_shape(shape, op.inputs[1])
        repeats = shape // tf.maximum(kept, 1)
    return tf.tile(tf.reshape(grad, kept), repeats), None


def _of_mean(op: Any, grad: Any) -> Any:
    slope, ends = _of_sum(op, grad)[0], (op.inputs[0], op.outputs[0])
    if all(x.shape.is_fully_defined() for x in ends) and not changes.BEFORE_1_5.applies:
        before, after = (x.shape.num_elements() for x in ends)
        return slope / tf.constant(before // max(after, 1), slope.dtype), None
    before, after = (tf.reduce_prod(tf.shape(x)) for x in ends)
    return slope / tf.cast(before // tf.maximum(after, 1), slope.dtype), None


def _of_extreme(op: Any, grad: Any) -> Any:
    """Entries that tie for the maximum or minimum share its slope."""
    x, axes = op.inputs
    kept = _kept_shape(tf.shape(x), axes)
    winners = tf.cast(tf.equal(tf.reshape(op.outputs[0], kept), x), grad.dtype)
    return winners / tf.reshape(tf.reduce_sum(winners, axes), kept) * tf.reshape(grad, kept), None


# Others


def _of_slice(op: Any, grad: Any) -> Any:
    x, *bounds = op.inputs
    kinds = "begin", "end", "ellipsis", "new_axis", "shrink_axis"
    masks = {f"{kind}_mask": op.get_attr(f"{kind}_mask") for kind in kinds}
    shape = tf.shape(x, out_type=bounds[0].dtype)
    return gen_array_ops.strided_slice_grad(shape, *bounds, grad, **masks), None, None, None


_REBUILT: dict[str, Gradient] = {
    "Add AddV2": _summed_if_needed(lambda grad, *_: (grad, grad)),
    "Sub": _summed_if_needed(lambda grad, *_: (grad, -grad)),
    "Mul": _summed_if_needed(lambda grad, x, y, _: (grad * y, x * grad), shortcut=[tf.float32]),
    "Pow": _summed_if_needed(_of_power, shortcut=[]),
    "SquaredDifference": _summed_if_needed(_of_squared_difference),
    "RealDiv": _always_summed(functools.partial(_of_quotient, tf.realdiv)),
    "DivNoNan": _always_summed(functools.partial(_of_quotient, tf.div_no_nan)),
    "Maximum": _always_summed(functools.partial(_of_choice, tf.greater_equal)),
    "Minimum": _always_summed(functools.partial(_of_choice, tf.less_equal)),
    "Sum": _of_sum,
    "Mean": _of_mean,
    "Max Min": _of_extreme,
    "StridedSlice": _of_slice,
    "Reshape": lambda op, grad: (tf.reshape(grad, tf.shape(op.inputs[0])), None),
    "Sign": lambda op, grad: tf.fill(tf.shape(op.inputs[0]), tf.constant(0, grad.dtype)),
}
# Today's gradient serves for these, with this many ops fewer.
_SHORTER = {"GatherV2": 1, "Prod": 3, "ReluGrad": 2, "SparseSoftmaxCrossEntropyWithLogits": 1}


def build_gradients_as_version_1() -> None:
    for op_types, gradient in _REBUILT.items():
        for op_type in op_types.split():
            exchange(op_type, _for_real_graphs, gradient)
    for op_type, missing in _SHORTER.items():
        exchange(op_type, _counting_more, missing)
    for op_type in "TensorArrayWriteV3", "TensorArrayScatterV3":
        exchange(op_type, _without_counting_the_barrier)


def exchange(op_type: str, wrapper: Any, *arguments: Any) -> None:
    entry = ops._gradient_registry._registry[op_type]
    entry["type"] = functools.partial(wrapper, entry["type"], *arguments)


def _for_real_graphs(today: Gradient, rebuilt: Gradient, op: Any, grad: Any) -> Any:
    if isinstance(op, tf.Operation) and grad.dtype.is_floating and not tf.executing_eagerly():
        return rebuilt(op, tf.convert_to_tensor(grad))
    return today(op, grad)


def _counting_more(today: Any, missing: int, op: Any, *grads: Any) -> Any:
    count_more(missing)
    return today(op, *grads)


def _without_counting_the_barrier(today: Gradient, op: Any, flow: Any) -> Any:
    """Today's waits for the write. In a loop that takes a stack, which is made here uncounted."""
    loop = getattr(tf.get_default_graph()._get_control_flow_context(), "grad_state", None)
    if loop is not None:
        _ = loop.grad_sync  # An op that is made on first use, and that 1.15 had too.
    with counted_as(-2):
        tf.identity(op.outputs[0])
    return today(op, flow)
