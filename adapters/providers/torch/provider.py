"""Gives the installed PyTorch the functions that it has lost, and its old defaults."""

import functools
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from ...hook.patches import Patches
from ...hook.provider import Provider
from ...hook.reading.program import Program
from ...hook.stack import Stack
from .changes import CHANGES


class OldPyTorch(Provider):
    roots = ("torch",)
    changes = CHANGES
    modules = Path(__file__).with_name("modules")
    extra = "torch"

    def activate(self, patches: Patches) -> None:
        patches.after_import("torch", functools.partial(_restore_functions, patches))

    def extras_for(self, name: str, program: Program, old: Stack) -> None:
        return None  # Any installed PyTorch will do.

    def serves(self, root: str) -> bool:
        return False  # PyTorch itself is the installed one.

    def owns(self, name: str) -> bool:
        return name == "torch._six"


PROVIDER = OldPyTorch()


def _restore_functions(patches: Patches, torch: ModuleType) -> None:
    from .linear_algebra import FUNCTIONS

    for name, function in FUNCTIONS.items():
        for owner in torch, torch.Tensor:
            patches.replace(owner, name, _as_it_was(name, function))


def _as_it_was(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, out: Any = None, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        if out is None:
            return result
        pairs = zip(out, result, strict=True) if isinstance(result, tuple) else [(out, result)]
        for target, value in pairs:
            target.resize_as_(value).copy_(value)
        return out

    return call
