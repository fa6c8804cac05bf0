"""Gives each random op the seed that version 1.15 gave it: the number of ops built before it.

Some of today's functions build more or fewer ops. They are either counted as they were, or made to
build the ops of 1.15, where gradients pass through those.
"""

import functools
import numbers
from collections.abc import Callable
from typing import Any

import tensorflow as tf
from tensorflow.python.keras.layers import Conv2DTranspose, Flatten
from tensorflow.python.keras.layers.convolutional import Conv
from tensorflow.python.ops import (
    gen_array_ops,
    gen_math_ops,
    math_ops,
    nn_ops,
    special_math_ops,
    tensor_array_ops,
    variable_scope,
)

from .gradients import build_gradients_as_version_1
from .namespaces import PublicFunctions
from .op_count import count_more, counted_as, op_count


def seed_as_version_1(functions: PublicFunctions) -> None:
    corrections = {
        tf.get_seed: _get_seed,
        tf.random_uniform: _random_uniform,
        tf.random_gamma: _counting(-2),
        nn_ops.dropout_v2: _dropout,
        tf.split: _split,
        tf.reshape: _reshape,
        tf.one_hot: _one_hot,
        tf.linspace: _linspace,
        tf.matrix_diag: _kernel_if_plain(gen_array_ops.matrix_diag),
        tf.matrix_diag_part: _kernel_if_plain(gen_array_ops.matrix_diag_part),
        tf.tensordot: _tensordot,
        tf.einsum: _einsum,
        tf.clip_by_global_norm: _counting(1),
        math_ops._ReductionDims: _reduced_axes,
    }
    for function, correction in corrections.items():
        functions.wrap(function, functools.partial(around, correction))
    for owner, name, correction in [
        (variable_scope._VariableStore, "_get_single_variable", _new_variable),
        (tensor_array_ops._GraphTensorArray, "size", _size),
        (Flatten, "call", _flatten),
        (Conv, "build", _convolution),
        (Conv2DTranspose, "call", _transposed_convolution),
    ]:
        setattr(owner, name, around(correction, getattr(owner, name)))
    build_gradients_as_version_1()


def around(correction: Any, function: Any) -> Any:
    """Each correction below takes today's function, and then that function's arguments."""

    @functools.wraps(function)
    def corrected(*args: Any, **kwargs: Any) -> Any:
        if tf.executing_eagerly():
            return function(*args, **kwargs)
        return correction(function, *args, **kwargs)

    return corrected


def _counting(missing: int) -> Callable[..., Any]:
    def correction(today: Any, *args: Any, **kwargs: Any) -> Any:
        count_more(missing)
        return today(*args, **kwargs)

    return correction


def _get_seed(today: Any, op_seed: int | None) -> Any:
    if op_seed is None and tf.get_default_graph().seed is not None:
        today(None)  # A dataset's function notes there that it uses the seed.
        op_seed = op_count()
    return today(op_seed)


def _random_uniform(
    today: Any,
    shape: Any,
    minval: Any = 0,
    maxval: Any = None,
    dtype: Any = tf.float32,
    *args: Any,
    **kwargs: Any,
) -> Any:
    """Today's takes a shortcut where the lower end is the integer 0."""
    if isinstance(minval, int) and tf.as_dtype(dtype).is_floating:
        minval = float(minval)
    return today(shape, minval, maxval, dtype, *args, **kwargs)


def _dropout(
    today: Any, x: Any, rate: Any, noise_shape: Any = None, seed: Any = None, name: Any = None
) -> Any:
    if isinstance(rate, numbers.Real) and not 0 <= float(rate) < 1:
        return today(x, rate)  # It raises the error.
    with tf.name_scope(name, "dropout", [x]):
        x = tf.convert_to_tensor(x, name="x")
        if isinstance(rate, numbers.Real) and rate == 0:
            return x
        rate = tf.convert_to_tensor(rate, x.dtype, name="rate")
        if tf.get_static_value(rate) == 0:
            return x
        draws = tf.random_uniform(nn_ops._get_noise_shape(x, noise_shape), dtype=x.dtype, seed=seed)
        outputs = x * (1 / (1 - rate)) * tf.cast(draws >= rate, x.dtype)
        outputs.set_shape(x.shape)
        return outputs


