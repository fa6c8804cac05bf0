"""Serves the modules of Gymnasium 0.2x that the installed Gymnasium no longer has."""

import importlib
import sys
from functools import cache, partial, wraps
from pathlib import Path
from typing import Any

from ...gym.standin.stock import CLASS_HOMES
from ...hook.old_module import OldModule, lineage
from ...hook.patches import Patches
from ...hook.provider import Provider
from ...hook.reading.program import Program
from ...hook.real_modules import real_spec
from ...hook.stack import Stack
from .changes import CHANGES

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
    changes = CHANGES
    is_listed = False

    def serves(self, root: str) -> bool:
        return False

    def owns(self, name: str) -> bool:
        folders = getattr(sys.modules.get(name.rpartition(".")[0]), "__path__", None)
        return folders is not None and bool(self.file_of(name)) and not real_spec(name, folders)

    def extras_for(self, name: str, program: Program, old: Stack) -> set[str] | None:
        return set() if any(map(self._mirrors, lineage(name))) else None

    def _mirrors(self, name: str) -> bool:
        file = self.file_of(name)
        return file is not None and file.name != "__init__.py"

    def activate(self, patches: Patches) -> None:
        patches.after_import("gymnasium.wrappers", partial(self._add_wrappers, patches))
        for name, home in CLASS_HOMES.items():
            patches.after_import(
                f"gymnasium.envs.{home}", partial(_spare_the_window, patches, name)
            )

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


def _spare_the_window(patches: Patches, name: str, module: Any) -> None:
    """Without a screen, these envs would fail, or draw for nobody at the pace of a film."""
    from gymport.envs.window import can_open_windows

    draw, has_screen = getattr(module, name).render, cache(can_open_windows)

    @wraps(draw)
    def render(env: Any) -> Any:
        return draw(env) if env.render_mode != "human" or has_screen() else None

    patches.replace(getattr(module, name), "render", render)


def _forget_old_modules(package: Any) -> None:
    for name, value in list(vars(package).items()):
        if isinstance(value, OldModule):
            delattr(package, name)


PROVIDER = RemovedFromGymnasium()
