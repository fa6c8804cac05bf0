"""The layers of `tf.keras` 1.15 that TensorFlow's private Keras no longer holds."""

import inspect
from typing import Any

import tensorflow as tf
from tensorflow.python.keras import backend, constraints, initializers, layers, regularizers
from tensorflow.python.keras.engine.base_layer_v1 import Layer
from tensorflow.python.keras.utils import generic_utils

from .batch_normalization import KerasBatchNormalization


class _Stored:
    """Its configuration is those arguments of its constructor that it keeps under their names."""

    def get_config(self) -> dict[str, Any]:
        names = inspect.signature(type(self).__init__).parameters.keys() & vars(self).keys()
        values = {name: getattr(self, name) for name in sorted(names)}
        parts = {
            name: generic_utils.serialize_keras_object(value)
            for name, value in values.items()
            if callable(value)
        }
        return {**values, **parts, **Layer.get_config(self)}

    def compute_output_shape(self, input_shape: Any) -> Any:
        return input_shape


class BatchNormalization(_Stored, KerasBatchNormalization):
    pass


class GaussianNoise(_Stored, Layer):
    def __init__(self, stddev: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.supports_masking, self.stddev = True, stddev

    def call(self, inputs: Any, training: Any = None) -> Any:
        def noisy() -> Any:
            return inputs + backend.random_normal(tf.shape(inputs), 0.0, self.stddev, inputs.dtype)

        return backend.in_train_phase(noisy, inputs, training=training)


class LayerNormalization(_Stored, Layer):
    def __init__(
        self,
        axis: Any = -1,
        epsilon: float = 1e-3,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        beta_regularizer: Any = None,
        gamma_regularizer: Any = None,
        beta_constraint: Any = None,
        gamma_constraint: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.axis, self.epsilon, self.center, self.scale = axis, epsilon, center, scale
        self.beta_initializer = initializers.get(beta_initializer)
        self.gamma_initializer = initializers.get(gamma_initializer)
        self.beta_regularizer = regularizers.get(beta_regularizer)
        self.gamma_regularizer = regularizers.get(gamma_regularizer)
        self.beta_constraint = constraints.get(beta_constraint)
        self.gamma_constraint = constraints.get(gamma_constraint)

    def build(self, input_shape: Any) -> None:
        sizes = tf.TensorShape(input_shape).as_list()
        self.axis = [axis % len(sizes) for axis in tf.nest.flatten(self.axis)]
        self._spread = [size if axis in self.axis else 1 for axis, size in enumerate(sizes)]
        for name, wanted in ("gamma", self.scale), ("beta", self.center):
            parts = "initializer", "regularizer", "constraint"
            options = {part: getattr(self, f"{name}_{part}") for part in parts}
            shape = [sizes[axis] for axis in self.axis]
            setattr(self, name, self.add_weight(name, shape, **options) if wanted else None)

    def call(self, inputs: Any) -> Any:
        mean, variance = tf.nn.moments(inputs, self.axis, keep_dims=True)
        is_last = self.axis == [len(self._spread) - 1]
        beta, gamma = (
            x if x is None or is_last else tf.reshape(x, self._spread)
            for x in (self.beta, self.gamma)
        )
        return tf.nn.batch_normalization(inputs, mean, variance, beta, gamma, self.epsilon)


class TimeDistributed(_Stored, Layer):
    """Applies a layer to each step, by joining the first two axes."""

    def __init__(self, layer: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.supports_masking = True
        self.layer = layers.deserialize(layer) if isinstance(layer, dict) else layer

    def build(self, input_shape: Any) -> None:
        if not self.layer.built:
            self.layer.build(tf.TensorShape([None, *input_shape[2:]]))
            self.layer.built = True

    def call(self, inputs: Any, training: Any = None) -> Any:
        phase = {"training": training} if generic_utils.has_arg(self.layer.call, "training") else {}
        outputs = self.layer(tf.reshape(inputs, [-1, *inputs.shape[2:]]), **phase)
        steps = inputs.shape.as_list()[1] or tf.shape(inputs)[1]
        return tf.reshape(outputs, [-1, steps, *outputs.shape.as_list()[1:]])

    def compute_output_shape(self, input_shape: Any) -> Any:
        batch, steps, *sizes = tf.TensorShape(input_shape).as_list()
        inner = self.layer.compute_output_shape(tf.TensorShape([batch, *sizes]))
        return tf.TensorShape([batch, steps, *inner[1:]])


LAYERS = BatchNormalization, GaussianNoise, LayerNormalization, TimeDistributed