def _split(today: Any, value: Any, num_or_size_splits: Any, *args: Any, **kwargs: Any) -> Any:
    count_more(isinstance(num_or_size_splits, numbers.Integral | tf.Dimension))
    return today(value, num_or_size_splits, *args, **kwargs)


def _reshape(today: Any, tensor: Any, shape: Any, name: Any = None) -> Any:
    count_more(-(isinstance(shape, list | tuple) and not shape))  # It is converted twice.
    return today(tensor, shape, name)


def _one_hot(
    today: Any,
    indices: Any,
    depth: Any,
    on_value: Any = None,
    off_value: Any = None,
    *args: Any,
    **kwargs: Any,
) -> Any:
    count_more(sum(x is not None and not tf.is_tensor(x) for x in (on_value, off_value)))
    return today(indices, depth, on_value, off_value, *args, **kwargs)


def _linspace(today: Any, start: Any, stop: Any, num: Any, name: Any = None, **later: Any) -> Any:
    if later or not all(isinstance(end, float) for end in (start, stop)):
        return today(start, stop, num, name, **later)
    return gen_math_ops.lin_space(start, stop, num, name)


def _kernel_if_plain(kernel: Any) -> Callable[..., Any]:
    """For functions that have since gained options, and ops for their defaults."""

    def correction(today: Any, *args: Any, **kwargs: Any) -> Any:
        plain = len(args) == 1 and kwargs.keys() <= {"name"}
        return (kernel if plain else today)(*args, **kwargs)

    return correction


def _tensordot(today: Any, a: Any, b: Any, axes: Any, name: Any = None) -> Any:
    """1.15 transposed and reshaped even a plain kernel, as in a dense layer on sequences."""
    b = tf.convert_to_tensor(b)
    over_rows = (
        axes == 1 if isinstance(axes, int) else isinstance(axes, list) and axes[1] in (0, [0])
    )
    if over_rows and b.shape.ndims == 2 and b.shape.is_fully_defined():
        b = tf.reshape(tf.transpose(b, [0, 1]), b.shape)
    return today(a, b, axes, name)


def _einsum(today: Any, equation: str, *inputs: Any, **kwargs: Any) -> Any:
    return special_math_ops._einsum_v1(equation, *inputs, **kwargs)


def _reduced_axes(today: Any, x: Any, axis: Any) -> Any:
    if axis is None and tf.is_tensor(x) and x.shape.ndims == 0:
        return tf.constant([], tf.int32)
    count_more(3 * (axis is None and isinstance(x, tf.Variable)))
    return today(x, axis)


def _new_variable(
    today: Any, store: Any, name: str, *, regularizer: Any = None, **options: Any
) -> Any:
    """Today's builds the penalty once to see if there is one, and again wherever it is used."""
    is_new = name not in store._vars
    variable = today(store, name, **options)
    if regularizer and is_new:
        with tf.colocate_with(variable), tf.name_scope(f"{name}/Regularizer/"), tf.init_scope():
            penalty = regularizer(variable)
        if penalty is not None:
            tf.add_to_collection(tf.GraphKeys.REGULARIZATION_LOSSES, penalty)
    return variable


def _size(today: Any, array: Any, name: Any = None) -> Any:
    with counted_as(1):
        return today(array, name)


def _flatten(today: Any, layer: Any, inputs: Any) -> Any:
    with counted_as(2 if inputs.shape[:1].is_fully_defined() else 8):
        return today(layer, inputs)


def _convolution(today: Any, layer: Any, input_shape: Any) -> None:
    today(layer, input_shape)
    count_more(1)  # The dilation rate was a constant, made after the weights.


def _transposed_convolution(today: Any, layer: Any, inputs: Any) -> Any:
    """1.15 worked out the result's height and width in the graph, even where they were known."""
    if inputs.shape[1:].is_fully_defined():
        count_more(14 if layer.padding == "valid" else 10)
    return today(layer, inputs)
