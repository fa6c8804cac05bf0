"""What Python would import if gymport's hook were not there."""

import functools
import os
import sys
import traceback
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Literal

_GYMPORT = [Path(__file__).parents[2] / x for x in ("adapters", "agents", "cli", "common", "envs")]
_PYTHON = (
    Path(os.__file__).parent,
    Path(os.__file__).resolve().parent,
    Path(sys.base_prefix, "DLLs"),
)


class Hook:
    """The base of gymport's finder, by which a look-up leaves it out."""


def real_spec(name: str, path: Sequence[str] | None = None) -> ModuleSpec | None:
    finders = (finder for finder in sys.meta_path if not isinstance(finder, Hook))
    specs = (finder.find_spec(name, path) for finder in finders if hasattr(finder, "find_spec"))
    return next((spec for spec in specs if spec is not None), None)


def is_installed(name: str) -> bool:
    """Whether the user has this module. A mere folder of the name does not count."""
    spec = real_spec(name)
    return spec is not None and spec.origin is not None


def current_import() -> tuple[str | None, str]:
    """The full name being imported (None if `find_spec` only asks), and the file that wants it."""
    wanted, in_importlib = None, False
    for frame, _ in traceback.walk_stack(sys._getframe()):
        module = frame.f_globals.get("__name__", "")
        if module.startswith(("importlib", "_frozen_importlib")):
            in_importlib = True
            if frame.f_code.co_name == "_find_and_load":
                wanted = frame.f_locals["name"]
        elif in_importlib:
            return wanted, frame.f_code.co_filename
    return wanted, ""


Owner = Literal["gymport", "library", "python", "user"]


def owner_of(file: str | os.PathLike[str]) -> Owner:
    """Whose a file or a folder is. A library is an installed package."""
    return _owner_of(os.fspath(file))


@functools.lru_cache(maxsize=4096)
def _owner_of(file: str) -> Owner:
    path = Path(file)
    if any(map(path.is_relative_to, _GYMPORT)):
        return "gymport"
    if {"site-packages", "dist-packages"} & set(path.parts):
        return "library"
    is_pythons = any(map(path.is_relative_to, _PYTHON)) or file.startswith("<frozen ")
    return "python" if is_pythons else "user"


def is_library(file: str | os.PathLike[str]) -> bool:
    """gymport is none here, since it imports for the user when it unpickles a task."""
    return owner_of(file) == "library"
