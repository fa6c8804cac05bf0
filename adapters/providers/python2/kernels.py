"""Python 2 in a function that Numba compiles, which can call only what Numba knows."""

import ast
import operator
from typing import Any

from ...hook.rewriting.nodes import Outline, Rewriter, load
from .runtime import divide, divide_in_place
from .syntax import futures_of, parse_python2


class _ForKernels(Rewriter):
    helper = "__python2__"
    floors = True

    def visit_Name(self, node: ast.Name) -> ast.expr:
        is_lost = node.id == "xrange" and node.id not in self.outline.bound
        return ast.copy_location(load("range"), node) if is_lost else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if self.floors and isinstance(node.op, ast.Div):
            return self.call("divide", node, node.left, node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        match self.generic_visit(node):
            case ast.AugAssign(ast.Name(name) as target, ast.Div(), divisor) if self.floors:
                quotient = self.call("divide_in_place", node, load(name), divisor)
                return ast.copy_location(ast.Assign([target], quotient), node)
        return node


def parse_kernels(source: bytes, path: str) -> ast.Module:
    if (tree := parse_python2(source, path)) is None:
        return ast.parse(source, path)
    rewriter = _ForKernels(Outline(tree))
    rewriter.floors = "division" not in futures_of(ast.unparse(tree))
    return ast.fix_missing_locations(rewriter.visit(tree))


def teach_division(numba: Any) -> None:
    def floors(*operands: Any) -> bool:
        return all(isinstance(getattr(x, "dtype", x), numba.types.Integer) for x in operands)

    def divided(left: Any, right: Any) -> Any:
        operate = operator.floordiv if floors(left, right) else operator.truediv
        return lambda left, right: operate(left, right)

    def divided_in_place(left: Any, right: Any) -> Any:
        operate = operator.ifloordiv if floors(left, right) else operator.itruediv
        return lambda left, right: operate(left, right)

    # Its check of signatures would stumble over the annotations.
    numba.extending.overload(divide, strict=False)(divided)
    numba.extending.overload(divide_in_place, strict=False)(divided_in_place)
