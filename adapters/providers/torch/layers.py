"""The layers, losses and distributions of earlier releases."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ...hook.patches import Patches
from .interception import Old, intercept


def _change(patches: Patches, names: str, old: Old) -> None:
    """The modules call these functions too."""
    intercept(patches, names, old, [functional], everywhere=True)


def _reduced(losses: Tensor, size_average: Any, reduce: Any, reduction: str) -> Tensor:
    if size_average is not None or reduce is not None:
        reduction = "none" if reduce is False else "sum" if size_average is False else "mean"
    return losses if reduction == "none" else losses.sum() if reduction == "sum" else losses.mean()


def random_scales(patches: Patches) -> None:
    def reset(today: Old, self: Any) -> None:
        today(self)
        if self.affine:
            nn.init.uniform_(self.weight)

    kinds = [getattr(nn, f"{kind}Norm{axes}d") for kind in ("Batch", "Instance") for axes in "123"]
    intercept(patches, "reset_parameters", reset, kinds, everywhere=True)


def aligned_corners(patches: Patches) -> None:
    def aligned(today: Old, *args: Any, align_corners: Any = None, **kwargs: Any) -> Tensor:
        return today(*args, align_corners=align_corners is not False, **kwargs)

    _change(patches, "grid_sample affine_grid", aligned)


def scale_from_the_sizes(patches: Patches) -> None:
    def interpolate(today: Old, input: Tensor, size: Any = None, *args: Any, **kwargs: Any) -> Any:
        if size is None and len(args) < 4:
            kwargs["recompute_scale_factor"] = True
        return today(input, size, *args, **kwargs)

    _change(patches, "interpolate", interpolate)


def cross_entropy_with_epsilon(patches: Patches) -> None:
    def loss(
        today: Old,
        input: Tensor,
        target: Tensor,
        weight: Any = None,
        size_average: Any = None,
        reduce: Any = None,
        reduction: str = "mean",
    ) -> Tensor:
        target = target.reshape(input.shape)
        losses = today(input, target, reduction="none")
        logs = target * torch.log(input + 1e-12) + (1 - target) * torch.log(1 - input + 1e-12)
        losses = losses - (losses + logs).detach() * ((input < 1e-6) | (input > 1 - 1e-6))
        losses = losses if weight is None else losses * weight
        return _reduced(losses, size_average, reduce, reduction)

    _change(patches, "binary_cross_entropy", loss)


def _in_the_inputs_shape(
    today: Old, input: Tensor, target: Tensor, *args: Any, **kwargs: Any
) -> Any:
    if target.numel() == input.numel():
        target = target.reshape(input.shape)
    return today(input, target, *args, **kwargs)


def cross_entropy_of_any_shape(patches: Patches) -> None:
    _change(patches, "binary_cross_entropy", _in_the_inputs_shape)


def losses_without_broadcasting(patches: Patches) -> None:
    _change(patches, "mse_loss l1_loss smooth_l1_loss", _in_the_inputs_shape)


def divergence_of_positive_targets(patches: Patches) -> None:
    def kl_div(today: Old, input: Tensor, target: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        is_log = kwargs.get("log_target")
        return today(input, target if is_log else target.clamp(min=0), *args, **kwargs)

    _change(patches, "kl_div", kl_div)


def similarity_with_one_epsilon(patches: Patches) -> None:
    def similarity(today: Old, x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
        squares = (x1 * x1).sum(dim) * (x2 * x2).sum(dim)
        return (x1 * x2).sum(dim) / squares.clamp_min(eps * eps).sqrt()

    intercept(patches, "cosine_similarity", similarity, [torch, functional], everywhere=True)
