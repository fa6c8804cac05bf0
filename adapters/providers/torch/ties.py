"""Which of several equal values earlier releases picked, and which got the gradient."""

from typing import Any

import torch
from torch import Tensor

from ...hook import stack
from ...hook.patches import Patches
from .interception import Old, intercept


def _axis(args: tuple[Any, ...], kwargs: dict[str, Any]) -> int | None:
    axis = args[0] if args else kwargs.get("dim", kwargs.get("axis"))
    return None if axis is None or isinstance(axis, Tensor) else axis


def _is_reduction(input: Any, kwargs: dict[str, Any]) -> bool:
    return isinstance(input, Tensor) and input.is_cpu and input.ndim > 0 and "out" not in kwargs


def last_of_equals(patches: Patches) -> None:
    def extreme(today: Old, input: Any, *args: Any, **kwargs: Any) -> Any:
        axis = _axis(args, kwargs)
        if axis is None or not (_is_reduction(input, kwargs) and input.is_contiguous()):
            return today(input, *args, **kwargs)
        found = today(input.flip(axis), *args, **kwargs)
        return type(found)((found[0], input.shape[axis] - 1 - found[1]))

    intercept(patches, "max min", extreme)


def last_index_of_equals(patches: Patches) -> None:
    was_max = stack.current().before("torch", "1.3")  # Which differed for a transposed tensor.

    def index(today: Old, input: Any, *args: Any, **kwargs: Any) -> Any:
        if not _is_reduction(input, kwargs):
            return today(input, *args, **kwargs)
        axis = _axis(args, kwargs)
        if axis is None:
            input, axis = input.reshape(-1), 0
        if was_max and not input.is_contiguous():
            return today(input, *args, **kwargs)
        return input.shape[axis] - 1 - today(input.detach().flip(axis), *args, **kwargs)

    intercept(patches, "argmax argmin", index)


def whole_gradient_for_each(patches: Patches) -> None:
    def extreme(today: Old, input: Any, *args: Any, **kwargs: Any) -> Any:
        result = today(input, *args, **kwargs)
        if not (args or kwargs) and result.requires_grad:
            count = (input == result).sum()
            result.register_hook(lambda gradient: gradient * count)
            return result.clone()  # So that the hook comes after any of the program's own.
        return result

    intercept(patches, "max min", extreme)


def gradient_for_the_first(patches: Patches) -> None:
    def extreme(today: Old, input: Any, *args: Any, **kwargs: Any) -> Any:
        if args or kwargs or not input.requires_grad:
            return today(input, *args, **kwargs)
        return today(input.reshape(-1), 0)[0]

    intercept(patches, "max min", extreme)


def gradient_for_the_second(patches: Patches) -> None:
    def choosing(wins: Old) -> Old:
        def extreme(today: Old, input: Any, *args: Any, **kwargs: Any) -> Any:
            other = args[0] if len(args) == 1 and not kwargs else None
            if isinstance(other, Tensor) and (input.requires_grad or other.requires_grad):
                return torch.where(wins(input, other) | input.isnan(), input, other)
            return today(input, *args, **kwargs)

        return extreme

    intercept(patches, "max maximum", choosing(torch.gt))
    intercept(patches, "min minimum", choosing(torch.lt))
