"""Builds and counts ops as the releases before 1.15 did. It lies on top of `seeds.py`."""

import copy
import functools
import numbers
from collections.abc import Callable
from typing import Any

import tensorflow as tf
from tensorflow.python.keras.layers import Dense, Flatten
from tensorflow.python.keras.layers.convolutional import Conv
from tensorflow.python.ops import gen_math_ops, gradients_util, nn, nn_ops, variable_scope
from tensorflow.python.ops.losses import losses_impl

from ...hook.changes import Change
from . import changes
from .gradients import exchange
from .namespaces import PublicFunctions
from .op_count import count_more, counted_as, op_count
from .seeds import around

#: How many more ops there were before each change. They add up.
Counts = dict[Change, int]

_GRADIENTS: dict[str, Counts] = {
    "ClipByValue": {changes.CLIP_KERNEL: 2},
    "Conv2D": {changes.BEFORE_1_4: 1, changes.CONVOLUTIONS: 1},
    "DivNoNan": {changes.BEFORE_1_13: 3, changes.BEFORE_1_9: 3},
    "GatherV2": {changes.BEFORE_1_3: -1},
    "Maximum": {changes.BEFORE_1_4: 1},
    "Minimum": {changes.BEFORE_1_4: 1},
    "Pow": {changes.BEFORE_1_13: -4},
    "Softmax": {changes.BEFORE_1_11: 2},
    "SoftmaxCrossEntropyWithLogits": {changes.BEFORE_1_5: -5, changes.BEFORE_1_1: 1},
    "Softplus": {changes.BEFORE_1_14: -1},
}
_ORTHOGONAL = {changes.BEFORE_1_8: 1, changes.BEFORE_1_4: 7}
_LOG_PROB = {changes.BEFORE_1_10: -2, changes.BEFORE_1_1: 1}
_WIDENING = 0.87962566103423978


def follow_earlier_releases(functions: PublicFunctions) -> None:
    distributions = tf.distributions
    corrections: dict[Any, Any] = {
        tf.zeros: _filled,
        tf.ones: _filled,
        tf.transpose: _transpose,
        tf.split: _counting({changes.BEFORE_1_2: -1}),
        tf.gather: _counting({changes.BEFORE_1_8: -1}),
        tf.clip_by_norm: _counting({changes.BEFORE_1_12: -7, changes.BEFORE_1_5: 2}),
        tf.clip_by_global_norm: _counting({changes.BEFORE_1_14: -1, changes.BEFORE_1_11: -2}),
        tf.nn.softmax_cross_entropy_with_logits: _counting({changes.BEFORE_1_5: -1}),
        losses_impl._safe_mean: _counting({changes.BEFORE_1_13: 10}),
        tf.clip_by_value: _instead(changes.CLIP_KERNEL, _clip_by_value),
        tf.nn.dropout: _instead(changes.BEFORE_1_14, _dropout),
        tf.nn.leaky_relu: _instead(changes.BEFORE_1_13, _leaky_relu),
        tf.multinomial: _instead(changes.MULTINOMIAL, _multinomial),
        tf.image.per_image_standardization: _standardized,
    }
    for function, correction in corrections.items():
        functions.wrap(function, functools.partial(around, correction))
    for owner, name, correction in [
        (gradients_util, "_MarkReachedOps", _instead(changes.BEFORE_1_9, _mark_reached)),
        (tf.variance_scaling_initializer, "__call__", _variance_scaling),
        (tf.orthogonal_initializer, "__call__", _counting(_ORTHOGONAL)),
        (variable_scope._VariableStore, "_get_default_initializer", _default_initializer),
        (variable_scope._VariableStore, "_get_single_variable", _variable_first),
        (Dense, "build", _dense),
        (tf.train.Saver, "_build", _saver),
        (Conv, "build", _counting({changes.BEFORE_1_4: 1})),
        (Flatten, "call", _flatten),
        (distributions.Categorical, "_log_prob", _counting(_LOG_PROB)),
        (distributions.Categorical, "_sample_n", _counting({changes.BEFORE_1_6: 1})),
        (distributions.Categorical, "_sample_n", functools.partial(_drawing_later, 1)),
        (distributions.Normal, "_sample_n", functools.partial(_drawing_later, 2)),
    ]:
        setattr(owner, name, around(correction, getattr(owner, name)))
    nn.dropout = tf.nn.dropout  # The layers take it from there.
    for op_type, counts in _GRADIENTS.items():
        exchange(op_type, _counting(counts))


def _total(counts: Counts) -> int:
    return sum(more for change, more in counts.items() if change.applies)


def _counting(counts: Counts) -> Callable[..., Any]:
    """The further ops came after any that draws."""

    def correction(later: Any, *args: Any, **kwargs: Any) -> Any:
        result = later(*args, **kwargs)
        count_more(_total(counts))
        return result

    return correction


def _instead(change: Change, earlier: Callable[..., Any]) -> Callable[..., Any]:
    return lambda later, *args, **kwargs: (earlier if change.applies else later)(*args, **kwargs)


def _filled(later: Any, *args: Any, **kwargs: Any) -> Any:
    """A known shape gave one constant or three ops. From 1.8 on, its size decides."""
    before = op_count()
    result = later(*args, **kwargs)
    is_plain = (op_count() - before, result.op.type) in ((1, "Const"), (3, "Fill"))
    if is_plain and result.shape.is_fully_defined() and changes.BEFORE_1_8.applies:
        count_more(before + (3 if changes.FILLS.applies else 1) - op_count())
    return result


