"""Makes tf-keras, which is Keras 2.15, into the `tf.keras` of an earlier TensorFlow 2."""

import functools
import importlib
import sys
from typing import Any

import numpy as np
import tf_keras
from tf_keras.src import backend, optimizers
from tf_keras.src.engine import data_adapter, training
from tf_keras.src.optimizers.optimizer import Optimizer
from tf_keras.src.saving.legacy.model_config import model_from_config

from ...hook import stack
from ...hook.patches import Patches
from . import changes

_OPTIMIZERS = "Adadelta Adagrad Adam Adamax Ftrl Nadam Optimizer RMSprop SGD"


def adapt(patches: Patches) -> None:
    def around(owner: Any, name: str, correction: Any) -> None:
        today = getattr(owner, name)
        wrapped = functools.wraps(today)(lambda *args, **named: correction(today, *args, **named))
        patches.replace(owner, name, wrapped)

    for api in tf_keras, importlib.import_module("tf_keras.api._v2.keras"):
        patches.replace(api, "__version__", stack.current().release("tensorflow"))
        patches.replace(api.models, "model_from_config", model_from_config)
        if changes.OPTIMIZERS.applies:
            for name in _OPTIMIZERS.split():
                patches.replace(api.optimizers, name, getattr(api.optimizers.legacy, name))
    patches.replace(tf_keras.Sequential, "predict_classes", _predict_classes)
    patches.replace(tf_keras.Sequential, "predict_proba", tf_keras.Sequential.predict)
    for kind in Optimizer.__subclasses__():
        around(kind, "__init__", _heeding_lr)
    if changes.OPTIMIZERS.applies:
        around(optimizers, "deserialize", _legacy_optimizer)
    around(backend.RandomGenerator, "__init__", _seeded_by_tensorflow)
    if changes.QUIET_PREDICT.applies:
        around(training.Model, "predict", _quietly)
    if changes.UNEQUAL_LENGTHS.applies:
        around(data_adapter, "_check_data_cardinality", _unless_one_batch)


def _heeding_lr(today: Any, optimizer: Any, *args: Any, **named: Any) -> None:
    """From 2.11 on it was ignored, which no program that passes it can have meant."""
    if "lr" in named:
        named["learning_rate"] = named.pop("lr")
    today(optimizer, *args, **named)


def _legacy_optimizer(today: Any, *args: Any, **named: Any) -> Any:
    return today(*args, **{**named, "use_legacy_optimizer": True})


def _seeded_by_tensorflow(
    today: Any, generator: Any, seed: Any = None, rng_type: str | None = None, **named: Any
) -> None:
    change = changes.INITIALIZERS if seed is None else changes.SEEDED_INITIALIZERS
    if rng_type == "stateless" and change.applies:
        rng_type = "legacy_stateful"
    today(generator, seed, rng_type, **named)


def _quietly(today: Any, *args: Any, **named: Any) -> Any:
    """`verbose` is the fourth argument, with the model."""
    return today(*args, **named) if len(args) > 3 else today(*args, **{"verbose": 0, **named})


def _unless_one_batch(today: Any, data: Any) -> None:
    if sys._getframe(2).f_code.co_name != "single_batch_iterator":
        today(data)


def _predict_classes(model: Any, x: Any, batch_size: int = 32, verbose: int = 0) -> Any:
    chances = model.predict(x, batch_size=batch_size, verbose=verbose)
    return np.argmax(chances, -1) if chances.shape[-1] > 1 else (chances > 0.5).astype("int32")
