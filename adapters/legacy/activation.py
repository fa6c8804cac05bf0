"""Switches the old imports on and off, in this process and for those that it starts."""

import os
import sys
from pathlib import Path

from . import settings
from .finder import OldNameFinder
from .names import OldModule
from .patches import Patches
from .providers import all_providers
from .removed.names import restore_names
from .sources import rewrite_main_of_workers

_STARTUP_FOLDER = str(Path(__file__).with_name("startup"))

_patches = Patches()


def is_active() -> bool:
    return any(isinstance(finder, OldNameFinder) for finder in sys.meta_path)


def activate() -> None:
    """Install the hook, unless it is there, and pass the settings on."""
    if not is_active():
        finder = OldNameFinder(all_providers(), _patches)
        sys.meta_path.insert(0, finder)
        _patches.undo.callback(sys.meta_path.remove, finder)
        restore_names(_patches)
        rewrite_main_of_workers(_patches)
        for provider in all_providers():
            provider.activate(_patches)
        _add_startup_folder()
    for provider in all_providers():
        provider.follow_settings(_patches)
    settings.pass_on()


def inherit_imports() -> None:
    """In a new child process, take over the settings of the parent."""
    if settings.take_over():
        activate()


def restore_imports() -> None:
    """Undo `legacy_imports`. Objects that came from the old modules keep working."""
    if not is_active():
        return
    _patches.undo.close()
    _patches.waiting.clear()
    settings.reset()
    for name, module in list(sys.modules.items()):
        if isinstance(module, OldModule):
            del sys.modules[name]


def _add_startup_folder() -> None:
    earlier = os.environ.get("PYTHONPATH")
    if earlier is None:
        _patches.undo.callback(os.environ.pop, "PYTHONPATH", None)
    else:
        _patches.undo.callback(os.environ.update, PYTHONPATH=earlier)
    if _STARTUP_FOLDER not in (earlier or "").split(os.pathsep):
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [_STARTUP_FOLDER, earlier]))
