"""`tf.keras` as version 1 had it, from the copy of Keras 2 inside TensorFlow."""

from gymport.adapters.legacy.tensorflow.batch_normalization import KerasBatchNormalization
from tensorflow.python.keras import (
    Input,
    Model,
    Sequential,
    activations,
    backend,
    callbacks,
    constraints,
    initializers,
    layers,
    losses,
    metrics,
    models,
    optimizers,
    regularizers,
    utils,
)
from tensorflow.python.keras.optimizer_v2 import (
    adadelta,
    adagrad,
    adam,
    adamax,
    gradient_descent,
    nadam,
    rmsprop,
)
from tensorflow.python.keras.utils import np_utils

__all__ = [
    "Input",
    "Model",
    "Sequential",
    "activations",
    "backend",
    "callbacks",
    "constraints",
    "initializers",
    "layers",
    "losses",
    "metrics",
    "models",
    "optimizers",
    "regularizers",
    "utils",
]

# The copy's modules lack the names that only the public API listed.
initializers.populate_deserializable_objects()
vars(initializers).update(initializers.LOCAL.ALL_OBJECTS)
for _kind in (
    adadelta.Adadelta,
    adagrad.Adagrad,
    adam.Adam,
    adamax.Adamax,
    gradient_descent.SGD,
    nadam.Nadam,
    rmsprop.RMSprop,
):
    setattr(optimizers, _kind.__name__, _kind)
layers.BatchNormalization = KerasBatchNormalization
utils.to_categorical = np_utils.to_categorical
