"""`tf.keras` as version 1 had it, from the copy of Keras 2 inside TensorFlow."""

import contextlib
from types import SimpleNamespace

from gymport.adapters.providers.tensorflow import changes
from gymport.adapters.providers.tensorflow.keras_layers import LAYERS
from gymport.adapters.providers.tensorflow.keras_losses import find_logits
from tensorflow.python import keras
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
    optimizer_v1,
    optimizers,
    regularizers,
    utils,
)
from tensorflow.python.keras.layers import recurrent, serialization
from tensorflow.python.keras.optimizer_v2 import (
    adadelta,
    adagrad,
    adam,
    adamax,
    ftrl,
    gradient_descent,
    learning_rate_schedule,
    nadam,
    rmsprop,
)
from tensorflow.python.keras.utils import all_utils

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
    ftrl.Ftrl,
    gradient_descent.SGD,
    nadam.Nadam,
    rmsprop.RMSprop,
):
    _early = getattr(optimizer_v1, _kind.__name__, _kind)
    setattr(optimizers, _kind.__name__, _early if changes.KERAS_OPTIMIZERS.applies else _kind)
optimizers.Optimizer = optimizers.Adam.__base__
optimizers.schedules = learning_rate_schedule
vars(utils).update({name: x for name, x in vars(all_utils).items() if not name.startswith("_")})
__version__ = keras.__version__ = "2.2.4-tf"  # Saved models name it.

serialization.populate_deserializable_objects()
for _kind in *LAYERS, recurrent.GRU, recurrent.GRUCell, recurrent.LSTM, recurrent.LSTMCell:
    serialization.LOCAL.ALL_OBJECTS[_kind.__name__] = _kind
    setattr(layers, _kind.__name__, _kind)
    serialization.ALL_MODULES += (SimpleNamespace(**{_kind.__name__: _kind}),)
# A cell's variables had no scope of their own, and checkpoints go by their names.
recurrent.backend = SimpleNamespace(**vars(backend) | {"name_scope": contextlib.nullcontext})

find_logits()
losses.cosine = losses.cosine_proximity = losses.cosine_similarity
if changes.COSINE.applies:
    losses.cosine = losses.cosine_proximity = losses.cosine_similarity = metrics.cosine_proximity
