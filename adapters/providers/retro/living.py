"""The stable-retro beneath the provider: what is added to it, and where it is kept."""

import functools
import importlib.util
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from gymport.common.notices import notice

from ...hook import settings
from ...hook.old_module import OldModule
from ...hook.patches import Patches
from ...hook.real_modules import is_installed, real_spec
from ...retro.ids import plain_id, spellings
from .changes import OLD_RULES

_SCENARIOS = Path(__file__).with_name("scenarios")


def both_ids(patches: Patches, data: ModuleType) -> None:
    """Let `retro.data` find a game's files with or without the `-v0`."""
    if not isinstance(data, OldModule):
        patches.replace(data, "get_file_path", _first_found(data.get_file_path))
        for name in "list_states", "list_scenarios":
            patches.replace(data, name, _all_found(getattr(data, name)))


def _first_found(find: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(find)
    def in_any_spelling(game: str, *args: Any, **kwargs: Any) -> Any:
        found = next(filter(None, (find(one, *args, **kwargs) for one in spellings(game))), None)
        if found and OLD_RULES.applies and Path(found).parts[-4:-2] == ("data", "stable"):
            old = _SCENARIOS / f"{plain_id(game)}.{Path(found).name}"
            return str(old) if old.is_file() else found
        return found

    return in_any_spelling


def _all_found(find: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(find)
    def in_every_spelling(game: str, *args: Any, **kwargs: Any) -> Any:
        return sorted({name for one in spellings(game) for name in find(one, *args, **kwargs)})

    return in_every_spelling


def make_any_env(patches: Patches, package: ModuleType) -> None:
    """Let stable-retro play other games and envs than the script names, and do without a screen."""
    if isinstance(package, OldModule) or not hasattr(package, "RetroEmulator"):
        return
    kind, default = package.RetroEnv, package.State.DEFAULT
    make_game, begin, render = package.make, kind.__init__, kind.render

    @functools.wraps(make_game)
    def make(game: str, state: Any = default, *args: Any, **kwargs: Any) -> Any:
        from . import swap

        kwargs |= {"inttype": args[0]} if args else {}
        if swap.is_other_env(swap.chosen_game(game)):
            return swap.open_other_env(game, state, **{"render_mode": "human", **kwargs})
        game, state, kwargs = swap.emulator_arguments(game, state, (), kwargs)
        return make_game(game, state, **kwargs)

    def create(called: Any, *args: Any, **kwargs: Any) -> Any:
        from . import swap

        game = args[0] if args else kwargs.get("game")
        if called is kind and swap.is_other_env(swap.chosen_game(game)):
            kwargs = {"render_mode": "human", **kwargs}
            kwargs.pop("game", None)
            return swap.open_other_env(game, *args[1:], **kwargs)
        return object.__new__(called)

    @functools.wraps(begin)
    def begin_chosen(self: Any, game: str, state: Any = default, *args: Any, **kwargs: Any) -> None:
        from . import swap

        game, state, kwargs = swap.emulator_arguments(game, state, args, kwargs)
        begin(self, game, state, **kwargs)
        swap.add_info(self)

    @functools.wraps(render)
    def render_if_possible(self: Any, *args: Any, **kwargs: Any) -> Any:
        # Its window is pyglet's, which needs X11.
        if (
            self.render_mode == "human"
            and sys.platform == "linux"
            and not os.environ.get("DISPLAY")
        ):
            notice("render() goes on without a window. There is no screen.")
            return True
        return render(self, *args, **kwargs)

    patches.replace(package, "make", make)
    patches.replace(kind, "render", render_if_possible)
    if settings.current.retro_swap:
        patches.replace(kind, "__new__", staticmethod(create))
        patches.replace(kind, "__init__", begin_chosen)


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
