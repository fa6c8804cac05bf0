"""`legacy_imports()`: makes the module names of old libraries importable.

It loads neither NumPy nor Gymnasium.
"""

import os
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path

from gymport.common.errors import UsageError

from .hook import activation, rllab_choice, settings
from .hook.activation import restore_imports
from .hook.entrances import rewrite_caller
from .hook.name_table import name_table
from .hook.notebooks.live import follow_shell, running_notebook
from .hook.old_module import OldModule
from .hook.reading.program import Program
from .hook.real_modules import is_installed, owner_of
from .hook.settings import gym_api

__all__ = ["gym_api", "legacy_imports", "name_table", "restore_imports", "serves_gym"]


def legacy_imports(
    stand_in_gym: bool | None = None,
    gym_api: str | None = None,
    *,
    pins: Mapping[str, str] | None = None,
    rllab: str | os.PathLike[str] | None = None,
    tf1: bool | None = None,
    torch1: bool | None = None,
    local: bool | None = None,
    python2: bool | None = None,
) -> None:
    """Make `import rllab` and `import gym` work, here and in child processes.

    It reads the running script and its project as `gymport run` does, and gives the libraries, and
    the rest of the script and the modules that are imported from now on, the behaviour of the
    releases that it finds. `pins`, such as {"torch": "1.0.1"}, overrule that.

    The stand-in gym serves where no gym is installed, or always with `stand_in_gym`. `rllab` is
    "auto" (the default), "builtin", or the folder of a copy to host. The other arguments are the
    flags of `gymport run`. What a later call leaves out stays as it is.
    """
    from .hook.reading.pins import checked_pins, pins_of_flags

    chosen = settings.current
    given = checked_pins(pins_of_flags(gym_api, tf1, torch1, python2)) | checked_pins(pins or {})
    forced = chosen.stand_in_gym if stand_in_gym is None else stand_in_gym
    if problem := _problem_with(forced, "gym" in given):
        raise UsageError(problem)
    if rllab is not None:
        choose_rllab(rllab)
    is_local = chosen.local if local is None else local
    all_pins = {**chosen.pins, **given}
    settings.decide(stand_in_gym=forced, local=is_local, pins=all_pins, is_lent=False)
    activation.activate()
    follow_shell(activation.patches())
    if not chosen.is_read or settings.current.pins != chosen.pins:
        choose_stack(sys._getframe(1).f_globals.get("__file__"))
    rewrite_caller(sys._getframe(1))


def choose_stack(caller: str | None) -> None:
    """For the running script or notebook, or else for the file that calls."""
    from .hook import preparation
    from .hook.reading.deciding import stack_of_pins

    script = getattr(sys.modules.get("__main__"), "__file__", None)
    script = script or (running_notebook() if is_installed("nbformat") else None)
    if caller is not None and owner_of(caller) == "gymport":
        # One of our commands, which reads the program or the file once it knows that.
        if not settings.current.is_read:
            activation.use_stack(stack_of_pins(settings.current.pins))
    elif script and owner_of(script) == "user" and not _is_tool(Path(script)):
        preparation.prepare(Program(str(script), sys.path))
    else:  # As under pytest, or at a prompt, where only the folder's pins are there to read.
        preparation.prepare_for_file(Path(caller or "<input>"), only_used=bool(caller))


def _is_tool(script: Path) -> bool:
    return script.parent == Path(sysconfig.get_path("scripts")) or not script.is_file()


def serves_gym() -> bool:
    """Whether `import gym` gives the stand-in."""
    if not activation.is_active():
        return False
    if "gym" in sys.modules:
        return isinstance(sys.modules["gym"], OldModule)
    return settings.current.stand_in_gym or not is_installed("gym")


def choose_rllab(given: str | os.PathLike[str]) -> None:
    choice, chosen = rllab_choice.checked_choice(given), settings.current
    if not (activation.is_active() and "rllab" in sys.modules):
        settings.decide(rllab=choice, rllab_was_auto=False)
    elif choice not in (rllab_choice.AUTO, chosen.rllab):
        in_use = rllab_choice.hosted_rllab() or "gymport"
        raise UsageError(
            f"This process already uses the rllab of {in_use}, and two cannot mix. "
            "Choose the rllab before anything imports it."
        )


def _is_real(name: str) -> bool:
    return sys.modules.get(name) is not None and not isinstance(sys.modules[name], OldModule)


def _problem_with(stand_in_gym: bool, pins_gym: bool) -> str | None:
    if pins_gym and not stand_in_gym and is_installed("gym"):
        return (
            "The installed gym has its own API. To choose one, ask for the stand-in as well: "
            "--stand-in-gym, or stand_in_gym=True."
        )
    too_early = ["gym"] if stand_in_gym and _is_real("gym") else []
    if _is_real("rllab") and not activation.is_active():
        too_early += filter(_is_real, name_table("rllab"))
    if too_early:
        return f"{too_early[0]} has been imported already. Call legacy_imports() before that."
    return None
