"""`tf.layers.batch_normalization`, the one layer of version 1 that TensorFlow no longer holds."""

from typing import Any

import tensorflow as tf
from tensorflow.python.framework.smart_cond import smart_cond, smart_constant_value
from tensorflow.python.keras import backend, constraints, initializers, regularizers
from tensorflow.python.keras.engine.base_layer_v1 import Layer as KerasLayer
from tensorflow.python.layers.base import Layer

from ...hook.old_module import NotProvided


class KerasBatchNormalization(KerasLayer):
    """Normalises by the batch's moments in training, and otherwise by their moving averages."""

    def __init__(
        self,
        axis: Any = -1,
        momentum: Any = 0.99,
        epsilon: float = 1e-3,
        center: bool = True,
        scale: bool = True,
        beta_initializer: Any = "zeros",
        gamma_initializer: Any = "ones",
        moving_mean_initializer: Any = "zeros",
        moving_variance_initializer: Any = "ones",
        beta_regularizer: Any = None,
        gamma_regularizer: Any = None,
        beta_constraint: Any = None,
        gamma_constraint: Any = None,
        renorm: bool = False,
        renorm_clipping: Any = None,
        renorm_momentum: float = 0.99,
        fused: bool | None = None,
        trainable: bool = True,
        virtual_batch_size: int | None = None,
        adjustment: Any = None,
        name: str | None = None,
        **kwargs: Any,
    ) -> None:
        if renorm or virtual_batch_size is not None or adjustment is not None:
            raise NotProvided(
                "gymport's batch normalisation has no renorm, virtual_batch_size or adjustment."
            )
        super().__init__(name=name, trainable=trainable, **kwargs)
        self.axis, self.momentum, self.epsilon = axis, momentum, epsilon
        self.center, self.scale, self.fused = center, scale, fused
        self.gamma_initializer = initializers.get(gamma_initializer)
        self.beta_initializer = initializers.get(beta_initializer)
        self.moving_mean_initializer = initializers.get(moving_mean_initializer)
        self.moving_variance_initializer = initializers.get(moving_variance_initializer)
        self.gamma_regularizer = regularizers.get(gamma_regularizer)
        self.beta_regularizer = regularizers.get(beta_regularizer)
        self.gamma_constraint = constraints.get(gamma_constraint)
        self.beta_constraint = constraints.get(beta_constraint)

    def build(self, input_shape: Any) -> None:
        sizes = tf.TensorShape(input_shape).as_list()
        given = [self.axis] if isinstance(self.axis, int) else self.axis
        self.axis = [axis + len(sizes) if axis < 0 else axis for axis in given]
        if any(sizes[axis] is None for axis in self.axis):
            raise ValueError(f"Batch normalisation needs the size of axis {given} of {sizes}.")
        self.fused = self.fused is not False and len(sizes) == 4 and self.axis in ([1], [3])
        self._spread = [size if axis in self.axis else 1 for axis, size in enumerate(sizes)]
        shape = [sizes[self.axis[0]]] if len(self.axis) == 1 else self._spread
        self.gamma = self._learned("gamma", shape) if self.scale else self._neutral(1.0, shape)
        self.beta = self._learned("beta", shape) if self.center else self._neutral(0.0, shape)
        self.moving_mean = self._add("moving_mean", shape, trainable=False)
        self.moving_variance = self._add("moving_variance", shape, trainable=False)
        self.built = True

    def _add(self, name: str, shape: list[int], **options: Any) -> Any:
        initializer = getattr(self, f"{name}_initializer")
        return self.add_weight(name, shape, self.dtype, initializer, **options)

    def _learned(self, name: str, shape: list[int]) -> Any:
        options = {key: getattr(self, f"{name}_{key}") for key in ("regularizer", "constraint")}
        return self._add(name, shape, trainable=True, **options)

    def _neutral(self, value: float, shape: list[int]) -> Any:
        return tf.constant(value, self.dtype, shape) if self.fused else None

    def call(self, inputs: Any, training: Any = None) -> Any:
        training = backend.learning_phase() if training is None else training
        return (self._fused if self.fused else self._plain)(inputs, training)

    def _fused(self, inputs: Any, training: Any) -> Any:
        """The kernel for images. Unlike `_plain`, it averages the unbiased variance."""

        def normalize(**moments: Any) -> Any:
            layout = "NCHW" if self.axis == [1] else "NHWC"
            return tf.nn.fused_batch_norm(
                inputs, self.gamma, self.beta, epsilon=self.epsilon, data_format=layout, **moments
            )

        stored = {"mean": self.moving_mean, "variance": self.moving_variance, "is_training": False}
        outputs, mean, variance = smart_cond(training, normalize, lambda: normalize(**stored))
        known = smart_constant_value(training)
        if known is None:
            momentum = tf.cond(training, lambda: self.momentum, lambda: 1.0)
        else:
            momentum = tf.convert_to_tensor(self.momentum)
        if known is None or known:
            self.add_update(lambda: _move(self.moving_mean, mean, momentum))
            self.add_update(lambda: _move(self.moving_variance, variance, momentum))
        return outputs

    def _plain(self, inputs: Any, training: Any) -> Any:
        averaged = [axis for axis in range(len(self._spread)) if axis not in self.axis]

        def spread(values: Any) -> Any:
            fits = len(self.axis) > 1 or self.axis == [len(self._spread) - 1]
            return values if values is None or fits else tf.reshape(values, self._spread)

        gamma, beta = spread(self.gamma), spread(self.beta)
        mean, variance = self.moving_mean, self.moving_variance
        known = smart_constant_value(training)
        if known is None or known:
            of_batch = tf.nn.moments(inputs, averaged, keep_dims=len(self.axis) > 1)
            mean = self._track(self.moving_mean, of_batch[0], training)
            variance = self._track(self.moving_variance, of_batch[1], training)
        outputs = tf.nn.batch_normalization(
            inputs, spread(mean), spread(variance), beta, gamma, self.epsilon
        )
        outputs.set_shape(inputs.shape)
        return outputs

    def _track(self, average: Any, of_batch: Any, training: Any) -> Any:
        """The moment to normalise by. In training, an update moves the average towards it."""
        used = smart_cond(training, lambda: of_batch, lambda: tf.convert_to_tensor(average))
        self.add_update(
            lambda: smart_cond(
                training, lambda: _move(average, used, self.momentum), lambda: average
            )
        )
        return used

    def compute_output_shape(self, input_shape: Any) -> Any:
        return input_shape


class BatchNormalization(KerasBatchNormalization, Layer):
    """The same, with its variables in a variable scope and its updates in `UPDATE_OPS`."""

    def call(self, inputs: Any, training: Any = False) -> Any:
        return super().call(inputs, training)


def batch_normalization(inputs: Any, *args: Any, **options: Any) -> Any:
    """Apply a new `BatchNormalization`. It takes that layer's arguments, `training` and `reuse`."""
    training, reuse = options.pop("training", False), options.pop("reuse", None)
    layer = BatchNormalization(*args, **options, _reuse=reuse, _scope=options.get("name"))
    return layer(inputs, training=training)


def _move(average: Any, value: Any, momentum: Any) -> Any:
    with tf.name_scope("AssignMovingAvg") as scope, tf.colocate_with(average):
        rate = tf.cast(tf.convert_to_tensor(1.0 - momentum, name="decay"), average.dtype.base_dtype)
        return tf.assign_sub(average, (average - value) * rate, name=scope)
