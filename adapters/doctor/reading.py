"""The imports of one file, and whether it does anything when it is run."""

import ast
import contextlib
import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from ..legacy.program import Source
from ..legacy.python2.signs import is_python2

MAX_BYTES = 5_000_000

_IMPORT_LINE = re.compile(r"^([ \t]*)((?:from [\w.]+ )?import (?:\([^)]*\)|(?:.*\\\n)*.*))", re.M)
_CATCH_ALL = {"BaseException", "Exception", "ImportError", "ModuleNotFoundError"}
# Calls that a library module makes as it loads.
_SET_UP = re.compile(r"register|append|insert|extend|update|use$|warn|set_?\w*$|^add|Config$")


class When(Enum):
    """When an import statement runs."""

    ON_IMPORT = auto()
    AS_SCRIPT = auto()
    ON_CALL = auto()
    SOMETIMES = auto()
    OPTIONAL = auto()  # The program goes on without it.


@dataclass(frozen=True)
class Import:
    """`module` has to be a module. `name` is that, or something in it."""

    module: str
    name: str
    line: int
    when: When
    is_relative: bool


@dataclass(frozen=True)
class File:
    source: Source

    @functools.cached_property
    def parsed(self) -> ast.Module | Exception:
        with contextlib.suppress(OSError):
            if self.source.path.stat().st_size > MAX_BYTES:
                return ValueError(f"it has more than {MAX_BYTES:,} bytes")
        return self.source.parsed

    @functools.cached_property
    def is_python2(self) -> bool:
        """Whether it fails to parse only because it is written in Python 2."""
        return isinstance(self.parsed, SyntaxError) and is_python2(self.source.path.read_bytes())

    @functools.cached_property
    def imports(self) -> list[Import]:
        if isinstance(self.parsed, Exception):
            statements = _salvaged_imports(self.source.path, self.parsed)
        else:
            statements = _imports_in(self.parsed.body, When.ON_IMPORT)
        return [
            Import(
                name if isinstance(node, ast.Import) else name.rpartition(".")[0],
                name,
                node.lineno,
                when,
                bool(getattr(node, "level", 0)),
            )
            for node, when in statements
            for _, name in self.source.imported_by(node)
        ]

    @functools.cached_property
    def has_main(self) -> bool:
        if isinstance(self.parsed, Exception):
            return False
        return any(isinstance(x, ast.If) and _tests_main(x) for x in self.parsed.body)

    @functools.cached_property
    def acts(self) -> bool:
        """Whether it does more than define things. For a file that does not parse, it may."""
        return isinstance(self.parsed, Exception) or _acts(self.parsed.body)

    @property
    def nodes(self) -> list[ast.AST]:
        return [] if isinstance(self.parsed, Exception) else self.source.nodes

    @functools.cached_property
    def used_names(self) -> set[str]:
        """The dotted names that it reads. What it only imports is left out."""
        read = {node.id for node in self.nodes if isinstance(node, ast.Name)}
        bound = (pair for node in self.nodes for pair in self.source.imported_by(node))
        unused = {name for alias, name in bound if alias not in read and alias != "*"}
        return self.source.names - unused if self.nodes else {one.name for one in self.imports}


def _tests_main(node: ast.If) -> bool:
    return any(getattr(part, "value", None) == "__main__" for part in ast.walk(node.test))


def _later(first: When, second: When) -> When:
    return max(first, second, key=lambda when: when.value)


def _imports_in(body: Sequence[ast.AST], when: When) -> Iterator[tuple[ast.stmt, When]]:
    for node in body:
        match node:
            case ast.Import() | ast.ImportFrom():
                yield node, when
            case ast.Expr(ast.Call(function, _, keywords)) if called_name(function) == "register":
                # gym imports an env's module when its id is made.
                values = (getattr(x.value, "value", "") for x in keywords if x.arg == "entry_point")
                for module in (text.partition(":")[0] for text in values if isinstance(text, str)):
                    statement = ast.copy_location(ast.Import([ast.alias(module)]), node)
                    yield statement, _later(when, When.SOMETIMES)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                yield from _imports_in(node.body, _later(when, When.ON_CALL))
            case ast.If() if _tests_main(node):
                yield from _imports_in(node.body, _later(when, When.AS_SCRIPT))
            case ast.If():
                if "TYPE_CHECKING" not in ast.dump(node.test):
                    yield from _imports_in(node.body + node.orelse, _later(when, When.SOMETIMES))
            case ast.Try() if any(map(_goes_on_without, node.handlers)):
                for part in node.body, *(handler.body for handler in node.handlers):
                    yield from _imports_in(part, When.OPTIONAL)
            case ast.Try() | ast.With() | ast.For() | ast.While() | ast.ClassDef():
                yield from _imports_in(node.body, when)


def _goes_on_without(handler: ast.ExceptHandler) -> bool:
    caught = {getattr(x, "id", "") for x in ast.walk(handler.type)} if handler.type else _CATCH_ALL
    return bool(caught & _CATCH_ALL) and not isinstance(handler.body[-1], ast.Raise)


def _salvaged_imports(path: Path, error: Exception) -> Iterator[tuple[ast.stmt, When]]:
    """Import statements read the same in Python 2, and survive a mistake elsewhere in the file."""
    text = path.read_text("utf-8-sig", "replace") if isinstance(error, SyntaxError) else ""
    line, read_to = 1, 0
    for found in _IMPORT_LINE.finditer(text):
        line, read_to = line + text.count("\n", read_to, found.start()), found.start()
        with contextlib.suppress(SyntaxError, ValueError):
            node = ast.parse(found[2]).body[0]
            node.lineno = line
            yield node, When.SOMETIMES if found[1] else When.ON_IMPORT


def _acts(body: Sequence[ast.stmt]) -> bool:
    for node in body:
        match node:
            case ast.Expr(ast.Call(function)) if not _SET_UP.search(called_name(function)):
                return True
            case ast.For() | ast.While() | ast.With() | ast.If() | ast.Try() if _acts(node.body):
                return True
    return False


def called_name(function: ast.expr) -> str:
    """`load` for `joblib.load` and for `load`."""
    return getattr(function, "attr", None) or getattr(function, "id", "")
