"""Where things lie in a project that its scripts do not find by themselves."""

import configparser
import contextlib
import functools
from pathlib import Path

from ..hook.reading.project import package_root, python_files
from ..hook.reading.source import Source
from ..hook.rllab_choice import holds_rllab

#: Where a clone of rllab goes, from the project's root, for each branch.
CLONES = {"../rllab": "master", "../rllab-py2": "py2"}


class Layout:
    def __init__(self, root: Path) -> None:
        self.root = root
        #: The file of each module, by the circumstances of the search. Launchers share them.
        self.found: dict[tuple[object, ...], dict[str, Source | None]] = {}
        self._holds_rllab = functools.cache(holds_rllab)

    @functools.cached_property
    def _homes(self) -> dict[str, list[Path]]:
        homes: dict[str, dict[Path, None]] = {}
        for path in python_files(self.root):
            for one in path.with_suffix(""), *path.parents:
                if one == self.root:
                    break
                homes.setdefault(one.name, {})[one.parent] = None
        return {name: sorted(tops, key=lambda x: len(x.parts)) for name, tops in homes.items()}

    def homes_of(self, name: str, script: Path) -> list[Path]:
        """The folders from which a top-level name can be imported, the script's nearest first."""
        homes = [*self._homes.get(name, []), *[self.root.parent] * (name == self.root.name)]
        homes = [x for x in homes if not (x / "__init__.py").is_file()]
        return sorted(homes, key=lambda x: -len({x, *x.parents} & {*script.parents}))

    @property
    def has_package_at_root(self) -> bool:
        return any(self.root.glob("*/__init__.py"))

    def own_rllab(self, script: Path) -> Path | None:
        # A submodule lies near the top. A copy far down belongs to some other part of the project.
        homes = self.homes_of("rllab", script)
        near = (x for x in homes if len(x.parts) <= len(self.root.parts) + 2)
        return next(filter(self._holds_rllab, (*script.parents, *near)), None)

    @functools.cached_property
    def empty_submodules(self) -> list[str]:
        """The folders that a clone without --recursive has left empty."""
        listing = configparser.ConfigParser(interpolation=None, strict=False)
        with contextlib.suppress(configparser.Error, ValueError):
            listing.read(self.root / ".gitmodules", "utf-8-sig")
        paths = (listing[name].get("path", "") for name in listing.sections())
        return [path for path in paths if path and not any((self.root / path).glob("*"))]


def module_name(path: Path) -> str:
    parts = path.relative_to(package_root(path.parent)).with_suffix("").parts
    return ".".join(part for part in parts if part != "__init__")
