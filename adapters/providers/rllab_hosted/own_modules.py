"""A project that holds only some modules of rllab gets those, and the rest from the hosted copy."""

from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from ...hook import settings
from ...hook.real_modules import real_spec
from ...hook.rllab_choice import holds_rllab


def spec_of(name: str, path: Sequence[str] | None, root: Path) -> ModuleSpec | None:
    """The hosted copy's module at `root`, unless the project has its own."""
    above = name.split(".")[:-1]
    copys = real_spec(name, path) if above else PathFinder.find_spec(name, [str(root)])
    folder = _folder_with_part() if name.partition(".")[0] == "rllab" else None
    own = folder and PathFinder.find_spec(name, [str(folder.joinpath(*above))])
    # An empty `__init__.py` only holds the project's modules.
    if own and (copys is None or (own.origin and Path(own.origin).read_bytes().strip())):
        if copys and copys.submodule_search_locations and own.submodule_search_locations:
            own.submodule_search_locations = list(copys.submodule_search_locations)
        return own
    return copys


def _folder_with_part() -> Path | None:
    if not settings.current.script_folder:
        return None
    start = Path(settings.current.script_folder)
    found = next((x for x in (start, *start.parents) if (x / "rllab/__init__.py").is_file()), None)
    return None if found is None or holds_rllab(found) else found
