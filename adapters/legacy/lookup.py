"""What Python would import if gymport's hook were not there."""

import sys
import traceback
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path

_ADAPTERS = Path(__file__).parents[1]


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


def is_library(file: str) -> bool:
    """gymport is none here, since it imports for the user when it unpickles a task."""
    path = Path(file)
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return bool(installed) and not path.is_relative_to(_ADAPTERS)
