"""A folder whose files mirror an old library's modules, and the refusal of what it lacks."""

from collections.abc import Iterator, Mapping
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from gymport.common.errors import MissingDependency
from gymport.common.placeholders import Placeholder

from .old_module import NotProvided, OldModule, lineage
from .real_modules import current_import
from .unused_imports import absent_spec, may_pass


class Mirror:
    #: The folder whose files mirror the old modules, such as `gym/spaces/box.py`.
    modules: Path | None = None
    #: What to do instead, for each family of old modules that it lacks.
    refusals: Mapping[str, str] = {}

    def loaded(self, module: ModuleType) -> None:
        """Called with each of its modules, once that has run."""

    def missing_name(self, name: str) -> Any:
        """Answers for a dotted name that one of its modules lacks."""
        if not may_pass(name):
            raise NotProvided(self.refusal(name))
        from .borrowed_names import borrowed

        found = borrowed(name)
        return Placeholder(self.refusal(name)) if found is None else found

    def lacking_spec(self, name: str) -> ModuleSpec | None:
        """Answers for a module that it lacks."""
        return absent_spec(name, self, self.refusal) if may_pass(name) else self.refuse()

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
        raise MissingDependency(self.refusal(wanted), name=wanted)


class _MirrorLoader(SourceFileLoader):
    def __init__(self, name: str, file: Path, provider: Mirror) -> None:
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
