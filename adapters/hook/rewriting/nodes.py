"""The base of every pass over a syntax tree.

Each new node keeps the position of the one that it wraps, so that a traceback shows the project's
own line.
"""

import ast
import copy
from typing import Any

_ANNOTATIONS = "annotation", "returns", "pattern", "type_params"
# Helpers that stand around a function, and give one that is called in the same way.
_WRAPPERS = "iterating", "lenient", "old", "old_divide"


def load(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def is_dotted_name(node: ast.expr) -> bool:
    return is_dotted_name(node.value) if isinstance(node, ast.Attribute) else type(node) is ast.Name


def helper_called(node: ast.AST) -> str | None:
    """The name of the function, if this is a call that a pass has added."""
    match node:
        case ast.Call(ast.Attribute(ast.Name(module), name)) if module.startswith("__"):
            return name if module.endswith("__") else None
    return None


def unwrapped(function: Any) -> ast.expr:
    """A function as the source spells it."""
    return unwrapped(function.args[0]) if helper_called(function) in _WRAPPERS else function


def put_first(tree: ast.Module, source: str) -> None:
    """Add statements at the top of a file, after what has to come first."""
    start = int(ast.get_docstring(tree, clean=False) is not None)
    while start < len(tree.body) and getattr(tree.body[start], "module", None) == "__future__":
        start += 1
    header = ast.parse(source)
    for node in ast.walk(header) if start < len(tree.body) else ():
        ast.copy_location(node, tree.body[start])
    tree.body[start:start] = header.body


def import_first(tree: ast.Module, module: str, name: str) -> None:
    # It is declared global for the sake of `exec`, which may keep its locals apart.
    put_first(tree, f"global {name}; import {module} as {name}")


def is_header(statement: ast.stmt) -> bool:
    """Whether it is an import from `__future__`, or that of a pass's runtime."""
    match statement:
        case ast.Import([ast.alias(module, str(name))]):
            return module.startswith("gymport.") and name.startswith("__")
    return getattr(statement, "module", None) == "__future__"


class Outline:
    """What a file imports and binds, in any of its scopes."""

    def __init__(self, tree: ast.Module, is_file: bool = True) -> None:
        #: Otherwise it is text for `exec`, whose variables someone may be about to read.
        self.is_file = is_file
        #: The dotted name behind each imported one.
        self.imported = {"np": "numpy"}
        #: The modules of which it imports everything.
        self.starred: set[str] = set()
        #: The names that it assigns or defines.
        self.bound: set[str] = set()
        #: The names that a call or an expression may assign.
        self.volatile: set[str] = set()
        for node in ast.walk(tree):
            match node:
                case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name):
                    self.bound.add(name)
                case ast.Import(names):
                    self.imported |= {x.asname: x.name for x in names if x.asname}
                case ast.ImportFrom(module, [ast.alias("*")]):
                    self.starred.add(module or "")
                case ast.ImportFrom(module, names):
                    self.imported |= {x.asname or x.name: f"{module}.{x.name}" for x in names}
                case ast.Global(shared) | ast.Nonlocal(shared):
                    self.volatile.update(shared)
                case ast.NamedExpr(ast.Name(name)):
                    self.volatile.add(name)

    def full_name(self, node: ast.expr) -> str:
        """`np.linalg.svd` gives "numpy.linalg.svd", and `f().x` gives ".x"."""
        match unwrapped(node):
            case ast.Name(name):
                return self.imported.get(name, name)
            case ast.Attribute(owner, name):
                return f"{self.full_name(owner)}.{name}"
        return ""


class Rewriter(ast.NodeTransformer):
    #: The module that rewritten lines call, and the name under which they know it.
    runtime: str
    helper: str

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.changed = False

    def generic_visit(self, node: ast.AST) -> Any:
        """Annotations may be read as text, and a pattern takes no call."""
        for field, value in ast.iter_fields(node):
            if field in _ANNOTATIONS:
                continue
            if isinstance(value, ast.AST):
                setattr(node, field, self.visit(value))
            elif isinstance(value, list):
                results = [self.visit(x) if isinstance(x, ast.AST) else x for x in value]
                value[:] = [y for x in results for y in (x if isinstance(x, list) else [x])]
        return node

    def visit_Constant(self, node: ast.AST) -> Any:
        return node

    visit_Load = visit_Store = visit_Constant

    def name(self, name: str, place: Any) -> ast.Attribute:
        """One of the runtime's names."""
        self.changed = True
        node = ast.copy_location(ast.Attribute(load(self.helper), name, ast.Load()), place)
        # Python reports a call of an attribute on the line where that attribute ends.
        if hasattr(place, "lineno"):
            node.end_lineno, node.end_col_offset = place.lineno, place.col_offset + len(name)
        return node

    def call(self, name: str, place: Any, *arguments: ast.expr) -> ast.Call:
        return ast.copy_location(ast.Call(self.name(name, place), list(arguments), []), place)

    def class_among(self, variable: ast.expr, classes: str) -> ast.expr:
        """A test that costs no call. `type` itself may be one of the project's variables."""
        kind = ast.Attribute(copy.copy(variable), "__class__", ast.Load())
        test = ast.Compare(kind, [ast.In()], [self.name(classes, variable)])
        return ast.copy_location(test, variable)


class Steps:
    """The statements that replace one. Their temporary variables are gone afterwards."""

    def __init__(self, helper: str, place: ast.stmt) -> None:
        self._prefix, self._place = helper[:-1], place
        self._names: list[str] = []
        self._statements: list[ast.stmt] = []

    def hold(self, value: ast.expr) -> ast.Name:
        """Evaluate something now, and give the variable that keeps it."""
        self._names.append(name := f"{self._prefix}{len(self._names)}__")
        self.add(ast.Assign([ast.Name(name, ast.Store())], value))
        return ast.copy_location(load(name), value)

    def add(self, statement: ast.stmt) -> None:
        self._statements.append(ast.copy_location(statement, self._place))

    def finish(self) -> list[ast.stmt]:
        if self._names:
            self.add(ast.Delete([ast.Name(name, ast.Del()) for name in self._names]))
        return self._statements
