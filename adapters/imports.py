"""`legacy_imports()`: makes the module names of rllab and old gym importable.

This runs at the start of every child process, so it loads neither NumPy nor Gymnasium.
"""

import functools
import importlib
import json
import os
import sys
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from .old_aliases import Aliases, numpy_aliases, standard_library_aliases
from .old_finder import MERGED_PACKAGES, OldNameFinder, is_installed, rllab_copy
from .old_names import OldModule, name_table

__all__ = ["gym_api", "legacy_imports", "name_table", "restore_imports", "serves_gym"]

GYM_APIS = ("0.21", "0.26")

_SETTINGS_VARIABLE = "GYMPORT_LEGACY_IMPORTS"
_STARTUP_FOLDER = str(Path(__file__).with_name("startup"))


@dataclass
class _Settings:
    stand_in_gym: bool = False
    gym_api: str = GYM_APIS[0]
    copy_announced: bool = False


_settings = _Settings()
_undo = ExitStack()


def legacy_imports(stand_in_gym: bool | None = None, gym_api: str | None = None) -> None:
    """Make `import rllab` and `import gym` work, here and in child processes.

    It also restores removed aliases such as `np.float`, and lets `joblib.load` read rllab's
    snapshots. The stand-in gym serves where no gym is installed, or always with `stand_in_gym`.
    It speaks `gym_api`: "0.21" at first, or "0.26". What a later call leaves out stays as it is.
    """
    forced = _settings.stand_in_gym if stand_in_gym is None else stand_in_gym
    problem = _problem_with(forced, gym_api)
    if problem:
        from gymport.envs.errors import UsageError

        raise UsageError(problem)
    _settings.stand_in_gym = forced
    _settings.gym_api = gym_api or _settings.gym_api
    _install()


def gym_api() -> str:
    """The API that the stand-in gym speaks."""
    return _settings.gym_api


def serves_gym() -> bool:
    """Whether `import gym` gives the stand-in."""
    if not _is_active():
        return False
    if "gym" in sys.modules:
        return isinstance(sys.modules["gym"], OldModule)
    return _settings.stand_in_gym or not is_installed("gym")


def restore_imports() -> None:
    """Undo `legacy_imports`. Objects that came from the old modules keep working."""
    global _settings
    if not _is_active():
        return
    _undo.close()
    _settings = _Settings()
    for name, module in list(sys.modules.items()):
        if isinstance(module, OldModule) or name.partition(".")[0] in MERGED_PACKAGES:
            del sys.modules[name]


def inherit_imports() -> None:
    """In a new child process, take over the settings of the parent."""
    if _SETTINGS_VARIABLE in os.environ:
        vars(_settings).update(json.loads(os.environ[_SETTINGS_VARIABLE]))
        _install()


def register_envs_of_copy() -> None:
    """Run the `rllab/envs/__init__.py` of the project's copy, where projects registered gym envs.

    A task's process gets gymport's classes by their own names, and so may never import it.
    """
    if _is_active() and rllab_copy():
        importlib.import_module("rllab.envs")


def _is_active() -> bool:
    return any(isinstance(finder, OldNameFinder) for finder in sys.meta_path)


def _is_real(name: str) -> bool:
    return sys.modules.get(name) is not None and not isinstance(sys.modules[name], OldModule)


def _problem_with(stand_in_gym: bool, api: str | None) -> str | None:
    if api not in (None, *GYM_APIS):
        return f"Unknown gym API {api!r}. The stand-in speaks '0.21' or '0.26'."
    if api and not stand_in_gym and is_installed("gym"):
        return (
            "The installed gym has its own API. To choose one, ask for the stand-in as well: "
            "--stand-in-gym, or stand_in_gym=True."
        )
    too_early = ["gym"] if stand_in_gym and _is_real("gym") else []
    if _is_real("rllab"):
        too_early += [name for name in name_table() if name.startswith("rllab.") and _is_real(name)]
    if too_early:
        return f"{too_early[0]} has been imported already. Call legacy_imports() before that."
    return None


def _install() -> None:
    if not _is_active():
        finder = OldNameFinder(serves_gym, _announce_copy)
        sys.meta_path.insert(0, finder)
        _undo.callback(sys.meta_path.remove, finder)
        for module, aliases in standard_library_aliases().items():
            _add_aliases(module, aliases)
        # Patched once imported, since a script may set thread limits before it imports NumPy.
        for name, patch in (("numpy", _patch_numpy), ("joblib", _patch_joblib)):
            if name in sys.modules:
                patch(sys.modules[name])
            else:
                finder.after_import[name] = patch
        _add_startup_folder()
    _pass_on_settings()


def _add_aliases(module: ModuleType, aliases: Aliases) -> None:
    for name in aliases.keys() - vars(module).keys():
        setattr(module, name, aliases[name])
        _undo.callback(vars(module).pop, name, None)


def _patch_numpy(numpy: ModuleType) -> None:
    _add_aliases(numpy, numpy_aliases(numpy))


def _patch_joblib(joblib: Any) -> None:
    original = joblib.load

    @functools.wraps(original, assigned=("__name__", "__doc__"))
    def load(filename: Any, *args: Any, **kwargs: Any) -> Any:
        from .rllab.experiments.snapshots import load_snapshot

        return load_snapshot(filename, *args, original=original, **kwargs)

    joblib.load = load
    _undo.callback(setattr, joblib, "load", original)


def _add_startup_folder() -> None:
    earlier = os.environ.get("PYTHONPATH")
    if earlier is None:
        _undo.callback(os.environ.pop, "PYTHONPATH", None)
    else:
        _undo.callback(os.environ.update, PYTHONPATH=earlier)
    _undo.callback(os.environ.pop, _SETTINGS_VARIABLE, None)
    if _STARTUP_FOLDER not in (earlier or "").split(os.pathsep):
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [_STARTUP_FOLDER, earlier]))


def _pass_on_settings() -> None:
    os.environ[_SETTINGS_VARIABLE] = json.dumps(asdict(_settings))


def _announce_copy(folder: Path) -> None:
    if not _settings.copy_announced:
        _settings.copy_announced = True
        _pass_on_settings()
        print(
            f"gymport: using gymport's rllab modules in place of the copy in {folder}. Changes "
            "made to them there have no effect. Modules that only the copy has come from it.",
            file=sys.stderr,
        )
