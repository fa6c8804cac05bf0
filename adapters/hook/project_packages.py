"""The old packages that `gymport doctor --install` keeps for one project.

They lie inside the running Python's environment, each in a folder of its own, so that installing
or replacing one is a single rename.
"""

import hashlib
import os
import site
import sys
from pathlib import Path

from .patches import Patches

VARIABLE = "GYMPORT_PACKAGES"
SITE = "site-packages"


def _store() -> Path:
    if os.environ.get(VARIABLE):
        return Path(os.environ[VARIABLE]).absolute()
    # pip, too, turns to the user's folder if it may not write to a Python outside a venv.
    is_for_user = site.ENABLE_USER_SITE and not os.access(sys.prefix, os.W_OK)
    return Path(site.getuserbase() if is_for_user else sys.prefix, "share", "gymport", "projects")


def folder_of(project: Path) -> Path:
    """Where the packages of the project with this root go, or those of this one script."""
    root = project.resolve()
    key = hashlib.sha256(os.fsencode(f"{root}\0{sys.implementation.cache_tag}")).hexdigest()
    return _store() / f"{''.join(filter(str.isalnum, root.name))[:40]}-{key[:12]}"


def search_path(place: Path) -> list[str]:
    """The folder of each package of a script or of a project above it. The nearest counts."""
    place = place.resolve()
    found: dict[str, str] = {}
    for root in *reversed(place.parents), place:
        found |= {x.parent.name: str(x) for x in folder_of(root).glob(f"[!.]*/{SITE}")}
    return sorted(found.values())


def holds(file: str | os.PathLike[str]) -> bool:
    """Whether a file belongs to an old package of some project."""
    return Path(file).is_relative_to(_store())


def put_on_path(place: Path, patches: Patches) -> None:
    """Let the project's old packages hide the installed ones, in child processes too."""
    folders = [folder for folder in search_path(place) if folder not in sys.path]
    if folders:
        sys.path[:0] = folders
        os.environ["PYTHONPATH"] = os.pathsep.join([*folders, *_python_path()])
        patches.undo.callback(_take_off_path, folders)


def _python_path() -> list[str]:
    return list(filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)))


def _take_off_path(folders: list[str]) -> None:
    sys.path[:] = [entry for entry in sys.path if entry not in folders]
    if kept := [entry for entry in _python_path() if entry not in folders]:
        os.environ["PYTHONPATH"] = os.pathsep.join(kept)
    else:
        os.environ.pop("PYTHONPATH", None)
