"""The parts of `imp` that load a file by its path."""

import sys
from importlib import reload
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import IO, Any

__all__ = [
    "C_EXTENSION",
    "PKG_DIRECTORY",
    "PY_SOURCE",
    "find_module",
    "load_module",
    "load_source",
    "new_module",
    "reload",
]

PY_SOURCE, C_EXTENSION, PKG_DIRECTORY = 1, 3, 5
Description = tuple[str, str, int]

new_module = ModuleType


def _load(spec: Any) -> ModuleType:
    # A name that is loaded already runs again in the same module, as with `reload`.
    module = sys.modules.get(spec.name) or module_from_spec(spec)
    module.__file__, module.__spec__ = spec.origin, spec
    sys.modules[spec.name] = module
    spec.loader.exec_module(module)
    return module


def load_source(name: str, pathname: str, file: Any = None) -> ModuleType:
    loader = SourceFileLoader(name, str(pathname))
    return _load(spec_from_file_location(name, pathname, loader=loader))


def find_module(name: str, path: Any = None) -> tuple[IO[str] | None, str, Description]:
    spec: ModuleSpec | None = PathFinder.find_spec(name, path)
    if spec is None or spec.origin is None:
        raise ImportError(f"No module named {name!r}", name=name)
    if spec.submodule_search_locations is not None:
        return None, str(Path(spec.origin).parent), ("", "", PKG_DIRECTORY)
    suffix = Path(spec.origin).suffix
    description = (suffix, "r", PY_SOURCE) if suffix == ".py" else (suffix, "rb", C_EXTENSION)
    return open(spec.origin, description[1]), spec.origin, description


def load_module(name: str, file: Any, filename: str, details: Description) -> ModuleType:
    if details[2] == PY_SOURCE:
        return load_source(name, filename)
    place = Path(filename, "__init__.py") if details[2] == PKG_DIRECTORY else filename
    return _load(spec_from_file_location(name, place))
