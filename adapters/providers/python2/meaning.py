"""Makes a syntax tree mean what it meant to Python 2, by routing it through `runtime/`."""

import ast
from pathlib import Path
from typing import Any

from ...hook.rewriting.nodes import Outline, Steps
from .ordering import Ordering
from .runtime import attributes, functions

_RUNTIME = f"{__package__}.runtime"
_HELPER = "__python2__"
_ORDERINGS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}


def restore_meaning(tree: ast.Module, path: str) -> None:
    body = tree.body
    futures = [x for x in body if isinstance(x, ast.ImportFrom) and x.module == "__future__"]
    start = len(futures) + (ast.get_docstring(tree, clean=False) is not None)
    if start == len(body):
        return
    restorer = _Restorer({alias.name for x in futures for alias in x.names}, Path(path).parent)
    first = body[start]
    outline = Outline(tree)
    restorer.visit(tree)
    ast.fix_missing_locations(tree)
    Ordering(outline).visit(tree)
    header = f"global {_HELPER}; import {_RUNTIME} as {_HELPER}"
    tree.body[start:start] = _statements(header, first)
    ast.fix_missing_locations(tree)


def _statements(source: str, place: ast.AST) -> list[Any]:
    module = ast.parse(source)
    for node in ast.walk(module):
        ast.copy_location(node, place)
    return module.body


def _helper(name: str, place: Any, *arguments: ast.expr) -> ast.expr:
    function: Any = _statements(f"{_HELPER}.{name}", place)[0].value
    # Python reports a call of an attribute on the line where that attribute ends.
    for node in function, function.value:
        node.end_lineno, node.end_col_offset = place.lineno, place.col_offset + len(name)
    return (
        ast.copy_location(ast.Call(function, list(arguments), []), place) if arguments else function
    )


def _yields(node: ast.AST) -> bool:
    own = (x for x in ast.iter_child_nodes(node) if not isinstance(x, ast.FunctionDef | ast.Lambda))
    return isinstance(node, ast.Yield) or any(map(_yields, own))


class _Restorer(ast.NodeTransformer):
    def __init__(self, futures: set[str], folder: Path) -> None:
        self._class_variables: set[str] = set()
        self._floors = "division" not in futures
        self._prints_by_statement = "print_function" not in futures
        is_package = (folder / "__init__.py").is_file()
        self._imports_siblings = is_package and "absolute_import" not in futures

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if not isinstance(node.ctx, ast.Load):
            return node
        if node.id in functions.LOST and node.id not in self._class_variables:
            # Not a global of the module, since rllab's `stub(globals())` would replace it.
            look_up = _statements(f"lambda: {node.id}", node)[0].value
            return _helper("lost", node, look_up, ast.Constant(node.id))
        return _helper("old", node, node) if node.id in functions.CHANGED else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            return node
        if node.attr == "divide":
            return _helper("old_divide", node, node)
        if node.attr in attributes.NAMES:
            return _helper("attribute", node, node.value, ast.Constant(node.attr))
        return _helper("old", node, node) if node.attr in functions.CHANGED_IN_MODULES else node

    def visit_Expr(self, node: ast.Expr) -> ast.stmt | list[ast.stmt]:
        match self.generic_visit(node):
            case ast.Expr(ast.Call(ast.Name("print"), items, keywords)) if (
                self._prints_by_statement
            ):
                options = {keyword.arg: keyword.value for keyword in keywords}
                file = options.get("file", ast.Constant(None))
                steps = Steps(_HELPER, node)
                file = file if isinstance(file, ast.Constant) else steps.hold(file)
                calls = [_helper("print_item", node, file, item) for item in items]
                for call in calls + ([] if "end" in options else [_helper("end_line", node, file)]):
                    steps.add(ast.Expr(call))
                return steps.finish()
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Div) and self._floors:
            return _helper("divide", node, node.left, node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        if not (isinstance(node.op, ast.Div) and self._floors):
            return node
        if isinstance(node.target, ast.Name):
            dividend = ast.Name(node.target.id, ast.Load())
            quotient = _helper("divide_in_place", node, dividend, node.value)
            return ast.copy_location(ast.Assign([node.target], quotient), node)
        node.target.value = _helper("Dividends", node, node.target.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if len(node.ops) == 1 and (name := _ORDERINGS.get(type(node.ops[0]))):
            return _helper(name, node, node.left, node.comparators[0])
        return node

    def _visit_scope(self, node: ast.AST, class_variables: set[str]) -> None:
        """A lambda in a class's body would not see the variables of that class."""
        outer, self._class_variables = self._class_variables, class_variables
        self.generic_visit(node)
        self._class_variables = outer

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.stmt:
        targets = [x for line in node.body for x in getattr(line, "targets", [line])]
        self._visit_scope(node, {getattr(x, "id", getattr(x, "name", "")) for x in targets})
        for statement in node.body:
            match statement:
                case ast.Assign([ast.Name("__metaclass__")], metaclass):
                    node.keywords.append(ast.keyword("metaclass", metaclass))
        node.decorator_list.append(_helper("old_class", node))
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        """A StopIteration inside a generator used to end it."""
        self._visit_scope(node, set())
        if _yields(node):
            start = ast.get_docstring(node, clean=False) is not None
            (guard,) = _statements("try: pass\nexcept StopIteration: return", node.body[start])
            guard.body, node.body[start:] = node.body[start:], [guard]
        return node

    def _beside_first(self, module: str, relative: str, absolute: ast.stmt) -> ast.stmt:
        if not self._imports_siblings:
            return absolute
        test = f"{_HELPER}.is_sibling(__package__, {module.partition('.')[0]!r})"
        (choice,) = _statements(f"if {test}: {relative}", absolute)
        choice.orelse = [absolute]
        return choice

    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        statements = []
        for alias in node.names:
            load = f"{_HELPER}.import_module('.{{}}', __package__)".format
            first = alias.name.partition(".")[0]
            relative = f"{load(alias.name)}; {first} = {load(first)}"
            if alias.asname:
                relative = f"{alias.asname} = {load(alias.name)}"
            absolute = ast.copy_location(ast.Import([alias]), node)
            statements.append(self._beside_first(alias.name, relative, absolute))
        return statements

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        if node.level or node.module == "__future__":
            return node
        relative = ast.unparse(ast.ImportFrom(node.module, node.names, 1))
        return self._beside_first(str(node.module), relative, node)
