"""The import hook that decides whether an old name means gymport's module or the user's."""

import importlib
import sys
import traceback
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from .old_names import OldModule, name_table, provided_modules, refusal, way_forward, ways_forward

# Our modules win over a project's copy of these, and the copy fills the gaps.
MERGED_PACKAGES = frozenset({"rllab", "sandbox"})
# These are ours only where the user has no module of the name.
LOOSE_NAMES = frozenset(
    {"cached_property", "env_utils", "gym", "gym_env", "platoonenv"}
    | {"lasagne", "tensorflow", "theano"}
)


def real_spec(name: str, path: Sequence[str] | None = None) -> ModuleSpec | None:
    """What Python would import under this name without gymport."""
    finders = (finder for finder in sys.meta_path if not isinstance(finder, OldNameFinder))
    specs = (finder.find_spec(name, path) for finder in finders if hasattr(finder, "find_spec"))
    return next((spec for spec in specs if spec is not None), None)


def is_installed(name: str) -> bool:
    """Whether the user has this module. A mere folder of the name does not count."""
    spec = real_spec(name)
    return spec is not None and spec.origin is not None


def rllab_copy() -> Path | None:
    """The folder of the project's own copy of rllab, if it has one."""
    spec = real_spec("rllab")
    folders = map(Path, spec.submodule_search_locations or ()) if spec else iter(())
    return next((folder.resolve() for folder in folders if any(folder.glob("*/*.py"))), None)


def _missing(message: str, module: str) -> ImportError:
    from gymport.envs.errors import MissingDependency

    return MissingDependency(message, name=module)


def _current_import() -> tuple[str | None, str]:
    """The full name being imported (None if `find_spec` only asks), and the file that wants it."""
    wanted = None
    for frame, _ in traceback.walk_stack(sys._getframe()):
        module = frame.f_globals.get("__name__", "")
        if frame.f_code.co_name == "_find_and_load":
            wanted = frame.f_locals["name"]
        elif module != __name__ and not module.startswith(("importlib", "_frozen_importlib")):
            return wanted, frame.f_code.co_filename
    return wanted, ""


def _is_library(file: str) -> bool:
    """gymport is none here, since it imports for the user when it unpickles a task."""
    path = Path(file)
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return bool(installed) and not path.is_relative_to(Path(__file__).parent)


class _OldModuleLoader:
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return OldModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """Names are fetched on demand, but a whole module is loaded: it may register envs."""
        entry = name_table().get(module.__name__)
        if isinstance(entry, str):
            importlib.import_module(entry)


class _CopyLoader(SourceFileLoader):
    """Loads a module from a copy of rllab, and says what to do if it cannot run today."""

    def exec_module(self, module: ModuleType) -> None:
        advice = way_forward(self.name)
        known_to_fail = advice != ways_forward()["rllab"]
        try:
            super().exec_module(module)
        except Exception as error:
            if not known_to_fail:
                raise
            cause: BaseException = error
            while isinstance(cause, ImportError) and cause.__cause__:
                cause = cause.__cause__
            lacking = cause.name if isinstance(cause, ImportError) else None
            reason = f"needs {lacking}" if lacking else f"fails with {cause!r}"
            message = f"gymport does not provide {self.name}, and your copy of it {reason}."
            raise _missing(f"{message} {advice}", self.name) from error


class OldNameFinder:
    def __init__(self, serves_gym: Callable[[], bool], on_copy: Callable[[Path], None]) -> None:
        self._serves_gym = serves_gym
        self._on_copy = on_copy
        self.after_import: dict[str, Callable[[ModuleType], None]] = {}

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: Any = None
    ) -> ModuleSpec | None:
        root = name.partition(".")[0]
        if name in self.after_import:
            return self._watched_spec(name)
        if root in MERGED_PACKAGES:
            return self._merged_spec(name, path)
        if root in LOOSE_NAMES and self._is_ours(name, root):
            return self._our_spec(name) if name in provided_modules() else self._refuse(name)
        return None

    def _watched_spec(self, name: str) -> ModuleSpec | None:
        spec: Any = real_spec(name)
        if spec is not None:
            execute, patch = spec.loader.exec_module, self.after_import[name]

            def execute_and_patch(module: ModuleType) -> None:
                execute(module)
                if module.__name__ == name:
                    patch(module)

            spec.loader.exec_module = execute_and_patch
        return spec

    def _is_ours(self, name: str, root: str) -> bool:
        if name != root:
            return isinstance(sys.modules.get(root), OldModule)
        if root == "gym":
            return self._serves_gym()
        # Today's libraries try TensorFlow to see whether it is there, and must find that it is not.
        if root == "tensorflow" and _is_library(_current_import()[1]):
            return False
        return not is_installed(root)

    def _merged_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        theirs = real_spec(name, path)
        if name == "rllab" and (folder := rllab_copy()):
            self._on_copy(folder)
        if name in name_table() or (theirs is None and name in provided_modules()):
            return self._our_spec(name, theirs)
        if theirs is None:
            return self._refuse(name)
        if isinstance(theirs.loader, SourceFileLoader):
            theirs.loader = _CopyLoader(name, theirs.loader.path)
        return theirs

    def _our_spec(self, name: str, theirs: ModuleSpec | None = None) -> ModuleSpec:
        # As a package, `from it import unknown` comes back here and gets its message.
        loader: Any = _OldModuleLoader()
        spec = ModuleSpec(name, loader, origin="gymport", is_package=True)
        if theirs is not None and theirs.submodule_search_locations:
            spec.submodule_search_locations = list(theirs.submodule_search_locations)
        return spec

    def _refuse(self, name: str) -> ModuleSpec | None:
        wanted, _ = _current_import()
        if wanted is None:
            return None
        raise _missing(refusal(wanted), wanted)
