"""Routes indices and NumPy's changed functions through `runtime.py`, beside the operators."""

import ast
import copy
from typing import Any

from ...hook.rewriting.nodes import Outline, Steps, helper_called, is_dotted_name, unwrapped
from . import changes, replacing
from .operators import Operators, joined, literal


def _index_parts(index: ast.expr | None) -> list[ast.expr]:
    match index:
        case ast.Tuple(parts):
            return [x for part in parts for x in _index_parts(part)]
        case ast.Slice(lower, upper, step):
            return [x for part in (lower, upper, step) for x in _index_parts(part)]
    is_whole = index is None or isinstance(literal(index), int)
    is_other = isinstance(index, ast.Constant) and not isinstance(index.value, float)
    return [] if is_whole or is_other else [index]  # type: ignore[list-item]


def _may_be_a_list(index: ast.expr) -> bool:
    match index:
        case ast.BinOp(left, ast.Add(), right):
            return _may_be_a_list(left) and _may_be_a_list(right)
        case ast.BinOp(left, ast.Mult(), right):
            return ast.List in (type(left), type(right))
        case ast.Call(ast.Name("int" | "len" | "str" | "tuple")):
            return False
    return not isinstance(index, ast.Constant | ast.Tuple | ast.Slice | ast.UnaryOp | ast.BinOp)


def _is_short(container: ast.expr) -> bool:
    """Whether it may stand in both branches of a test, as `self.q` or `q[state]` may."""
    match container:
        case ast.Subscript(owner, ast.Name() | ast.Constant()):
            return is_dotted_name(owner)
    return is_dotted_name(container)


class NumPy1(Operators):
    def __init__(self, outline: Outline) -> None:
        super().__init__(outline)
        self._takes_floats = changes.takes_floats()
        self._takes_lists = changes.BOOLEAN_INDEX.applies
        names = [name.rpartition(".") for name in replacing.NAMES]
        self._functions = {name for _, _, name in names}
        # Whoever gets a ufunc may want more of it than to call it.
        self._handed_on = replacing.NAMES - {*changes.UFUNCS, *changes.ROUNDING}
        self._methods = {name for owner, _, name in names if owner != "builtins"}

    def _odd_parts(self, index: ast.expr) -> list[ast.expr]:
        """The parts of an index that NumPy may have taken otherwise."""
        if self._takes_floats:
            return _index_parts(index)
        return [index] if self._takes_lists and _may_be_a_list(index) else []

    def _make_indexable(self, node: ast.Subscript, variables: list[ast.expr]) -> None:
        """Only variables make up the index, so it can be read before the container."""
        container, odd = node.value, "FLOATS" if self._takes_floats else "LISTS"
        test = joined([self.class_among(x, odd) for x in variables], ast.Or)
        wrapped = self.call("indexable", container, copy.deepcopy(container))
        node.value = ast.copy_location(ast.IfExp(test, wrapped, container), container)

    def hold_index(self, target: ast.Subscript, steps: Steps) -> None:
        parts = self._odd_parts(target.slice)
        super().hold_index(target, steps)
        if parts:
            # A variable may have changed by the time that an augmented assignment stores.
            names = {getattr(part, "id", None) for part in parts}
            can_test = None not in names and not names & self.outline.volatile
            self._make_indexable(target, parts if can_test else [target.slice])

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        parts = [] if isinstance(node.ctx, ast.Del) else self._odd_parts(node.slice)
        can_test = _is_short(node.value) and all(isinstance(part, ast.Name) for part in parts)
        self.generic_visit(node)
        if parts and can_test:
            self._make_indexable(node, parts)
        elif parts and isinstance(node.ctx, ast.Load):
            return self.call("item", node, node.value, node.slice)
        elif parts:
            node.value = self.call("indexable", node.value, node.value)
        return node

    def visit_Assign(self, node: ast.Assign) -> Any:
        match node.targets:
            case [ast.Subscript(container, index) as target] if parts := self._odd_parts(index):
                if not (_is_short(container) and all(isinstance(x, ast.Name) for x in parts)):
                    steps = Steps(self.helper, node)
                    node.value = steps.hold(self.visit(node.value))
                    target.value = steps.hold(self.visit(container))
                    self.hold_index(target, steps)
                    steps.add(node)
                    return steps.finish()
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = self.outline.full_name(node.func).rpartition(".")[2]
        is_listed = name in (
            self._functions if isinstance(unwrapped(node.func), ast.Name) else self._methods
        )
        if is_listed and not helper_called(node):
            node.func = self.call("old", node.func, node.func)
        for i, argument in enumerate(node.args):  # As in `map(np.argsort, rows)`.
            if self.outline.full_name(argument) in self._handed_on:
                node.args[i] = self.call("old", argument, argument)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        name = self.outline.full_name(node) if isinstance(node.ctx, ast.Load) else ""
        self.generic_visit(node)
        if name in ("numpy.bool", "numpy.long") and changes.BUILT_IN_TYPES.applies:
            return self.call("built_in_type", node, node.value, ast.Constant(node.attr))
        return node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        match node:
            case ast.ImportFrom("numpy", [ast.alias("*")], 0) if changes.STAR_IMPORT.applies:
                return ast.copy_location(ast.Expr(self.call("import_all", node)), node)
        return node
