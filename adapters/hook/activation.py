"""Switches the old imports on and off, in this process and for those that it starts."""

import os
import sys
from pathlib import Path

from . import first_update, settings
from .changes import Change
from .entrances import reach_every_file, reach_script_of_child
from .finder import OldNameFinder
from .old_module import OldModule
from .patches import Patches
from .registry import all_changes, all_providers
from .stack import Part, Stack
from .unused_imports import UnusedImportFinder

_STARTUP_FOLDER = str(Path(__file__).with_name("startup"))

_patches = Patches()
# What depends on the stack is kept apart, so that another stack can take its place.
_stack_patches = Patches(beside=_patches)
_undone: set[Change] = set()


def is_active() -> bool:
    return any(isinstance(finder, OldNameFinder) for finder in sys.meta_path)


def patches() -> Patches:
    """Where to note a change that `restore_imports` has to undo."""
    return _patches


def activate() -> None:
    """Install the hook, unless it is there, and pass the settings on."""
    if not is_active():
        finder = OldNameFinder(all_providers(), _patches)
        sys.meta_path.insert(0, finder)
        _patches.undo.callback(sys.meta_path.remove, finder)
        last = UnusedImportFinder()
        sys.meta_path.append(last)
        _patches.undo.callback(sys.meta_path.remove, last)
        reach_every_file(_patches)
        for provider in all_providers():
            provider.activate(_patches)
        first_update.watch(_patches)
        _add_startup_folder()
    settings.pass_on()
    _follow_stack()


def use_stack(stack: Stack) -> None:
    """Behave as these releases did from now on, here and in child processes."""
    earlier = settings.current.stack
    if any(stack.release(name) != earlier.release(name) for name in earlier.parts):
        _stack_patches.undo.close()
    settings.decide(stack=stack)
    activate()


def assume(library: str, release: str, evidence: str) -> None:
    """Add what only the running program has shown to its stack."""
    use_stack(settings.current.stack.with_part(library, Part(release, evidence, is_pinned=False)))


def _follow_stack() -> None:
    for provider in all_providers():
        provider.follow_settings(_stack_patches)
    for change in all_changes():
        if change.undo and change not in _undone and change.applies:
            _undone.add(change)
            _stack_patches.undo.callback(_undone.remove, change)
            change.undo(_stack_patches)


def inherit_imports() -> None:
    """In a new child process, take over the settings of the parent."""
    if settings.take_over():
        activate()
        reach_script_of_child()


def restore_imports() -> None:
    """Undo `legacy_imports`. Objects that came from the old modules keep working."""
    was_active = is_active()
    _stack_patches.undo.close()
    _patches.undo.close()
    _patches.waiting.clear()
    settings.reset()
    if not was_active:
        return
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
