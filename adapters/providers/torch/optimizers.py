"""The optimizers and schedulers of earlier releases."""

import functools
import math
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import torch
from torch import Tensor, optim
from torch.optim import lr_scheduler
from torch.optim.optimizer import (
    register_optimizer_step_post_hook,
    register_optimizer_step_pre_hook,
)

from ...hook import stack
from ...hook.patches import Patches
from .interception import Old, intercept

_CLOSED_FORMS = "StepLR", "MultiStepLR", "ExponentialLR", "CosineAnnealingLR"


def habits_of_version_1(patches: Patches) -> None:
    def zero_grad(today: Old, self: Any, set_to_none: bool = False) -> None:
        today(self, set_to_none)

    intercept(patches, "zero_grad", zero_grad, [optim.Optimizer, torch.nn.Module], everywhere=True)
    # A release is often only inferred. A program that needs these comes from one that had them.
    patches.replace(torch.distributions.Distribution, "_validate_args", False)
    _hide_steps_from_autograd(patches)


def _hide_steps_from_autograd(patches: Patches) -> None:
    steps: dict[int, ExitStack] = {}

    def before(optimizer: Any, *arguments: Any) -> None:
        weights = tuple(x for group in optimizer.param_groups for x in group["params"])
        steps[id(optimizer)] = hidden = ExitStack()
        hidden.enter_context(torch.autograd._unsafe_preserve_version_counter(weights))

    def after(optimizer: Any, *arguments: Any) -> None:
        steps.pop(id(optimizer), ExitStack()).close()

    patches.undo.callback(register_optimizer_step_pre_hook(before).remove)
    patches.undo.callback(register_optimizer_step_post_hook(after).remove)


def adam_with_old_rounding(patches: Patches) -> None:
    """Today's takes the same mean in another order, and the last bits flip an action in time."""
    epsilon_first = stack.current().before("torch", "1.3")

    def step(self: Any, closure: Callable[[], Any] | None = None) -> Any:
        loss = None if closure is None else closure()
        with torch.no_grad():
            for group in self.param_groups:
                for weights in group["params"]:
                    if weights.grad is not None:
                        _adam_step(weights, self.state[weights], group, epsilon_first)
        return loss

    patches.replace(optim.Adam, "step", step)


def _adam_step(weights: Tensor, state: Any, group: Any, epsilon_first: bool) -> None:
    gradient: Any = -weights.grad if group.get("maximize") else weights.grad  # type: ignore[operator]
    (first_decay, second_decay), rate = group["betas"], group["lr"]
    if not state:
        names = ["exp_avg", "exp_avg_sq", *["max_exp_avg_sq"] * group["amsgrad"]]
        state.update({name: torch.zeros_like(weights) for name in names}, step=0)
    state["step"] += 1
    if group.get("decoupled_weight_decay"):
        weights.mul_(1 - rate * group["weight_decay"])
    elif group["weight_decay"]:
        gradient = gradient.add(weights, alpha=group["weight_decay"])
    mean = state["exp_avg"].mul_(first_decay).add_(gradient, alpha=1 - first_decay)
    square = state["exp_avg_sq"].mul_(second_decay)
    square.addcmul_(gradient, gradient, value=1 - second_decay)
    if group["amsgrad"]:
        square = torch.maximum(state["max_exp_avg_sq"], square, out=state["max_exp_avg_sq"])
    count = int(state["step"])
    scale, bias = math.sqrt(1 - second_decay**count), 1 - first_decay**count
    if epsilon_first:
        weights.addcdiv_(mean, square.sqrt().add_(group["eps"]), value=-(rate * scale / bias))
    else:
        weights.addcdiv_(mean, square.sqrt().div_(scale).add_(group["eps"]), value=-rate / bias)


def counts_as_integers(patches: Patches) -> None:
    """A3C's shared optimizers fill in the state themselves."""

    def step(today: Old, self: Any, *args: Any, **kwargs: Any) -> Any:
        for state in self.state.values():
            if isinstance(state.get("step"), int):
                state["step"] = torch.tensor(float(state["step"]))
        return today(self, *args, **kwargs)

    kinds = optim.RMSprop, optim.Adagrad, optim.Adadelta, optim.Adamax
    intercept(patches, "step", step, kinds, everywhere=True)


def lenient_arguments(patches: Patches) -> None:
    def adam(today: Old, self: Any, params: Any, *args: Any, **kwargs: Any) -> None:
        if "betas" in kwargs:
            kwargs["betas"] = tuple(map(float, kwargs["betas"]))
        elif args[1:]:
            args = args[0], tuple(map(float, args[1])), *args[2:]
        today(self, params, *args, **kwargs)

    def scheduler(today: Old, *args: Any, verbose: Any = None, **kwargs: Any) -> None:
        today(*args, **kwargs)

    schedulers = [getattr(lr_scheduler, name) for name in lr_scheduler.__all__]
    intercept(patches, "__init__", adam, [optim.Adam], everywhere=True)
    intercept(patches, "__init__", scheduler, schedulers)


def norm_as_number(patches: Patches) -> None:
    def clip_grad_norm_(parameters: Any, max_norm: float, norm_type: float = 2) -> float:
        weights = [parameters] if isinstance(parameters, Tensor) else parameters
        gradients, power = [x.grad.data for x in weights if x.grad is not None], float(norm_type)
        norms = [gradient.norm(power).item() for gradient in gradients]
        total = max(norms) if power == math.inf else sum(x**power for x in norms) ** (1 / power)
        if (factor := float(max_norm) / (total + 1e-6)) < 1:
            for gradient in gradients:
                gradient.mul_(factor)
        return total

    for owner in torch.nn.utils, torch.nn.utils.clip_grad:
        for name in "clip_grad_norm_", "clip_grad_norm":
            patches.replace(owner, name, clip_grad_norm_)


def rates_from_the_epoch(patches: Patches) -> None:
    for name in _CLOSED_FORMS:
        kind = getattr(lr_scheduler, name)
        patches.replace(kind, "get_lr", kind._get_closed_form_lr)


def first_step_is_epoch_zero(patches: Patches) -> None:
    def begin(today: Old, self: Any, *args: Any, **kwargs: Any) -> None:
        today(self, *args, **kwargs)
        self.last_epoch -= 1

    rates_from_the_epoch(patches)
    intercept(patches, "__init__", begin, [lr_scheduler.LRScheduler], everywhere=True)


def rates_from_the_last_rate(patches: Patches) -> None:
    today = lr_scheduler.LRScheduler.step

    @functools.wraps(today)
    def step(self: Any, epoch: int | None = None) -> None:
        self.last_epoch = self.last_epoch if epoch is None else epoch - 1
        today(self)

    patches.replace(lr_scheduler.LRScheduler, "step", step)
