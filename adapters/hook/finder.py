"""The import hook. It hands each old name to its provider, and adapts modules as they load."""

from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from .patches import Patch, Patches
from .provider import Provider
from .real_modules import Hook, real_spec


class OldNameFinder(Hook):
    def __init__(self, providers: Sequence[Provider], patches: Patches) -> None:
        self._providers = providers
        self._patches = patches

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: Any = None
    ) -> ModuleSpec | None:
        root = name.partition(".")[0]
        owner = next((one for one in self._providers if root in one.roots and one.owns(name)), None)
        waiting = self._patches.waiting.get(name)
        if owner is not None:
            spec = owner.find_spec(name, path)
        elif waiting:
            spec = real_spec(name, path)
        else:
            return None
        if waiting and spec is not None and spec.loader is not None:
            patch_once_run(spec, waiting)
        return spec


def patch_once_run(spec: Any, patches: list[Patch]) -> None:
    """Call each patch with the module of this spec, once that has run."""
    execute = spec.loader.exec_module

    def execute_and_patch(module: ModuleType) -> None:
        execute(module)
        if module.__name__ == spec.name:  # One loader may serve many modules.
            for patch in patches:
                patch(module)

    spec.loader.exec_module = execute_and_patch
