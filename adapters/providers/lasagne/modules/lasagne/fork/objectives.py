from typing import Any

from theano import tensor

__all__ = ["binary_accuracy", "binary_hinge_loss", "categorical_accuracy", "multiclass_hinge_loss"]


def _classes(predictions: Any, targets: Any) -> Any:
    """The index of each true class, from indices or from one-hot rows."""
    if predictions.ndim - targets.ndim not in (0, 1):
        raise TypeError("The targets need the axes of the predictions, or one index for each row.")
    return targets.argmax(-1) if targets.ndim == predictions.ndim else targets


def binary_hinge_loss(predictions: Any, targets: Any, binary: bool = True, delta: Any = 1) -> Any:
    signs = 2 * targets - 1 if binary else targets
    return tensor.nnet.relu(delta - signs * predictions)


def multiclass_hinge_loss(predictions: Any, targets: Any, delta: Any = 1) -> Any:
    right = predictions[tensor.arange(predictions.shape[0]), _classes(predictions, targets)]
    best_wrong = tensor.set_subtensor(right, -float("inf")).max(1)
    return tensor.nnet.relu(delta + best_wrong - right)


def binary_accuracy(predictions: Any, targets: Any, threshold: float = 0.5) -> Any:
    return tensor.eq(predictions >= threshold, targets)


def categorical_accuracy(predictions: Any, targets: Any, top_k: int = 1) -> Any:
    classes = _classes(predictions, targets)
    if top_k == 1:
        return tensor.eq(predictions.argmax(-1), classes)
    return tensor.eq(predictions.argsort(-1)[..., -top_k:], classes[..., None]).any(-1)
