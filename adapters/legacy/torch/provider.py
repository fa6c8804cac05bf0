"""Gives the installed PyTorch the functions that it has lost, and on request its old defaults."""

import functools
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import settings
from ..patches import Patches
from ..program import Program
from ..provider import Provider
from .age import sign_of_age


class OldPyTorch(Provider):
    roots = ("torch",)
    modules = Path(__file__).with_name("modules")
    extra = "torch"
    _has_old_defaults = False

    def activate(self, patches: Patches) -> None:
        patches.after_import("torch", functools.partial(_restore_functions, patches))

    def follow_settings(self, patches: Patches) -> None:
        if settings.current.torch1 and not self._has_old_defaults:
            patches.replace(self, "_has_old_defaults", True)
            patches.after_import("torch", functools.partial(_restore_defaults, patches))

    def prepare(self, program: Program) -> None:
        if not settings.current.torch1 and (sign := sign_of_age(program)):
            _suggest_flag(sign)

    def extras_for(self, name: str, program: Program) -> None:
        return None  # Any installed PyTorch will do.

    def flags_for(self, program: Program) -> dict[str, str]:
        sign = sign_of_age(program)
        return {"--torch1": f"since it dates from PyTorch 1 or earlier: {sign}"} if sign else {}

    def serves(self, root: str) -> bool:
        return False  # PyTorch itself is the installed one.

    def owns(self, name: str) -> bool:
        return name == "torch._six"


PROVIDER = OldPyTorch()


def _suggest_flag(sign: str) -> None:
    settings.announce(
        "torch1",
        f"this program dates from PyTorch 1 or earlier ({sign}). Some defaults have changed since, "
        "and they can change its numbers. --torch1 or legacy_imports(torch1=True) restores them.",
    )


def _restore_functions(patches: Patches, torch: ModuleType) -> None:
    from .linear_algebra import FUNCTIONS

    for name, function in FUNCTIONS.items():
        for owner in torch, torch.Tensor:
            patches.replace(owner, name, _as_it_was(name, function))


def _restore_defaults(patches: Patches, torch: ModuleType) -> None:
    from .defaults import restore_defaults

    restore_defaults(patches)


def _as_it_was(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*args: Any, out: Any = None, **kwargs: Any) -> Any:
        if not settings.current.torch1:
            _suggest_flag(f"it calls torch.{name}")
        result = function(*args, **kwargs)
        if out is None:
            return result
        pairs = zip(out, result, strict=True) if isinstance(result, tuple) else [(out, result)]
        for target, value in pairs:
            target.resize_as_(value).copy_(value)
        return out

    return call
