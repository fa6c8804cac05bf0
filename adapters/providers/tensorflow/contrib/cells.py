"""Recurrent cells. Their variables have the names that checkpoints of 1.15 give them."""

from typing import Any

import tensorflow as tf
from tensorflow.python.keras.layers.legacy_rnn.rnn_cell_impl import LSTMStateTuple, RNNCell


def linear(
    args: Any,
    output_size: int,
    bias: bool,
    bias_initializer: Any = None,
    kernel_initializer: Any = None,
) -> Any:
    """A dense layer over the joined inputs, in the present variable scope."""
    parts = list(args) if tf.nest.is_nested(args) else [args]
    shape, dtype = [sum(int(part.shape[1]) for part in parts), output_size], parts[0].dtype
    kernel = tf.get_variable("kernel", shape, dtype, kernel_initializer)
    outputs = tf.matmul(tf.concat(parts, 1) if len(parts) > 1 else parts[0], kernel)
    if not bias:
        return outputs
    initializer = bias_initializer or tf.constant_initializer(0.0)
    return tf.nn.bias_add(outputs, tf.get_variable("bias", [output_size], dtype, initializer))


class _Projection(RNNCell):
    def __init__(self, cell: Any, size: int, activation: Any, reuse: Any) -> None:
        super().__init__(_reuse=reuse)
        self._cell, self._size, self._activation = cell, size, activation

    @property
    def state_size(self) -> Any:
        return self._cell.state_size

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        return self._cell.zero_state(batch_size, dtype)

    def _project(self, values: Any) -> Any:
        projected = linear(values, self._size, bias=True)
        return self._activation(projected) if self._activation else projected


class OutputProjectionWrapper(_Projection):
    """A cell followed by a dense layer."""

    def __init__(self, cell: Any, output_size: int, activation: Any = None, reuse: Any = None):
        super().__init__(cell, output_size, activation, reuse)

    @property
    def output_size(self) -> int:
        return self._size

    def call(self, inputs: Any, state: Any) -> Any:
        outputs, state = self._cell(inputs, state)
        return self._project(outputs), state


class InputProjectionWrapper(_Projection):
    """A dense layer followed by a cell."""

    def __init__(
        self,
        cell: Any,
        num_proj: int,
        activation: Any = None,
        input_size: int | None = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(cell, num_proj, activation, reuse)

    @property
    def output_size(self) -> Any:
        return self._cell.output_size

    def call(self, inputs: Any, state: Any) -> Any:
        return self._cell(self._project(inputs), state)


class LayerNormBasicLSTMCell(RNNCell):
    """An LSTM that normalises each gate and its memory, with dropout on the new input."""

    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        input_size: int | None = None,
        activation: Any = tf.tanh,
        layer_norm: bool = True,
        norm_gain: float = 1.0,
        norm_shift: float = 0.0,
        dropout_keep_prob: Any = 1.0,
        dropout_prob_seed: int | None = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        self._units, self._forget_bias, self._activation = num_units, forget_bias, activation
        self._layer_norm, self._gain, self._shift = layer_norm, norm_gain, norm_shift
        self._keep, self._seed = dropout_keep_prob, dropout_prob_seed

    @property
    def state_size(self) -> Any:
        return LSTMStateTuple(self._units, self._units)

    @property
    def output_size(self) -> int:
        return self._units

    def _normalize(self, values: Any, scope: str) -> Any:
        if not self._layer_norm:
            return values
        with tf.variable_scope(scope):
            for name, start in ("gamma", self._gain), ("beta", self._shift):
                tf.get_variable(name, [self._units], values.dtype, tf.constant_initializer(start))
        return tf.contrib.layers.layer_norm(values, reuse=True, scope=scope)

    def call(self, inputs: Any, state: Any) -> Any:
        memory, outputs = state
        sums = linear(tf.concat([inputs, outputs], 1), 4 * self._units, bias=not self._layer_norm)
        scopes = "input", "transform", "forget", "output"
        admit, new, forget, emit = map(self._normalize, tf.split(sums, 4, axis=1), scopes)
        new = self._activation(new)
        if not isinstance(self._keep, float) or self._keep < 1:
            new = tf.nn.dropout(new, self._keep, seed=self._seed)
        memory = memory * tf.sigmoid(forget + self._forget_bias) + tf.sigmoid(admit) * new
        memory = self._normalize(memory, "state")
        outputs = self._activation(memory) * tf.sigmoid(emit)
        return outputs, LSTMStateTuple(memory, outputs)
