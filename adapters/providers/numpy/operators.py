"""Routes operators through `promotion.py`.

A test of the operands' classes comes first, so that the arithmetic of plain numbers costs no call.
"""

import ast
import copy
from collections.abc import Iterator
from typing import Any

from ...hook.rewriting.nodes import Outline, Rewriter, Steps, load
from . import changes

_OPERATORS: dict[type, str] = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.Pow: "pow"},
    **{ast.FloorDiv: "floordiv", ast.Mod: "mod", ast.LShift: "lshift", ast.RShift: "rshift"},
    **{ast.BitAnd: "and_", ast.BitOr: "or_", ast.BitXor: "xor"},
    **{ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"},
}
_SIGNED_FIRST = "and_", "floordiv", "lshift", "mod", "or_", "pow", "rshift", "xor"
_INSPECTING = {"dir", "eval", "exec", "f_locals", "globals", "locals", "vars"}
_COLLECTIONS = ast.Tuple, ast.List, ast.ListComp, ast.Dict, ast.DictComp, ast.Set, ast.SetComp


def literal(node: ast.expr) -> Any:
    """The value of a number in the source, or None."""
    match node:
        case ast.Constant(int() | float() as number) if abs(number) < 2**63:
            return number
        case ast.UnaryOp(ast.USub(), ast.Constant() as operand):
            return literal(operand) and -literal(operand)
    return None


def _is_no_number(node: ast.expr) -> bool:
    match node:
        case ast.Constant(value):
            return not isinstance(value, int | float | complex)
        case ast.Call(ast.Name("str")):
            return True
        case ast.BinOp(left, ast.Add() | ast.Mod()):
            return isinstance(left, ast.Constant | ast.BinOp) and _is_no_number(left)
    return isinstance(node, (ast.JoinedStr, *_COLLECTIONS))


def _is_exact(node: ast.expr) -> bool:
    """Whether it is a number that every float holds, so that comparing with it has not changed."""
    number = literal(node)
    return number is not None and abs(number) <= 256 and number * 8 % 1 == 0


def leaves_of(node: ast.expr) -> Iterator[ast.expr]:
    match node:
        case ast.BinOp(left, _, right):
            yield from (*leaves_of(left), *leaves_of(right))
        case ast.UnaryOp(_, operand):
            yield from leaves_of(operand)
        case ast.Constant():
            pass
        case _:
            yield node


def _pairing(operator: str) -> str:
    return "signed_pair" if operator in _SIGNED_FIRST else "pair"


def joined(tests: list[ast.expr], operator: type[ast.boolop] = ast.And) -> ast.expr:
    return ast.BoolOp(operator(), tests) if len(tests) > 1 else tests[0]


def _shows_its_variables(scope: ast.AST) -> bool:
    names = (getattr(node, "id", None) or getattr(node, "attr", None) for node in ast.walk(scope))
    return not _INSPECTING.isdisjoint(names)


