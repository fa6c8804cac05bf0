"""The names and argument orders that TensorFlow had before 1.0, beside those of 1.15."""

import functools
import inspect
import numbers
from typing import Any

from tensorflow.python.framework import tensor
from tensorflow.python.ops import logging_ops

from .namespaces import PublicFunctions

_RENAMED = {
    "batch_svd": "svd",
    "complex_abs": "abs",
    "concat_v2": "concat",
    "inv": "reciprocal",
    "list_diff": "setdiff1d",
    "listdiff": "setdiff1d",
    "mul": "multiply",
    "neg": "negative",
    "pack": "stack",
    "select": "where",
    "sub": "subtract",
    "unpack": "unstack",
}
# These had a second version for batches, with `batch_` before the name.
_BATCHED = """
    cholesky cholesky_solve fft fft2d fft3d ifft ifft2d ifft3d matrix_band_part matrix_determinant
    matrix_diag matrix_diag_part matrix_inverse matrix_set_diag matrix_solve matrix_solve_ls
    matrix_transpose matrix_triangular_solve self_adjoint_eig self_adjoint_eigvals
"""
_SUMMARIES = """
    audio_summary histogram_summary image_summary merge_all_summaries merge_summary scalar_summary
"""
_CROSS_ENTROPIES = """
    sigmoid_cross_entropy_with_logits softmax_cross_entropy_with_logits
    sparse_softmax_cross_entropy_with_logits
"""


def add_early_spellings(tf: Any, functions: PublicFunctions) -> None:
    names = {old: getattr(tf, new) for old, new in _RENAMED.items()}
    names |= {f"batch_{name}": getattr(tf, name) for name in _BATCHED.split()}
    names |= {name: getattr(logging_ops, name) for name in _SUMMARIES.split()}
    names["batch_matmul"] = functools.partial(_batch_matmul, tf.matmul)
    vars(tf).update(names)
    tf.train.SummaryWriter = tf.summary.FileWriter
    tf.image.per_image_whitening = tf.image.per_image_standardization
    tf.nn.rnn, tf.nn.bidirectional_rnn = tf.nn.static_rnn, tf.nn.static_bidirectional_rnn
    tf.nn.state_saving_rnn = tf.nn.static_state_saving_rnn
    functions.wrap(tf.concat, _concat_in_either_order)
    functions.wrap(tf.split, _split_in_either_order)
    functions.wrap(tf.reverse, _reverse_by_flags)
    for name in _CROSS_ENTROPIES.split():
        functions.wrap(getattr(tf.nn, name), _logits_first)


def _batch_matmul(
    matmul: Any, x: Any, y: Any, adj_x: bool = False, adj_y: bool = False, name: str | None = None
) -> Any:
    return matmul(x, y, adjoint_a=adj_x, adjoint_b=adj_y, name=name)


def _is_axis(value: Any) -> bool:
    """No version could join or split a scalar, so one in the place of the data is the axis."""
    if isinstance(value, tensor.Tensor):
        return value.dtype.is_integer and value.shape.ndims == 0
    return isinstance(value, numbers.Integral)


def _concat_in_either_order(concat: Any) -> Any:
    def axis_first(concat_dim: Any, values: Any, name: str = "concat") -> Any:
        return concat(values, concat_dim, name)

    @functools.wraps(concat)
    def either(*args: Any, **kwargs: Any) -> Any:
        early = "concat_dim" in kwargs or (
            bool(args) and _is_axis(args[0]) and not any(map(_is_axis, args[1:2]))
        )
        return (axis_first if early and "axis" not in kwargs else concat)(*args, **kwargs)

    return either


def _split_in_either_order(split: Any) -> Any:
    def axis_first(split_dim: Any, num_split: int, value: Any, name: str = "split") -> Any:
        return split(value, num_split, split_dim, name=name)

    @functools.wraps(split)
    def either(*args: Any, **kwargs: Any) -> Any:
        early = "split_dim" in kwargs or (bool(args) and _is_axis(args[0]))
        return (axis_first if early else split)(*args, **kwargs)

    return either


def _reverse_by_flags(reverse: Any) -> Any:
    @functools.wraps(reverse)
    def either(tensor: Any, axis: Any = None, name: str | None = None, dims: Any = None) -> Any:
        axis = dims if axis is None else axis
        if isinstance(axis, list | tuple) and axis and all(isinstance(x, bool) for x in axis):
            axis = [index for index, flag in enumerate(axis) if flag]
        return reverse(tensor, axis, name)

    return either


def _logits_first(cross_entropy: Any) -> Any:
    """1.x took these by name only, so a call by position is from before it, with the logits first.

    Today's function would take the first for the labels, and give a wrong loss without a word.
    """
    later = [
        x for x in inspect.signature(cross_entropy).parameters if x not in ("labels", "logits")
    ]

    @functools.wraps(cross_entropy)
    def either(*args: Any, **kwargs: Any) -> Any:
        if "targets" in kwargs:
            kwargs["labels"] = kwargs.pop("targets")
        return cross_entropy(
            **dict(zip(["logits", "labels", *later], args, strict=False)), **kwargs
        )

    return either
