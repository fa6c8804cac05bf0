"""The stable-retro beneath the provider: what is added to it, and where it is kept."""

import functools
import importlib.util
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from ...legacy.lookup import is_installed, real_spec
from ...legacy.names import OldModule
from ...legacy.patches import Patches
from ..ids import spellings


def both_ids(patches: Patches, data: ModuleType) -> None:
    """Let `retro.data` find a game's files with or without the `-v0`."""
    if not isinstance(data, OldModule):
        patches.replace(data, "get_file_path", _first_found(data.get_file_path))
        for name in "list_states", "list_scenarios":
            patches.replace(data, name, _all_found(getattr(data, name)))


def _first_found(find: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(find)
    def in_any_spelling(game: str, *args: Any, **kwargs: Any) -> Any:
        return next(filter(None, (find(one, *args, **kwargs) for one in spellings(game))), None)

    return in_any_spelling


def _all_found(find: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(find)
    def in_every_spelling(game: str, *args: Any, **kwargs: Any) -> Any:
        return sorted({name for one in spellings(game) for name in find(one, *args, **kwargs)})

    return in_every_spelling


def make_any_env(patches: Patches, package: ModuleType) -> None:
    """Let stable-retro's `make` put an env that is no emulated game on a gamepad."""
    if isinstance(package, OldModule) or not hasattr(package, "RetroEmulator"):
        return
    make_game = package.make

    @functools.wraps(make_game)
    def make(game: str, *args: Any, **kwargs: Any) -> Any:
        from .other_envs import is_other_env, open_other_env

        if not is_other_env(game):
            return make_game(game, *args, **kwargs)
        return open_other_env(game, *args, **{"render_mode": "human", **kwargs})

    patches.replace(package, "make", make)


def stable_retro() -> Any:
    """Import it for the stand-in. Release 0.9.5 is itself called `retro`, and is moved aside."""
    if "stable_retro" not in sys.modules and not is_installed("stable_retro"):
        stand_ins = _take("retro")
        try:
            spec: Any = real_spec("retro")
            sys.modules["retro"] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(sys.modules["retro"])
            sys.modules.update({f"stable_{name}": one for name, one in _take("retro").items()})
        finally:
            _take("retro")
            sys.modules.update(stand_ins)
    return importlib.import_module("stable_retro")


def give_name_back() -> None:
    """Undo that move, since its extension module cannot be loaded a second time."""
    if getattr(sys.modules.get("stable_retro"), "__name__", None) == "retro":
        sys.modules.update({one.__name__: one for one in _take("stable_retro").values()})


def _take(package: str) -> dict[str, ModuleType]:
    names = [name for name in sys.modules if name.partition(".")[0] == package]
    return {name: sys.modules.pop(name) for name in names}
