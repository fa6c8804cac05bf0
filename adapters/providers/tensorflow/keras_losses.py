"""The losses of TensorFlow's private Keras, as they were in 1.15."""

import functools
from typing import Any

from tensorflow.python.keras import backend


@functools.cache
def find_logits() -> None:
    """A cross-entropy went back to the logits behind any softmax or sigmoid.

    For targets that do not sum to 1, as in a policy gradient, that gives another gradient.
    """
    for kind in "categorical", "sparse_categorical", "binary":
        name, activation = f"{kind}_crossentropy", "Sigmoid" if kind == "binary" else "Softmax"
        setattr(backend, name, _from_logits(getattr(backend, name), activation))


def _from_logits(loss: Any, activation: str) -> Any:
    @functools.wraps(loss)
    def crossentropy(target: Any, output: Any, from_logits: bool = False, **named: Any) -> Any:
        op = getattr(output, "op", None)
        while op is not None and op.type == "Identity":
            op = op.inputs[0].op
        if not from_logits and op is not None and op.type == activation:
            output, from_logits = op.inputs[0], True
        return loss(target, output, from_logits, **named)

    return crossentropy
