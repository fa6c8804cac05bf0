"""A program as it can be read without running it: its script, and the project's modules."""

import ast
import functools
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import settings
from .lookup import is_library
from .names import lineage
from .sources import parse


@dataclass(frozen=True)
class Source:
    """One file of a project. `module` is its dotted name, and "__main__" for a script."""

    path: Path
    module: str

    @functools.cached_property
    def parsed(self) -> ast.Module | Exception:
        """Its syntax tree, or the reason why there is none."""
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # Old docstrings are full of invalid escapes.
                return parse(self.path.read_bytes(), str(self.path))
        except (SyntaxError, ValueError, OSError, RecursionError) as error:
            return error

    @functools.cached_property
    def nodes(self) -> list[ast.AST]:
        """Every node of the tree. A file that does not parse has none."""
        return [] if isinstance(self.parsed, Exception) else list(ast.walk(self.parsed))

    def imported_by(self, node: ast.AST) -> Iterator[tuple[str, str]]:
        """Each name that an import statement binds, with the full dotted name that it asks for."""
        if isinstance(node, ast.Import):
            yield from ((x.asname or x.name.partition(".")[0], x.name) for x in node.names)
        elif isinstance(node, ast.ImportFrom):
            here = self.module.split(".") + ["__init__"] * (self.path.stem == "__init__")
            package = [*(here[: -node.level] if node.level else []), *filter(None, [node.module])]
            yield from ((x.asname or x.name, ".".join([*package, x.name])) for x in node.names)

    @functools.cached_property
    def imports(self) -> set[str]:
        """The dotted names in all its import statements. `from a import b` gives `a.b`."""
        return {name for node in self.nodes for _, name in self.imported_by(node)}

    @functools.cached_property
    def names(self) -> set[str]:
        """Its imports, and what it takes from them: `tf.nn.relu` gives `tensorflow.nn.relu`."""
        bound = {}
        for node in self.nodes:
            for alias, name in self.imported_by(node):
                is_root = isinstance(node, ast.Import) and name.startswith(f"{alias}.")
                bound[alias] = alias if is_root else name
        used = set(self.imports)
        for node in self.nodes:
            parts = []
            while isinstance(node, ast.Attribute):
                parts.append(node.attr)
                node = node.value
            if parts and isinstance(node, ast.Name) and node.id in bound:
                used.add(".".join([bound[node.id], *reversed(parts)]))
        return used


@functools.cache
def source_at(path: Path, module: str) -> Source:
    return Source(path, module)


@dataclass(frozen=True)
class Program:
    """`target` is a file, or with `as_module` a module's name. Python looks in `search_path`."""

    target: str
    search_path: Sequence[str]
    as_module: bool = False

    @property
    def folder(self) -> Path:
        """What Python puts first on the search path."""
        return Path.cwd() if self.as_module else Path(self.target).resolve().parent

    def find(self, module: str, installed: bool = False) -> Source | None:
        """The project's file for a module, or with `installed` also a library's."""
        parts = module.split(".")
        places = [
            Path(folder, *parts)
            for folder in self.search_path
            if installed or not (is_library(folder) or Path(folder, "os.py").is_file())
        ]
        if parts[0] == "sandbox" and parts[1:] and parts[1] in settings.current.add_ons:
            places.append(Path(settings.current.add_ons[parts[1]], *parts[2:]))
        files = (file for x in places for file in (x / "__init__.py", x.parent / f"{x.name}.py"))
        return next((source_at(file, module) for file in files if file.is_file()), None)

    @functools.cached_property
    def sources(self) -> list[Source]:
        """The script, and then each of the project's modules that it imports, however remotely."""
        if self.as_module:
            names = [f"{self.target}.__main__", *lineage(self.target)]
            found = [source for name in names if (source := self.find(name, installed=True))]
        else:
            found = [Source(Path(self.target).resolve(), "__main__")]
        asked = {source.module for source in found}
        for source in found:  # The list grows as it is walked.
            wanted = {module for name in source.imports for module in lineage(name)} - asked
            asked |= wanted
            found += filter(None, map(self.find, sorted(wanted)))
        return found

    def uses(self, *names: str) -> bool:
        """Whether any of its files imports or reads one of these dotted names, or a part of one."""
        prefixes = tuple(f"{name}." for name in names)
        return any(f"{x}.".startswith(prefixes) for source in self.sources for x in source.names)
