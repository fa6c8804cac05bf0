"""Serves the modules of Gymnasium 0.2x that the installed Gymnasium no longer has."""

import importlib
import sys
from functools import partial
from pathlib import Path
from typing import Any

from ...legacy.lookup import real_spec
from ...legacy.names import OldModule, lineage
from ...legacy.patches import Patches
from ...legacy.program import Program
from ...legacy.provider import Provider

_REMOVED_WRAPPERS = (
    "AutoResetWrapper",
    "EnvCompatibility",
    "FrameStack",
    "GrayScaleObservation",
    "LazyFrames",
    "PixelObservationWrapper",
    "StepAPICompatibility",
    "VectorListInfo",
    "capped_cubic_video_schedule",
)


class RemovedFromGymnasium(Provider):
    roots = ("gymnasium",)
    modules = Path(__file__).with_name("modules")
    is_listed = False

    def serves(self, root: str) -> bool:
        return False

    def owns(self, name: str) -> bool:
        folders = getattr(sys.modules.get(name.rpartition(".")[0]), "__path__", None)
        return folders is not None and bool(self.file_of(name)) and not real_spec(name, folders)

    def extras_for(self, name: str, program: Program) -> set[str] | None:
        return set() if any(map(self._mirrors, lineage(name))) else None

    def _mirrors(self, name: str) -> bool:
        file = self.file_of(name)
        return file is not None and file.name != "__init__.py"

    def activate(self, patches: Patches) -> None:
        patches.after_import("gymnasium.wrappers", partial(self._add_wrappers, patches))

    def _add_wrappers(self, patches: Patches, wrappers: Any) -> None:
        if "FrameStack" in vars(wrappers):
            return
        original = wrappers.__getattr__

        def look_up(name: str) -> Any:
            if name in _REMOVED_WRAPPERS:
                return getattr(importlib.import_module(f"{__package__}.wrappers"), name)
            if self.file_of(f"{wrappers.__name__}.{name}"):
                return importlib.import_module(f"{wrappers.__name__}.{name}")
            return original(name)

        patches.replace(wrappers, "__getattr__", look_up)
        patches.undo.callback(_forget_old_modules, wrappers)


def _forget_old_modules(package: Any) -> None:
    for name, value in list(vars(package).items()):
        if isinstance(value, OldModule):
            delattr(package, name)


PROVIDER = RemovedFromGymnasium()
