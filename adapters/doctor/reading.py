"""What one file imports and uses, and when each of those lines runs."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from ..hook.reading.source import Source, once_for_each_file

# Calls that a library module makes as it loads.
_SET_UP = re.compile(r"register|append|insert|extend|update|use$|warn|set_?\w*$|^add|Config$")
_BINDS_UNSEEN = {"globals", "vars", "locals", "exec", "setattr"}


class When(IntEnum):
    ON_IMPORT = auto()
    AS_SCRIPT = auto()
    ON_CALL = auto()
    SOMETIMES = auto()


@dataclass(frozen=True)
class Mention:
    """A dotted name. In an import, `module` is the part of it that has to be a module."""

    name: str
    line: int
    when: When
    module: str = ""


@once_for_each_file
def timed_nodes(source: Source) -> list[tuple[ast.AST, When]]:
    """Each node with when it runs, but for those that the program can do without."""
    called = {getattr(x, "id", None) or getattr(x, "attr", None) for x in source.nodes}
    found: list[tuple[ast.AST, When]] = [(source.tree, When.ON_IMPORT)] if source.tree else []
    for node, when in found:  # The list grows as it is walked.
        parts = [(x, When.ON_IMPORT) for x in ast.iter_child_nodes(node)]
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                is_called = node.name in called or node.name == "__init__"
                inside = When.ON_CALL if is_called else When.SOMETIMES
                parts = [(x, inside if x in node.body else own) for x, own in parts]
            case ast.If() if _tests_main(node):
                parts = [(x, When.AS_SCRIPT) for x in node.body]
            case ast.If() if "TYPE_CHECKING" in (getattr(node.test, x, "") for x in ("id", "attr")):
                parts = []
            case ast.If() | ast.IfExp():
                parts = [(x, own if x is node.test else When.SOMETIMES) for x, own in parts]
            case ast.Lambda() | ast.BoolOp() | ast.ExceptHandler() | ast.Match():
                parts = [(x, When.SOMETIMES) for x, _ in parts]
            case ast.Try() if node.body[0] in source.guarded:
                # A long block is the program itself, with a handler that saves its work.
                is_probe = len(node.body) <= 3 or any(map(_is_import, node.body))
                parts = [] if is_probe else [(x, When.SOMETIMES) for x in node.body]
            case ast.Attribute() if source.dotted(node):
                parts = []
        found += [(x, max(when, own)) for x, own in parts]
    return sorted(found, key=lambda pair: getattr(pair[0], "lineno", 0))


def _is_import(node: ast.AST) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


@once_for_each_file
def imports_in(source: Source) -> list[Mention]:
    found = []
    for node, when in timed_nodes(source):
        match node:
            case ast.Import() | ast.ImportFrom():
                for _, name in source.imported_by(node):
                    module = name if isinstance(node, ast.Import) else name.rpartition(".")[0]
                    found.append(Mention(name, node.lineno, when, module))
            case ast.keyword("entry_point", ast.Constant(str(text))):
                module = text.partition(":")[0]  # gym imports it when the id is made.
                found.append(Mention(module, node.lineno, When.SOMETIMES, module))
    return [one for one in found if one.module]


@once_for_each_file
def uses_in(source: Source) -> list[Mention]:
    """What it takes from its imports. A name that it also binds to something else is left out."""
    bound = Counter(alias for alias, _ in {y for x in source.nodes for y in _bindings(source, x)})
    sure = set(source.sure_nodes)
    return [
        Mention(name, node.lineno, when)
        for node, when in timed_nodes(source)
        if isinstance(node, ast.Attribute | ast.Name) and isinstance(node.ctx, ast.Load)
        if (name := source.dotted(node)) and node in sure and bound[_first_name(node)] == 1
    ]


def _first_name(node: ast.expr) -> str:
    return _first_name(node.value) if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def _bindings(source: Source, node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each name that a node binds, and to what if that is an import."""
    match node:
        case ast.Name(name, ast.Store()) | ast.arg(name) | ast.ClassDef(name):
            yield name, ""
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
            yield name, ""
        case ast.Import() | ast.ImportFrom():
            for alias, name in source.imported_by(node):
                yield alias, alias if name.startswith(f"{alias}.") else name


@once_for_each_file
def _offered(source: Source) -> set[str] | None:
    names = {alias for node in source.nodes for alias, _ in _bindings(source, node)}
    read = {x.id for x in source.nodes if isinstance(x, ast.Name)}
    is_open = names & {"*", "__getattr__"} or read & _BINDS_UNSEEN or "sys.modules" in source.names
    return None if is_open or source.tree is None else names


def lacks(source: Source, name: str) -> bool:
    """Whether nothing in the module binds this name, as far as its text can show."""
    offered = _offered(source)
    return offered is not None and name not in (*offered, "*") and not name.startswith("__")


@once_for_each_file
def assigned_names(source: Source) -> set[str]:
    """The dotted names that it adds to other modules."""
    stored = (x for x in source.nodes if isinstance(getattr(x, "ctx", None), ast.Store))
    return {source.dotted(x) for x in stored if isinstance(x, ast.Attribute)} - {""}


def has_main(source: Source) -> bool:
    body = source.tree.body if source.tree else []
    return any(isinstance(x, ast.If) and _tests_main(x) for x in body)


def acts(source: Source) -> bool:
    """Whether it does more than define things."""
    return source.tree is not None and _acts(source.tree.body)


def _tests_main(node: ast.If) -> bool:
    return any(getattr(part, "value", None) == "__main__" for part in ast.walk(node.test))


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
