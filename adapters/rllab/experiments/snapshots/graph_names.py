"""What snapshots take from Lasagne, Theano and TensorFlow, none of which is needed to open them."""

from typing import Any

import numpy as np

from ..models import nonlinearities
from ..training import updates

_UPDATES = {
    "adagrad": updates.Adagrad,
    "adam": updates.Adam,
    "momentum": updates.Momentum,
    "nesterov_momentum": updates.NesterovMomentum,
    "rmsprop": updates.RMSProp,
    "sgd": updates.GradientDescent,
}


class StoredInitializer:
    """Stands for any initializer, since the snapshot's values replace whatever it gives."""

    def __call__(self, shape: tuple[int, ...]) -> np.ndarray:
        return np.zeros(shape)


def counterpart(module: str, name: str) -> Any:
    """Our version of a name from one of those libraries, or None."""
    if module in ("lasagne.init", "tensorflow.python.ops.init_ops"):
        return StoredInitializer
    if (module, name) == ("sandbox.rocky.tf.core.layers", "XavierUniformInitializer"):
        return StoredInitializer
    if module == "lasagne.updates":
        return _UPDATES.get(name)
    if (module, name) == ("lasagne.nonlinearities", "LeakyRectify"):
        return nonlinearities.LeakyRectify
    if module.startswith("theano.tensor.nnet") and name == "relu":
        return nonlinearities.rectify
    if module == "lasagne.nonlinearities" or module.startswith("tensorflow.python.ops."):
        return nonlinearities.BY_NAME.get(name)
    return None
