"""What the real Keras up to 2.3 needs of today's TensorFlow and h5py."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

from ...hook.patches import Patches
from .update_order import reading_first


def prepare_tensorflow(tf: Any) -> None:
    """Called before Keras loads. Like the switch to version 1, it lasts."""
    from tensorflow.python.framework import ops, tensor

    ops._TensorLike = tensor.Tensor, tf.SparseTensor, tf.IndexedSlices
    ops.is_dense_tensor_like = lambda x: isinstance(x, tensor.Tensor | tf.Variable)
    if tf.__version__.startswith("2."):
        # Keras 2.3 built graphs there too, which TensorFlow can now run only in a session.
        tf.compat.v1.disable_eager_execution()
        tf.compat.v1.disable_control_flow_v2()


def adapt(patches: Patches, keras: Any) -> None:
    patches.after_import("h5py", functools.partial(_read_as_h5py_2, patches))
    if keras.backend.backend() == "tensorflow":
        from ..tensorflow.keras_losses import find_logits

        find_logits()
        ordered = reading_first(keras.backend.function, _uncounted)
        for module in keras.backend, keras.backend.tensorflow_backend:
            patches.replace(module, "function", ordered)
            if private := getattr(keras.backend.tensorflow_backend, "tf_keras_backend", None):
                patches.replace(module, "get_value", private.get_value)  # 2.3's own is eager.


@contextlib.contextmanager
def _uncounted(graph: Any) -> Iterator[None]:
    from ..tensorflow.op_count import counted_as

    with graph.as_default(), counted_as(0):
        yield


def _read_as_h5py_2(patches: Patches, h5py: Any) -> None:
    """Text that was stored from bytes came back as bytes, which Keras then decodes."""
    import numpy as np

    read = h5py.AttributeManager.__getitem__

    def __getitem__(attributes: Any, name: str) -> Any:
        value = read(attributes, name)
        text = h5py.check_string_dtype(attributes.get_id(name).dtype)
        if not (text and text.length is None and text.encoding == "ascii"):
            return value
        if isinstance(value, str):
            return value.encode(errors="surrogateescape")
        return np.char.encode(value.astype(str), "utf-8", "surrogateescape")

    patches.replace(h5py.AttributeManager, "__getitem__", __getitem__)
    patches.replace(h5py.Dataset, "value", property(lambda dataset: dataset[()]))
