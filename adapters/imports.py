"""`legacy_imports()`: makes the module names of old libraries importable.

It loads neither NumPy nor Gymnasium.
"""

import os
import sys

from .legacy import activation, rllab_choice, settings
from .legacy.activation import restore_imports
from .legacy.errors import usage_error
from .legacy.listing import name_table
from .legacy.lookup import is_installed
from .legacy.names import OldModule
from .legacy.settings import GYM_APIS, gym_api
from .moved import moved_names

__all__ = ["gym_api", "legacy_imports", "name_table", "restore_imports", "serves_gym"]

__getattr__ = moved_names(__name__)


def legacy_imports(
    stand_in_gym: bool | None = None,
    gym_api: str | None = None,
    *,
    rllab: str | os.PathLike[str] | None = None,
    tf1: bool | None = None,
    torch1: bool | None = None,
    local: bool | None = None,
    python2: bool | None = None,
) -> None:
    """Make `import rllab` and `import gym` work, here and in child processes.

    It also restores removed names such as `np.float`, gives the project's modules that are
    imported from now on the behaviour of old NumPy, and lets `joblib.load` read rllab's snapshots.

    The stand-in gym serves where no gym is installed, or always with `stand_in_gym`. It speaks
    `gym_api`, from "0.21" (the default) to "0.26". `rllab` is "auto" (the default), "builtin", or
    the folder of a copy to host. The other arguments are the flags of `gymport run`. What a later
    call leaves out stays as it is.
    """
    chosen = settings.current
    forced = chosen.stand_in_gym if stand_in_gym is None else stand_in_gym
    problem = _problem_with(forced, gym_api)
    if problem:
        raise usage_error(problem)
    if rllab is not None:
        _choose_rllab(rllab_choice.checked_choice(rllab))
    caller = sys._getframe(1).f_globals
    if caller.get("__name__") == "__main__" and "__file__" in caller:
        rllab_choice.look_near(caller["__file__"])
    chosen.stand_in_gym = forced
    chosen.gym_api = gym_api or chosen.gym_api
    chosen.gym_api_given |= gym_api is not None
    switches = {"tf1": tf1, "torch1": torch1, "local": local, "python2": python2}
    vars(chosen).update({name: on for name, on in switches.items() if on is not None})
    activation.activate()


def serves_gym() -> bool:
    """Whether `import gym` gives the stand-in."""
    if not activation.is_active():
        return False
    if "gym" in sys.modules:
        return isinstance(sys.modules["gym"], OldModule)
    return settings.current.stand_in_gym or not is_installed("gym")


def _choose_rllab(choice: str) -> None:
    chosen = settings.current
    if not (activation.is_active() and "rllab" in sys.modules):
        chosen.rllab = choice
    elif choice not in (rllab_choice.AUTO, chosen.rllab):
        in_use = rllab_choice.hosted_rllab() or "gymport"
        raise usage_error(
            f"This process already uses the rllab of {in_use}, and two cannot mix. "
            "Choose the rllab before anything imports it."
        )


def _is_real(name: str) -> bool:
    return sys.modules.get(name) is not None and not isinstance(sys.modules[name], OldModule)


def _problem_with(stand_in_gym: bool, api: str | None) -> str | None:
    if api not in (None, *GYM_APIS):
        return f"Unknown gym API {api!r}. The stand-in speaks '0.21' to '0.26'."
    if api and not stand_in_gym and is_installed("gym"):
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
