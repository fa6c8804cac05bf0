"""The modules and names that have moved since a release.

Stored pickles name them, and so may programs. Whoever moves one adds it here. All names are below
`gymport`.
"""

import importlib
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

_PREFIX = "gymport."

MOVED_MODULES = {
    "adapters.charts": "adapters.common.charts",
    "adapters.files": "adapters.common.files",
    "envs.platoon.draws": "envs.draws",
    "adapters.gym.shimmed": "adapters.deepmind",
    "adapters.gym.standin.error": "adapters.gym.errors",
    "adapters.gym.standin.seeding": "adapters.gym.seeding",
    "adapters.policy": "adapters.common.policy",
    "adapters.recording": "adapters.common.recording",
    "adapters.retro.controllers": "adapters.retro.display.controllers",
    "adapters.retro.displays": "adapters.retro.display.displays",
    "adapters.retro.emulator": "adapters.retro.emulator.local",
    "adapters.retro.env_console": "adapters.retro.gamepad.env_console",
    "adapters.retro.gamepad": "adapters.retro.gamepad.buttons",
    "adapters.retro.layouts": "adapters.retro.display.layouts",
    "adapters.retro.library": "adapters.retro.emulator.library",
    "adapters.retro.parallel": "adapters.retro.pipeline.parallel",
    "adapters.retro.pipeline": "adapters.retro.pipeline.assembly",
    "adapters.retro.playing": "adapters.retro.display.playing",
    "adapters.retro.remote": "adapters.retro.emulator.remote",
    "adapters.retro.scenario": "adapters.retro.emulator.scenario",
    "adapters.retro.screen": "adapters.retro.display.screen",
    "adapters.retro.snapshots": "adapters.retro.gamepad.snapshots",
    "adapters.retro.stages": "adapters.retro.pipeline.stages",
    "adapters.retro.vec_env": "adapters.retro.pipeline.vec_env",
    "adapters.retro.views": "adapters.retro.pipeline.views",
    "adapters.rllab.base": "adapters.rllab.api.base",
    "adapters.rllab.config": "adapters.rllab.api.config",
    "adapters.rllab.console": "adapters.rllab.api.console",
    "adapters.rllab.convert": "adapters.rllab.bridge.convert",
    "adapters.rllab.decorators": "adapters.rllab.api.decorators",
    "adapters.rllab.experiments.pickling": "adapters.common.pickling",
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
    "adapters.scripts": "adapters.legacy.scripts",
    "adapters.spaces": "adapters.gym.spaces",
    "adapters.streams": "adapters.common.streams",
    "agents.training.defaults": "agents.run_folder.defaults",
    "agents.training.folder": "agents.run_folder.files",
    "agents.training.plan": "agents.run_folder.plan",
}
# Names that went elsewhere than the rest of their module.
MOVED_NAMES = {
    "adapters.gym.host": {"_blank": "adapters.gym.late_base", "Hosted": "adapters.gym.late_base"},
    "adapters.gym.outgoing": {"to_gym": "adapters.convert"},
    "adapters.gym.standin.registration": {"make_served": "adapters.gym.making"},
    "adapters.imports": {
        "inherit_imports": "adapters.legacy.activation",
        "register_envs_of_copy": "adapters.rllab.api.project_copy",
    },
    "adapters.rllab.convert": {"is_rllab_env": "adapters.inbound", "to_rllab": "adapters.convert"},
    "adapters.rllab.experiments.launching.job": {
        "Options": "adapters.common.jobs",
        "TaskFailed": "adapters.common.jobs",
    },
    "adapters.spaces": {"to_gym_space": "adapters.gym.host"},
}


def current_home(module: str, name: str) -> str:
    """The module that today holds what a release had in `module`."""
    if not module.startswith(_PREFIX):
        return module
    old = module.removeprefix(_PREFIX)
    return _PREFIX + MOVED_NAMES.get(old, {}).get(name, MOVED_MODULES.get(old, old))


def moved_names(module: str) -> Callable[[str], Any]:
    """A `__getattr__` for a module that still exists, and has lost names to others."""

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
        is_former = name.startswith(_PREFIX) and name.removeprefix(_PREFIX) in MOVED_MODULES
        return ModuleSpec(name, self) if is_former else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__.removeprefix(_PREFIX)
        if old in MOVED_NAMES:
            vars(module)["__getattr__"] = moved_names(module.__name__)
        else:  # The very same module, so that what is assigned to it counts.
            sys.modules[module.__name__] = importlib.import_module(_PREFIX + MOVED_MODULES[old])


def keep_importable() -> None:
    sys.meta_path.append(_FormerModules())
