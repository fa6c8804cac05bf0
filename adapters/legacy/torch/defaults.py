"""The old defaults and spellings that `--torch1` brings back."""

import functools
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import torch
from torch import Tensor
from torch.optim.optimizer import (
    register_optimizer_step_post_hook,
    register_optimizer_step_pre_hook,
)

from ..patches import Patches


def restore_defaults(patches: Patches) -> None:
    for owner in torch.optim.Optimizer, torch.nn.Module:
        patches.replace(owner, "zero_grad", _keeping_tensors(owner.zero_grad))
    patches.replace(torch.distributions.Distribution, "_validate_args", False)
    _hide_steps_from_autograd(patches)

    patches.replace(Tensor, "__rsub__", _subtracting_masks(Tensor.__rsub__))
    patches.replace(Tensor, "multinomial", _drawing_one(Tensor.multinomial))
    for name in "masked_fill", "masked_fill_", "masked_select", "masked_scatter", "masked_scatter_":
        patches.replace(Tensor, name, _taking_bytes(getattr(Tensor, name)))
    patches.replace(torch, "masked_select", _taking_bytes(torch.masked_select))


def _keeping_tensors(zero_grad: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(zero_grad)
    def zero(self: Any, set_to_none: bool = False) -> None:
        zero_grad(self, set_to_none)

    return zero


def _hide_steps_from_autograd(patches: Patches) -> None:
    """Up to 1.4, a loss could be backpropagated after a step had changed its weights."""
    steps: dict[int, ExitStack] = {}

    def before(optimizer: Any, *arguments: Any) -> None:
        steps[id(optimizer)] = stack = ExitStack()
        for group in optimizer.param_groups:
            for weights in group["params"]:
                stack.enter_context(torch.autograd._unsafe_preserve_version_counter(weights))

    def after(optimizer: Any, *arguments: Any) -> None:
        steps.pop(id(optimizer), ExitStack()).close()

    patches.undo.callback(register_optimizer_step_pre_hook(before).remove)
    patches.undo.callback(register_optimizer_step_post_hook(after).remove)


def _subtracting_masks(rsub: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """Up to 1.1, a comparison gave bytes, and `1 - mask` was the opposite mask."""

    def subtract(self: Tensor, other: Any) -> Tensor:
        if self.dtype != torch.bool:
            return rsub(self, other)
        return ~self if isinstance(other, int) and other == 1 else rsub(self.byte(), other)

    return subtract


def _drawing_one(multinomial: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def draw(self: Tensor, num_samples: int = 1, *args: Any, **kwargs: Any) -> Tensor:
        return multinomial(self, num_samples, *args, **kwargs)

    return draw


def _taking_bytes(masked: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def apply(input: Tensor, mask: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return masked(input, mask.bool() if mask.dtype == torch.uint8 else mask, *args, **kwargs)

    return apply
