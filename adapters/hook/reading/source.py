"""One file of a project, as it can be read without running it."""

import ast
import contextlib
import functools
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ..registry import all_providers
from .python2 import is_python2_error

if TYPE_CHECKING:
    from ..notebooks.reading import Notebook

#: Each may make a tree of what today's Python does not parse. The provider of Python 2 adds one.
OLD_PARSERS: list[Callable[[bytes, str], ast.Module | None]] = []

_IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
_ERRORS_OF_AGE = {"ImportError", "ModuleNotFoundError", "NameError", "AttributeError"}
_ASKS_THE_RELEASE = re.compile(r"version|hasattr|\bpy_?[23]", re.IGNORECASE)

Result = TypeVar("Result")


@dataclass(frozen=True)
class Source:
    """`module` is its dotted name, and "__main__" for a script. `text` stands for its content."""

    path: Path
    module: str
    text: str | None = None

    @functools.cached_property
    def notebook(self) -> "Notebook | None":
        from ..notebooks.reading import is_notebook, read_notebook  # Children read no program.

        return read_notebook(self.path) if is_notebook(self.path) else None

    @functools.cached_property
    def content(self) -> bytes:
        text = self.notebook.script if self.notebook else self.text
        return self.path.read_bytes() if text is None else text.encode()

    @functools.cached_property
    def parsed(self) -> ast.Module | Exception:
        """Its syntax tree under today's Python, or the reason why there is none."""
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # Old docstrings are full of invalid escapes.
                return ast.parse(self.content if self.text is None else self.text, str(self.path))
        except (SyntaxError, ValueError, OSError, RecursionError) as error:
            return error

    @functools.cached_property
    def tree(self) -> ast.Module | None:
        """Its syntax tree under whichever Python takes it."""
        if not isinstance(self.parsed, Exception):
            return self.parsed
        all_providers()  # They add their parsers as they load.
        for parser in OLD_PARSERS if isinstance(self.parsed, SyntaxError) else ():
            with contextlib.suppress(SyntaxError, ValueError, RecursionError, ImportError):
                if tree := parser(self.content, str(self.path)):
                    return tree
        return None

    @property
    def is_python2(self) -> bool:
        """Whether it has syntax that only Python 2 took."""
        error = self.parsed
        return isinstance(error, SyntaxError) and is_python2_error(error, self.content)

    @functools.cached_property
    def nodes(self) -> list[ast.AST]:
        """Every node of the tree. A file that does not parse has none."""
        return list(ast.walk(self.tree)) if self.tree else []

    @functools.cached_property
    def guarded(self) -> set[ast.AST]:
        """The nodes inside a `try` that goes on after an ImportError."""
        blocks = (x for x in self.nodes if isinstance(x, ast.Try) and _survives(x, _IMPORT_ERRORS))
        return {node for block in blocks for line in block.body for node in ast.walk(line)}

    @functools.cached_property
    def sure_nodes(self) -> list[ast.AST]:
        """The nodes that tell its age: not those with which it caters to several releases."""
        unsure = {x for node in self.nodes if _caters_to_several(node) for x in ast.walk(node)}
        return [node for node in self.nodes if node not in unsure]

    def imported_by(self, node: ast.AST) -> Iterator[tuple[str, str]]:
        """Each name that an import statement binds, with the full dotted name that it asks for."""
        if isinstance(node, ast.Import):
            yield from ((x.asname or x.name.partition(".")[0], x.name) for x in node.names)
        elif isinstance(node, ast.ImportFrom):
            here = self.module.split(".") + ["__init__"] * (self.path.stem == "__init__")
            package = [*(here[: -node.level] if node.level else []), *filter(None, [node.module])]
            yield from ((x.asname or x.name, ".".join([*package, x.name])) for x in node.names)

    @functools.cached_property
    def _statements(self) -> list[ast.AST]:
        return [node for node in self.nodes if isinstance(node, ast.Import | ast.ImportFrom)]

    @functools.cached_property
    def imports(self) -> set[str]:
        """The dotted names in all its import statements. `from a import b` gives `a.b`."""
        return {name for node in self._statements for _, name in self.imported_by(node)}

    @functools.cached_property
    def aliases(self) -> dict[str, str]:
        """The dotted name that each imported name stands for."""
        bound = {}
        for node in self._statements:
            for alias, name in self.imported_by(node):
                is_root = isinstance(node, ast.Import) and name.startswith(f"{alias}.")
                bound[alias] = alias if is_root else name
        return bound

    @functools.cached_property
    def names(self) -> set[str]:
        """Its imports, and what it takes from them: `tf.nn.relu` gives `tensorflow.nn.relu`."""
        return self.names_in(self.nodes)

    def names_in(self, nodes: Iterable[ast.AST]) -> set[str]:
        used = set()
        for node in nodes:
            if isinstance(node, ast.Attribute):
                used.add(self.dotted(node))
            elif isinstance(node, ast.Import | ast.ImportFrom):
                used.update(name for _, name in self.imported_by(node))
        return used - {""}

    def dotted(self, node: ast.AST) -> str:
        """The full name of something that it took from an import, or else an empty text."""
        parts = []
        while isinstance(node, ast.Attribute):
            parts.append(node.attr)
            node = node.value
        if isinstance(node, ast.Name) and node.id in self.aliases:
            return ".".join([self.aliases[node.id], *reversed(parts)])
        return ""


def source_at(path: Path, module: str) -> Source:
    """A file is read once, unless it has changed."""
    try:
        status = path.stat()
    except OSError:
        return Source(path, module)
    return _source(path, module, status.st_mtime_ns, status.st_size)


@functools.lru_cache(maxsize=4096)
def _source(path: Path, module: str, *stamp: int) -> Source:
    return Source(path, module)


def once_for_each_file(read: Callable[[Source], Result]) -> Callable[[Source], Result]:
    """Launchers share their modules. A file that has changed has another tree."""
    cached = functools.lru_cache(maxsize=4096)(lambda source, tree: read(source))
    return functools.wraps(read)(lambda source: cached(source, source.tree))


def _survives(block: ast.Try, errors: set[str]) -> bool:
    for handler in block.handlers:
        kinds = ast.walk(handler.type or ast.Name("Exception"))
        if any(isinstance(kind, ast.Name) and kind.id in errors for kind in kinds):
            return not isinstance(handler.body[-1], ast.Raise)
    return False


def _caters_to_several(node: ast.AST) -> bool:
    if isinstance(node, ast.Try):
        # A long body with a general handler is a training loop that saves its work.
        is_short = len(node.body) <= 2 and not any(hasattr(x, "body") for x in node.body)
        return _survives(node, _ERRORS_OF_AGE | (_IMPORT_ERRORS if is_short else set()))
    return isinstance(node, ast.If | ast.IfExp) and any(
        _ASKS_THE_RELEASE.search(getattr(x, "attr", "") or getattr(x, "id", ""))
        for x in ast.walk(node.test)
    )
