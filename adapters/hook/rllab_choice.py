"""Which rllab a process uses: the built-in one, or a project's copy that gymport hosts.

The choice is open until the first import of rllab, since a script may extend `sys.path` before
that. It is then fixed, for child processes too.
"""

import os
from pathlib import Path

from gymport.common.errors import UsageError, install_command

from . import settings
from .real_modules import is_installed, real_spec

AUTO, BUILTIN = "auto", "builtin"
INSTALL_COMMAND = install_command("rllab")


def has_extra() -> bool:
    """Whether the libraries that a hosted rllab stands on are installed."""
    return is_installed("pytensor") or is_installed("theano")


def holds_rllab(folder: Path) -> bool:
    """Whether this is the root of a copy. A few modules that add to rllab are not a copy."""
    return all(any((folder / "rllab" / part).glob("*.py")) for part in ("core", "envs", "misc"))


def find_copy(start: Path | None = None) -> Path | None:
    """The root of the copy that Python would import, or else of one in or above `start`."""
    spec = real_spec("rllab")
    importable = [Path(x).parent for x in (spec and spec.submodule_search_locations) or ()]
    above = [start, *start.parents] if start else []
    return next((folder.resolve() for folder in (*importable, *above) if holds_rllab(folder)), None)


def hosted_rllab() -> Path | None:
    """The root of the hosted copy, the folder that holds `rllab/`. None means the built-in one."""
    chosen = settings.current
    if chosen.rllab == AUTO:
        start = Path(chosen.script_folder) if chosen.script_folder else None
        return find_copy(start) if has_extra() else None
    return None if chosen.rllab == BUILTIN else Path(chosen.rllab)


def builtin_serves() -> bool:
    """Whether the built-in rllab is in use, and with it its own `lasagne` and `tensorflow`."""
    return settings.current.uses_rllab and hosted_rllab() is None


def fix_choice() -> None:
    """Keep the present choice from now on."""
    if settings.current.rllab == AUTO:
        settings.decide(rllab=str(hosted_rllab() or BUILTIN), rllab_was_auto=True)


def look_near(file: str | os.PathLike[str]) -> None:
    """Let `auto` find a copy in the folders above a file, as `gymport run` does for its script."""
    if not settings.current.script_folder:
        settings.decide(script_folder=str(Path(file).resolve().parent))


def checked_choice(choice: str | os.PathLike[str]) -> str:
    """What the settings store for a user's choice. A path may name the root or the package."""
    if isinstance(choice, str) and choice in (AUTO, BUILTIN):
        return choice
    given = Path(choice).expanduser().resolve()
    roots = (given, given.parent) if given.name == "rllab" else (given,)
    root = next((x for x in roots if holds_rllab(x) or (x / "rllab/__init__.py").is_file()), None)
    if root is None:
        raise UsageError(
            f"There is no copy of rllab in {given}. Give auto, builtin, or the folder that holds "
            "rllab/, such as a clone of https://github.com/rll/rllab."
        )
    if not has_extra():
        raise UsageError(f"Hosting the rllab in {root} needs an extra: {INSTALL_COMMAND}")
    return str(root)
