"""The import hook. It hands each old name to its provider, and adapts modules as they load."""

from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from .lookup import Hook, is_library, real_spec
from .patches import Patch, Patches
from .provider import Provider
from .sources import OLD_LIBRARIES, rewritten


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
        elif waiting or _may_be_old_code(root, path):
            spec = real_spec(name, path)
        else:
            return None
        rewritten(spec)
        if waiting and spec is not None and spec.loader is not None:
            patch_once_run(spec, waiting)
        return spec


def _may_be_old_code(root: str, path: Sequence[str] | None) -> bool:
    """A quick test, which leaves the many modules inside today's libraries to Python."""
    return path is None or root in OLD_LIBRARIES or not all(map(is_library, path))


def patch_once_run(spec: Any, patches: list[Patch]) -> None:
    """Call each patch with the module of this spec, once that has run."""
    execute = spec.loader.exec_module

    def execute_and_patch(module: ModuleType) -> None:
        execute(module)
        if module.__name__ == spec.name:  # One loader may serve many modules.
            for patch in patches:
                patch(module)

    spec.loader.exec_module = execute_and_patch