def _mark_reached(from_ops: Any, reached_ops: set[Any], func_graphs: Any) -> None:
    """Gradients were built for whatever followed a variable, even by way of its shape."""
    waiting = list(from_ops)
    while waiting:
        if (op := waiting.pop()) not in reached_ops:
            reached_ops.add(op)
            waiting += [x for y in op.outputs for x in gradients_util._Consumers(y, func_graphs)]


def _transpose(later: Any, a: Any, perm: Any = None, *args: Any, **kwargs: Any) -> Any:
    count_more(6 * (perm is None and changes.BEFORE_1_13.applies))
    return later(a, perm, *args, **kwargs)


def _clip_by_value(t: Any, clip_value_min: Any, clip_value_max: Any, name: Any = None) -> Any:
    return gen_math_ops._clip_by_value(t, clip_value_min, clip_value_max, name or "clip_by_value")


def _dropout(
    x: Any,
    keep_prob: Any = None,
    noise_shape: Any = None,
    seed: Any = None,
    name: Any = None,
    rate: Any = None,
) -> Any:
    with tf.name_scope(name, "dropout", [x]):
        x = tf.convert_to_tensor(x, name="x")
        rate = 1.0 - keep_prob if rate is None and not tf.is_tensor(keep_prob) else rate
        if isinstance(rate, numbers.Real) and rate == 0:
            return x
        if changes.BEFORE_1_13.applies:
            keep = tf.convert_to_tensor(1.0 - rate if keep_prob is None else keep_prob, x.dtype)
        else:
            keep = 1 - tf.convert_to_tensor(1.0 - keep_prob if rate is None else rate, x.dtype)
        shape = nn_ops._get_noise_shape(x, noise_shape)
        kept = tf.floor(keep + tf.random_uniform(shape, seed=seed, dtype=x.dtype))
        outputs = x / keep * kept
        outputs.set_shape(x.shape)
        return outputs


def _leaky_relu(features: Any, alpha: Any = 0.2, name: Any = None) -> Any:
    with tf.name_scope(name, "LeakyRelu", [features]) as scope:
        return tf.maximum(alpha * features, features, name=scope)


def _multinomial(
    logits: Any, num_samples: Any, seed: Any = None, name: Any = None, output_dtype: Any = None
) -> Any:
    """The kernel set aside a multiple of four floats for each row, and took them in turn."""
    logits = tf.convert_to_tensor(logits)
    with counted_as(1 + (not tf.is_tensor(num_samples))):
        first, second = tf.get_seed(seed)
        rows = tf.shape(logits)[0]
        draws = tf.raw_ops.RandomUniform(
            shape=[rows * ((num_samples + 3) // 4 * 4)], dtype=tf.float32, seed=first, seed2=second
        )
        logits = tf.stop_gradient(logits)
        sums = tf.cumsum(tf.exp(logits - tf.reduce_max(logits, 1, keepdims=True)), 1)
        wanted = tf.cast(tf.reshape(draws[: rows * num_samples], [rows, -1]), sums.dtype)
        chosen = tf.searchsorted(sums, wanted * sums[:, -1:], "right", output_dtype or tf.int64)
        chosen.set_shape([logits.shape[0], tf.get_static_value(num_samples)])
        return tf.identity(chosen, name or "multinomial")


def _standardized(later: Any, image: Any) -> Any:
    image = tf.convert_to_tensor(image)
    if image.dtype.is_floating or not changes.WHITENED_BYTES.applies:
        return later(image)
    whitened = later(tf.image.convert_image_dtype(image, tf.float32))
    return tf.image.convert_image_dtype(whitened, image.dtype, saturate=True)


def _variance_scaling(later: Any, initializer: Any, *args: Any, **kwargs: Any) -> Any:
    if changes.TRUNCATION.applies and initializer.distribution in ("normal", "truncated_normal"):
        initializer = copy.copy(initializer)
        initializer.scale *= _WIDENING**2
    return later(initializer, *args, **kwargs)


def _default_initializer(later: Any, *args: Any, **kwargs: Any) -> tuple[Any, bool]:
    initializer, is_value = later(*args, **kwargs)
    if changes.DEFAULT_WEIGHTS.applies and isinstance(initializer, tf.glorot_uniform_initializer):
        initializer = tf.uniform_unit_scaling_initializer()
    return initializer, is_value


def _variable_first(later: Any, *args: Any, **kwargs: Any) -> Any:
    """Before 1.0, a variable's own op came before those of its initializer."""
    count_more(changes.BEFORE_1_0.applies)
    try:
        return later(*args, **kwargs)
    finally:
        count_more(-changes.BEFORE_1_0.applies)


def _dense(later: Any, *args: Any, **kwargs: Any) -> Any:
    """Before 1.0, `fully_connected` began by unpacking the shape of its input."""
    count_more(2 * changes.BEFORE_1_0.applies)
    return later(*args, **kwargs)


def _saver(later: Any, saver: Any, *args: Any, **kwargs: Any) -> None:
    """Before 1.6, each variable was restored by three ops of its own."""
    later(saver, *args, **kwargs)
    further = max(len(saver._var_list or ()) - 1, 0)
    count_more(_total({changes.BEFORE_1_13: -2, changes.BEFORE_1_6: 3 * further}))


def _flatten(later: Any, layer: Any, inputs: Any) -> Any:
    if not changes.BEFORE_1_13.applies:
        return later(layer, inputs)
    with counted_as(8 + _total({changes.BEFORE_1_4: 6, changes.BEFORE_1_1: -12})):
        return later(layer, inputs)


def _drawing_later(ops: int, later: Any, *args: Any, **kwargs: Any) -> Any:
    count_more(ops * changes.BEFORE_1_1.applies)
    return later(*args, **kwargs)
