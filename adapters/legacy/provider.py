"""What every provider has. A provider supplies one old library from living ones.

Providers are loaded at the start of every child process, so importing one loads nothing heavy.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from .lookup import current_import, is_installed
from .names import NotProvided, OldModule, lineage, provider_of
from .patches import Patches
from .program import Program


class Provider:
    #: The top-level names that it answers for.
    roots: tuple[str, ...] = ()
    #: The folder whose files mirror the old modules, such as `gym/spaces/box.py`.
    modules: Path | None = None
    #: gymport's extra that installs what it stands on.
    extra: str | None = None
    #: Whether `name_table` and the docs list its modules, if it needs no extra.
    is_listed = True
    #: The further extra that a family of its modules needs.
    extras: Mapping[str, str] = {}
    #: What to do instead, for each family of old modules that it lacks.
    refusals: Mapping[str, str] = {}

    def activate(self, patches: Patches) -> None:
        """Called when old imports are switched on, in a child process too."""

    def follow_settings(self, patches: Patches) -> None:
        """Called after `activate`, and again at each later call of `legacy_imports`."""

    def add_folders(self, program: Program) -> None:
        """Called before any `prepare`, to add the folders in which the program's modules lie."""

    def prepare(self, program: Program) -> None:
        """Called before `gymport run` starts a program, to decide from what that uses."""

    def serves(self, root: str) -> bool:
        """Whether importing this top-level name is its business. The user's own module wins."""
        return not is_installed(root)

    def owns(self, name: str) -> bool:
        """Whether it answers for this module. A submodule goes to whoever gave the root."""
        root = name.partition(".")[0]
        return self.serves(root) if name == root else provider_of(sys.modules.get(root)) is self

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        return self.mirror_spec(name) or self.refuse()

    def loaded(self, module: ModuleType) -> None:
        """Called with each of its modules, once that has run."""

    def missing_name(self, name: str) -> Any:
        """Answers for a dotted name that one of its modules lacks."""
        raise NotProvided(self.refusal(name))

    def extras_for(self, name: str, program: Program) -> set[str] | None:
        """The extras that this program needs for a name, or None if it wants the living library."""
        return set(filter(None, [self.extra, *map(self.extras.get, lineage(name))]))

    def extras_for_id(self, env_id: str) -> set[str]:
        """The extras that an env id needs, if the id is one of this library's."""
        return set()

    def flags_for(self, program: Program) -> dict[str, str]:
        """The flags of `gymport run` that this program should get, each with the reason."""
        return {}

    def file_of(self, name: str) -> Path | None:
        """The file that mirrors an old module."""
        if self.modules is None:
            return None
        place = self.modules.joinpath(*name.split("."))
        files = place / "__init__.py", place.with_name(f"{place.name}.py")
        # A file system may ignore letter case, and `Box` is not the module `box`.
        return next((f for f in files if f.is_file() and f.resolve().name == f.name), None)

    def module_files(self) -> Iterator[tuple[str, Path]]:
        """Each old module that it mirrors, with its file."""
        if self.modules is not None:
            for file in sorted(self.modules.rglob("*.py")):
                parts = file.relative_to(self.modules).with_suffix("").parts
                if name := ".".join(part for part in parts if part != "__init__"):
                    yield name, file

    def mirror_spec(self, name: str) -> ModuleSpec | None:
        file = self.file_of(name)
        if file is None:
            return None
        spec: Any = spec_from_file_location(name, file, loader=_MirrorLoader(name, file, self))
        if spec.submodule_search_locations is not None:
            spec.submodule_search_locations = []  # Only the provider finds what is below.
        return spec

    def way_forward(self, name: str) -> str:
        general = "gymport's docs list the old names that it provides."
        return next((self.refusals[x] for x in lineage(name) if x in self.refusals), general)

    def refusal(self, name: str) -> str:
        """The message for an old module, or a name in one, that it lacks."""
        return f"gymport does not provide {name}. {self.way_forward(name)}"

    def refuse(self) -> ModuleSpec | None:
        """Fail the import that is under way. Whoever only asks if a module exists gets None."""
        wanted, _ = current_import()
        if wanted is None:
            return None
        raise missing_module(self.refusal(wanted), wanted)


def missing_module(message: str, module: str) -> ImportError:
    from gymport.envs.errors import MissingDependency

    return MissingDependency(message, name=module)


class _MirrorLoader(SourceFileLoader):
    def __init__(self, name: str, file: Path, provider: Provider) -> None:
        super().__init__(name, str(file))
        self._provider = provider

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = OldModule(spec.name)
        vars(module)["__provider__"] = self._provider
        return module

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        # As a package, `from it import unknown` comes back to the provider and gets its message.
        vars(module).setdefault("__path__", [])
        self._provider.loaded(module)
