"""Turns the loaded TensorFlow 2 into version 1, for the rest of the process."""

import functools
import importlib
import logging
import warnings
from typing import Any

import tensorflow as tf
from tensorflow.python import pywrap_tensorflow
from tensorflow.python.client import _pywrap_events_writer
from tensorflow.python.framework import ops
from tensorflow.python.layers import normalization
from tensorflow.python.ops import array_ops, control_flow_ops, variable_scope
from tensorflow.python.util import deprecation, nest

from gymport.common.notices import notice

from ...hook import stack
from . import changes
from .batch_normalization import BatchNormalization, batch_normalization
from .earlier_releases import follow_earlier_releases
from .early_flags import use_early_flags
from .namespaces import PublicFunctions
from .seeds import seed_as_version_1
from .spellings import add_early_spellings

PINNED_RELEASE = "2.21"


def switch_to_version_1() -> None:
    if not tf.__version__.startswith(f"{PINNED_RELEASE}."):
        notice(
            f"version 1 is made from TensorFlow {PINNED_RELEASE}, and {tf.__version__} is "
            "installed. Seeded graphs may draw other numbers."
        )
    deprecation._PRINT_DEPRECATION_WARNINGS = False
    warnings.filterwarnings("ignore", r"(?s)`(tf|layer)\..*(is deprecated|will be removed)")
    tf.get_logger().addFilter(_is_no_deprecation)
    tf.compat.v1.disable_v2_behavior()
    release = ".".join(map(str, stack.release_key(stack.current().parts["tensorflow"].release)[:3]))
    tf.__version__ = tf.VERSION = tf.version.VERSION = release  # Programs branch on these.
    functions = PublicFunctions(tf)
    functions.make_picklable()
    seed_as_version_1(functions)
    follow_earlier_releases(functions)
    add_early_spellings(tf, functions)
    if changes.FLAGS.applies:
        use_early_flags(tf)
    _restore_private_names()
    _restore_tensor_class(functions)
    _attach_mirror_modules()


def _is_no_deprecation(record: logging.LogRecord) -> bool:
    return record.levelno != logging.WARNING or " deprecated" not in str(record.msg)


def _restore_tensor_class(functions: PublicFunctions) -> None:
    any_tensor = tf.Tensor
    # NumPy used to take a list of tensors as plain objects, as in `np.sum(losses)`.
    del any_tensor.__array__
    # keras-rl tells one output from several by this. In 1.15 it was there, and only raised.
    del any_tensor.__len__
    # Programs ask `type(x) is tf.Tensor`, and a graph's tensors now have a class of their own.
    tf.Tensor = ops.SymbolicTensor

    def with_eager_tensors(enable: Any) -> Any:
        @functools.wraps(enable)
        def enable_eager_execution(*args: Any, **kwargs: Any) -> None:
            enable(*args, **kwargs)
            tf.Tensor = any_tensor

        return enable_eager_execution

    functions.wrap(tf.enable_eager_execution, with_eager_tensors)


def _restore_private_names() -> None:
    """Names outside the API that were taken all the same, as by baselines and tf-slim."""
    pywrap_tensorflow.EventsWriter = _pywrap_events_writer.EventsWriter
    pywrap_tensorflow.NewCheckpointReader = tf.train.NewCheckpointReader
    tf.pywrap_tensorflow = pywrap_tensorflow
    ops.Tensor, ops.IndexedSlices = tf.Tensor, tf.IndexedSlices
    array_ops.stack, array_ops.unstack = tf.stack, tf.unstack
    for name in "Assert", "case", "cond", "while_loop":
        setattr(control_flow_ops, name, getattr(tf, name))
    variable_scope.variable = tf.Variable
    nest.is_sequence = nest.is_nested
    normalization.BatchNormalization = BatchNormalization
    normalization.batch_normalization = batch_normalization


def _attach_mirror_modules() -> None:
    for name in "contrib", "estimator", "keras", "layers":
        vars(tf).pop(name, None)
        setattr(tf.compat.v1, name, importlib.import_module(f"tensorflow.{name}"))
    importlib.import_module("tensorflow.nn.rnn_cell")
