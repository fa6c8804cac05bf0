"""Puts an old behaviour in front of PyTorch's functions and methods."""

import functools
import sys
from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

from ...hook.patches import Patches

#: Gets today's function, and then the caller's arguments.
Old = Callable[..., Any]

# These are written for today's types and shapes. The rewriter calls on the project's behalf.
_TODAYS_CALLERS = ("torch.", f"{__package__}.", "gymport.agents.", "stable_baselines3.")


def intercept(
    patches: Patches,
    names: str,
    old: Old,
    owners: Iterable[Any] = (torch, Tensor),
    everywhere: bool = False,
) -> None:
    """Route the project's calls of these names through `old`, or all calls with `everywhere`."""
    for owner in owners:
        for name in names.split():
            if hasattr(owner, name):
                patches.replace(owner, name, _in_front(owner, name, old, everywhere))


def _in_front(owner: Any, name: str, old: Old, everywhere: bool) -> Callable[..., Any]:
    # One function stands in front of all the changes to a name, since it looks at its caller.
    present = getattr(owner, name)
    for_project, for_others, first = getattr(present, "_routes", (present, present, present))
    for_project = functools.partial(old, for_project)
    for_others = functools.partial(old, for_others) if everywhere else for_others

    @functools.wraps(first)
    def call(*args: Any, **kwargs: Any) -> Any:
        if sys._getframe(1).f_globals.get("__name__", "").startswith(_TODAYS_CALLERS):
            return for_others(*args, **kwargs)
        return for_project(*args, **kwargs)

    vars(call)["_routes"] = for_project, for_others, first
    if isinstance(owner, type):
        call.__module__, call.__qualname__ = owner.__module__, f"{owner.__name__}.{name}"
    else:
        call.__module__, call.__qualname__ = owner.__name__, name
        # TorchScript knows an operator by its function, and cannot compile this one.
        torch.jit._builtins._register_builtin(call, f"aten::{name}")
    return call


def is_integral(value: Any) -> bool:
    if isinstance(value, Tensor):
        return not (value.is_floating_point() or value.is_complex())
    return isinstance(value, int) or getattr(getattr(value, "dtype", None), "kind", "") in (
        "i",
        "u",
    )