class Operators(Rewriter):
    runtime = f"{__package__}.runtime"
    helper = "__numpy1__"

    def __init__(self, outline: Outline) -> None:
        super().__init__(outline)
        self._promotes = changes.PROMOTION.applies
        self._subtracts_booleans = changes.BOOLEAN_MINUS.applies
        self._is_guarded = False
        # Whether `:=` may keep an operand here, and whether it may in a loop that stands here.
        self._can_hold = self._loops_can_hold = False
        self._depth = 0

    def _visit_scope(self, node: Any, can_hold: bool = False, in_loops: bool = False) -> Any:
        outer = self._can_hold, self._loops_can_hold
        self._can_hold, self._loops_can_hold = can_hold, in_loops
        self.generic_visit(node)
        self._can_hold, self._loops_can_hold = outer
        return node

    visit_ClassDef = visit_Lambda = visit_arguments = _visit_scope
    visit_DictComp = visit_GeneratorExp = visit_ListComp = visit_SetComp = _visit_scope

    def visit_Module(self, node: ast.Module) -> Any:
        return self._visit_scope(
            node, False, self.outline.is_file and not _shows_its_variables(node)
        )

    def visit_FunctionDef(self, node: Any) -> Any:
        decorators, node.decorator_list = node.decorator_list, []
        self._visit_scope(node, not _shows_its_variables(node))
        node.decorator_list = list(map(self.visit, decorators))
        return node

    def visit_For(self, node: Any) -> Any:
        return self._visit_scope(node, self._can_hold or self._loops_can_hold)

    visit_AsyncFunctionDef, visit_While = visit_FunctionDef, visit_For

    def _guarded(self, node: Any, operands: list[ast.expr], slow: Any) -> ast.expr:
        """`slow` rewrites the node. Over plain variables alone, the node itself will do."""
        leaves = [leaf for operand in operands for leaf in leaves_of(operand)]
        if not leaves:
            return node
        if self._is_guarded:
            return slow(node)
        if all(isinstance(leaf, ast.Name) for leaf in leaves):
            variables = {ast.dump(leaf): leaf for leaf in leaves}.values()
            test = joined([self.class_among(variable, "PLAIN") for variable in variables])
            return ast.copy_location(ast.IfExp(test, node, self._otherwise(node, slow)), node)
        return self._holding(node, slow) if self._can_hold else slow(node)

    def _otherwise(self, node: ast.expr, slow: Any) -> Any:
        self._is_guarded = True
        rewritten = slow(copy.deepcopy(node))
        self._is_guarded = False
        return rewritten

    def _holding(self, node: Any, slow: Any) -> ast.expr:
        """Keep the operands in variables for the test. Only numbers stay there afterwards."""
        is_binary = isinstance(node, ast.BinOp)
        operands = [node.left, node.right] if is_binary else [node.left, *node.comparators]
        if len(operands) > 2:
            return slow(node)
        held, tests, later = [], [], []
        for i, operand in enumerate(operands):
            if isinstance(operand, ast.Name) and operand.id not in self.outline.volatile:
                later.append(self.class_among(operand, "NUMBERS"))
            elif literal(operand) is None:
                held.append(ast.Name(f"{self.helper}{self._depth}__", ast.Store()))
                self._depth += 1
                kept = ast.copy_location(ast.NamedExpr(held[-1], self.visit(operand)), operand)
                tests.append(self.class_among(kept, "NUMBERS"))
                operands[i] = ast.copy_location(load(held[-1].id), operand)
        self._depth -= len(held)
        node.left = operands[0]
        setattr(node, *("right", operands[1]) if is_binary else ("comparators", operands[1:]))
        both = [ast.BinOp(tests[0], ast.BitAnd(), tests[1])] if len(tests) == 2 else tests
        cleared = [ast.NamedExpr(name, ast.Constant(None)) for name in held]
        results = ast.Tuple([self._otherwise(node, slow), *cleared], ast.Load())
        otherwise = ast.Subscript(results, ast.Constant(0), ast.Load())
        return ast.copy_location(ast.IfExp(joined([*both, *later]), node, otherwise), node)

    def _paired(self, name: str, node: ast.expr, left: ast.expr, right: ast.expr) -> ast.expr:
        operands = self.call(_pairing(name), node, left, right)
        return self.call(name, node, ast.Starred(operands, ast.Load()))

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        is_same = any(map(_is_no_number, (node, node.left, node.right)))
        if not self._promotes or is_same or type(node.op) not in _OPERATORS:
            return self.generic_visit(node)
        return self._guarded(node, [node], self._operation)

    def _operation(self, node: ast.BinOp) -> ast.expr:
        name = _OPERATORS[type(node.op)]
        self.generic_visit(node)
        if literal(node.right) is not None:
            node.left = self._beside(name, node.left, node.right)
        elif literal(node.left) is not None:
            node.right = self._beside("mod" if name == "pow" else name, node.right, node.left)
        else:
            name = "subtract" if name == "sub" and self._subtracts_booleans else name
            return self._paired(name, node, node.left, node.right)
        return node

    def _beside(self, operator: str, operand: ast.expr, literal: ast.expr) -> ast.expr:
        if operator == "pow":
            return self.call("base", operand, operand, literal)
        pairing = [self.name("signed_pair", operand)] if operator in _SIGNED_FIRST else []
        return self.call("beside", operand, operand, literal, *pairing)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        if self._subtracts_booleans and isinstance(node.op, ast.USub) and literal(node) is None:
            return self.call("negative", node, node.operand)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        operands = [node.left, *node.comparators]
        links = zip(operands, node.ops, node.comparators, strict=False)
        if self._promotes and any(
            type(operator) in _OPERATORS and not any(_is_no_number(x) or _is_exact(x) for x in ends)
            for left, operator, right in links
            for ends in [(left, right)]
        ):
            return self._guarded(node, operands, self._comparison)
        return self.generic_visit(node)

    def _comparison(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if len(node.ops) == 1:
            return self._paired(_OPERATORS[type(node.ops[0])], node, node.left, *node.comparators)
        if all(type(operator) in _OPERATORS for operator in node.ops):
            node.left = self.call("widened", node.left, node.left)
            node.comparators = [self.call("widened", x, x) for x in node.comparators]
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if not self._promotes or type(node.op) not in _OPERATORS or _is_no_number(node.value):
            return self.generic_visit(node)
        steps, target, value = Steps(self.helper, node), node.target, self.visit(node.value)
        is_own = isinstance(target, ast.Name) and target.id not in self.outline.volatile
        if not isinstance(target, ast.Name):
            target.value = steps.hold(self.visit(target.value))
        if isinstance(target, ast.Subscript):
            self.hold_index(target, steps)
        read = copy.copy(target)
        read.ctx = ast.Load()
        left: Any = read if is_own else steps.hold(read)
        is_literal = literal(value) is not None
        right = value if is_literal or isinstance(value, ast.Name) else steps.hold(value)
        variable = ast.copy_location(ast.Name(left.id, ast.Store()), left)
        test = joined([self.class_among(x, "PLAIN") for x in [left, right][: 2 - is_literal]])
        plainly, otherwise = ast.AugAssign(variable, node.op, right), Steps(self.helper, node)
        pairing = _pairing(_OPERATORS[type(node.op)])
        partner = f"{self.helper}right__"
        operands = ast.Tuple([variable, ast.Name(partner, ast.Store())], ast.Store())
        otherwise.add(ast.Assign([operands], self.call(pairing, node, left, right)))
        otherwise.add(ast.AugAssign(variable, node.op, load(partner)))
        otherwise.add(ast.Delete([ast.Name(partner, ast.Del())]))
        steps.add(ast.If(test, [plainly], otherwise.finish()))
        if not is_own:
            steps.add(ast.Assign([target], left))
        return steps.finish()

    def hold_index(self, target: ast.Subscript, steps: Steps) -> None:
        target.slice = steps.hold(self.visit(target.slice))
