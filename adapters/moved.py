"""The former names of modules, which stored pickles still hold.

Whoever moves a class or function that a pickle can name adds a line here. All names are below
`gymport`.
"""

import importlib
import importlib.util
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

_PREFIX = "gymport."

# Each stands for all that lay below it too, unless a longer name has a line of its own.
MOVED_PACKAGES = {
    "adapters.common": "common",
    "adapters.gym.gymnasium0": "adapters.providers.gymnasium0",
    "adapters.gym.sb3": "adapters.providers.sb3",
    "adapters.legacy": "adapters.hook",
    "adapters.legacy.lasagne": "adapters.providers.lasagne",
    "adapters.legacy.mujoco": "adapters.mujoco",
    "adapters.legacy.python2": "adapters.providers.python2",
    "adapters.legacy.removed": "adapters.providers.removed",
    "adapters.legacy.tensorflow": "adapters.providers.tensorflow",
    "adapters.legacy.theano": "adapters.providers.theano",
    "adapters.legacy.torch": "adapters.providers.torch",
    "adapters.retro.standin": "adapters.providers.retro",
    "adapters.rllab.builtin": "adapters.providers.rllab_builtin",
    "adapters.rllab.hosted": "adapters.providers.rllab_hosted",
}
MOVED_MODULES = {
    "adapters.gym.host": "adapters.gym.installed_gym",
    "adapters.gym.layers": "adapters.gym.wrapper_stack",
    "adapters.gym.making": "adapters.gym.make_by_id",
    "adapters.gym.shimmed": "adapters.deepmind",
    "adapters.gym.standin.seeding": "adapters.gym.seeding",
    "adapters.policy": "common.policy",
    "adapters.retro.emulator": "adapters.retro.emulator.local",
    "adapters.retro.env_console": "adapters.retro.gamepad.env_console",
    "adapters.retro.gamepad": "adapters.retro.gamepad.buttons",
    "adapters.retro.parallel": "adapters.retro.pipeline.parallel",
    "adapters.retro.pipeline": "adapters.retro.pipeline.assembly",
    "adapters.retro.remote": "adapters.retro.emulator.remote",
    "adapters.retro.scenario": "adapters.retro.emulator.scenario",
    "adapters.retro.snapshots": "adapters.retro.gamepad.snapshots",
    "adapters.retro.stages": "adapters.retro.pipeline.stages",
    "adapters.retro.views": "adapters.retro.pipeline.views",
    "adapters.rllab.base": "adapters.rllab.api.base",
    "adapters.rllab.config": "adapters.rllab.api.config",
    "adapters.rllab.console": "adapters.rllab.api.console",
    "adapters.rllab.convert": "adapters.rllab.bridge.convert",
    "adapters.rllab.decorators": "adapters.rllab.api.decorators",
    "adapters.rllab.experiments.pickling": "common.pickling",
    "adapters.rllab.ext": "adapters.rllab.api.ext",
    "adapters.rllab.goal_env": "adapters.rllab.envs.goal_env",
    "adapters.rllab.gym_env": "adapters.rllab.envs.gym_env",
    "adapters.rllab.gym_stack": "adapters.rllab.envs.gym_stack",
    "adapters.rllab.incoming": "adapters.rllab.bridge.incoming",
    "adapters.rllab.logger": "adapters.rllab.api.logger",
    "adapters.rllab.monitor": "adapters.rllab.envs.monitor",
    "adapters.rllab.normalized": "adapters.rllab.envs.normalized",
    "adapters.rllab.outgoing": "adapters.rllab.bridge.outgoing",
    "adapters.rllab.paths": "adapters.rllab.api.paths",
    "adapters.rllab.progress_file": "adapters.rllab.api.progress_file",
    "adapters.rllab.seeding": "adapters.rllab.api.seeding",
    "adapters.rllab.serializable": "adapters.rllab.api.serializable",
    "adapters.rllab.space_conversion": "adapters.rllab.bridge.space_conversion",
    "adapters.rllab.spaces": "adapters.rllab.api.spaces",
    "adapters.rllab.special": "adapters.rllab.api.special",
    "adapters.rllab.symbolic": "adapters.rllab.api.symbolic",
    "adapters.rllab.tensor_utils": "adapters.rllab.api.tensor_utils",
    "adapters.rllab.time_limits": "adapters.rllab.bridge.time_limits",
    "adapters.rllab.hosted.envs": "adapters.rllab.envs.hosted",
    "adapters.rllab.hosted.spaces": "adapters.rllab.bridge.hosted_spaces",
    "adapters.spaces": "adapters.gym.spaces",
    "adapters.streams": "common.streams",
    "agents.duel_table": "agents.duels.table",
}
# Names that went elsewhere than the rest of their module.
MOVED_NAMES = {
    "adapters.gym.host": {"_blank": "adapters.gym.late_base"},
    "adapters.gym.outgoing": {"to_gym": "adapters.convert"},
    "adapters.gym.standin.registration": {"make_served": "adapters.gym.make_by_id"},
    "adapters.rllab.convert": {"to_rllab": "adapters.convert"},
}


def _successor(module: str) -> str | None:
    """The present name of a module, if it has had another."""
    if not module.startswith(_PREFIX):
        return None
    old = module.removeprefix(_PREFIX)
    if old in MOVED_MODULES:
        return _PREFIX + MOVED_MODULES[old]
    packages = [name for name in MOVED_PACKAGES if f"{old}.".startswith(f"{name}.")]
    package = max(packages, key=len, default=None)
    return package and _PREFIX + MOVED_PACKAGES[package] + old.removeprefix(package)


def current_home(module: str, name: str) -> str:
    """The module that today holds what a release had in `module`."""
    if module.startswith(_PREFIX) and name in MOVED_NAMES.get(module.removeprefix(_PREFIX), {}):
        return _PREFIX + MOVED_NAMES[module.removeprefix(_PREFIX)][name]
    return _successor(module) or module


def moved_names(module: str) -> Callable[[str], Any]:
    """A `__getattr__` for a module that has lost names to others."""

    def look_up(name: str) -> Any:
        home = current_home(module, name)
        # Python asks a package for a name before it looks for a submodule of that name.
        if home == module or name.startswith("__") or _has_submodule(module, name):
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return getattr(importlib.import_module(home), name)

    return look_up


def _has_submodule(module: str, name: str) -> bool:
    folders = vars(sys.modules[module]).get("__path__")
    return bool(folders) and PathFinder.find_spec(f"{module}.{name}", folders) is not None


class _FormerModules:
    """The last finder that Python asks. It answers only for our own former names."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        successor = _successor(name)
        if successor is None or importlib.util.find_spec(successor) is None:
            return None
        # With no folder, so that what lay below it comes here too and is never loaded twice.
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = moved_names(module.__name__)


def keep_importable() -> None:
    sys.meta_path.append(_FormerModules())
