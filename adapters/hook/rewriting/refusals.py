"""Routes the lines that today's libraries may refuse through `behaviour.py`.

Replacing `np.array` itself would slow every library down and break Numba, and `float` or item
assignment cannot be replaced at all.
"""

import ast
from typing import Any

from .nodes import Rewriter, Steps, helper_called, unwrapped

_NUMPY_FUNCTIONS = """
    amax amin append argmax argmin array asanyarray asarray ascontiguousarray column_stack
    concatenate copy cumsum dstack expand_dims float32 float64 fromstring full histogram histogram2d
    hstack int8 int16 int32 linspace max mean median min nanpercentile ndim percentile quantile
    ravel repeat reshape resize roll save savez savez_compressed shape size squeeze stack std sum
    take tile transpose uint8 uint16 uint32 uint64 var vstack
"""
_MATH_FUNCTIONS = """
    acos asin atan atan2 ceil copysign cos cosh degrees erf exp fabs floor fmod hypot isfinite
    isinf isnan log log10 log1p log2 pow radians sin sinh sqrt tan tanh
"""
_FUNCTIONS = {
    "builtins": {"complex", "float", "int"},
    "math": set(_MATH_FUNCTIONS.split()),
    "numpy": {*_NUMPY_FUNCTIONS.split(), "float", "int"},
    "random": {"randint", "randrange", "sample", "seed"},
    "scipy.signal": {"lfilter"},
    "yaml": {"load"},
}
_METHODS = {"astype", "choice", "fill", "permutation"}
_ATTRIBUTES = {"getchildren", "getiterator", "itemset", "newbyteorder", "ptp", "tostring"}


def _is_text_or_nothing(node: ast.expr) -> bool:
    match node:
        case ast.Constant(str() | None) | ast.List([]) | ast.Call(ast.Name("str")):
            return True
    return False


def _may_be_one_cell(index: ast.expr) -> bool:
    parts = index.elts if isinstance(index, ast.Tuple) else [index]
    return not any(
        isinstance(x, ast.Slice) or (isinstance(x, ast.Constant) and isinstance(x.value, str))
        for x in parts
    )


def _can_be_repeated(node: ast.AST) -> bool:
    """Whether it only reads variables and computes with them."""
    if isinstance(node, ast.Call) and helper_called(node):
        return all(map(_can_be_repeated, node.args))
    acts = ast.Call, ast.Subscript, ast.NamedExpr, ast.Await, ast.Yield, ast.YieldFrom, ast.Lambda
    if isinstance(node, (*acts, ast.comprehension)):
        return False
    return all(map(_can_be_repeated, ast.iter_child_nodes(node)))


class Refusals(Rewriter):
    runtime = f"{__package__}.behaviour"
    helper = "__gymport__"

    def _is_listed(self, function: ast.expr) -> bool:
        module, _, name = self.outline.full_name(function).rpartition(".")
        is_bare = isinstance(unwrapped(function), ast.Name) and not module
        homes = ["builtins", *self.outline.starred] if is_bare else [module]
        return any(name in _FUNCTIONS.get(home, ()) for home in homes)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        function = unwrapped(node.func)
        match function, node.args:
            case ast.Name("exec"), _ if "exec" not in self.outline.bound:
                node.args = [ast.Starred(self.call("exec_arguments", node, *node.args), ast.Load())]
            case ast.Name("compile"), [_, _, ast.Constant("exec")] if not node.keywords:
                return self.call("compiled", node, node.func, *node.args[:2])
            case ast.Name("open"), [_, ast.Constant("U" | "rU" | "Ur") as mode, *_]:
                mode.value, self.changed = "r", True  # Text mode now always takes any line end.
            case ast.Name("map"), [mapped, _] if self._is_listed(mapped):
                node.args[0] = self.call("lenient", mapped, mapped)
            case ast.Attribute(_, name), _ if name in _METHODS:
                node.func = self.call("lenient", function, node.func)
            case ast.Name(name), _ if name in self.outline.bound and self._is_listed(function):
                node.func = self.call("lenient", function, node.func)
            case _, arguments if self._is_listed(function):
                is_unary = len(arguments) == 1 and not isinstance(arguments[0], ast.Starred)
                helper = "call_with" if is_unary and not node.keywords else "call"
                node.func, node.args = self.name(helper, node), [node.func, *arguments]
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if node.attr not in _ATTRIBUTES or not isinstance(node.ctx, ast.Load):
            return node
        return self.call("attribute", node, node.value, ast.Constant(node.attr))

    def visit_Assign(self, node: ast.Assign) -> Any:
        """`array[i] = x` goes into a `try`, which costs nothing until it fails."""
        target = node.targets[0]
        if len(node.targets) > 1 or not isinstance(target, ast.Subscript):
            return self.generic_visit(node)
        parts = [self.visit(x) for x in (node.value, target.value, target.slice)]
        node.value, target.value, target.slice = parts
        if isinstance(target.slice, ast.Constant) and isinstance(target.slice.value, str):
            return node
        steps = Steps(self.helper, node)
        if not all(map(_can_be_repeated, parts[1:])):
            parts = [steps.hold(x) for x in parts]
        elif not isinstance(node.value, ast.Name | ast.Constant):
            parts[0] = steps.hold(node.value)
        node.value, target.value, target.slice = parts
        mend = ast.If(self.call("store", node, *parts), [ast.Pass()], [ast.Raise()])
        handler = ast.ExceptHandler(self.name("REFUSALS", node), None, [mend])
        steps.add(ast.Try([node], [handler], [], []))
        return steps.finish()

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Store) and _may_be_one_cell(node.slice):
            node.value = self.call("cells", node.value, node.value)
        match node:
            case ast.Subscript(ast.Attribute(_, "data"), ast.Constant(0), ast.Load()):
                return self.call("first", node, node.value)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.BinOp(ast.Constant(str()), ast.Mod()):
                return self.call("formatted", node, node.left, node.right)
        return node

    def visit_If(self, node: Any) -> Any:
        self.generic_visit(node)
        node.test = self._condition(node.test)
        return node

    visit_IfExp = visit_While = visit_Assert = visit_If

    def _condition(self, test: ast.expr) -> ast.expr:
        """Only here must a comparison give one answer. Elsewhere today's array of them is valid."""
        match test:
            case ast.BoolOp():
                test.values = [self._condition(value) for value in test.values]
            case ast.UnaryOp(ast.Not()):
                test.operand = self._condition(test.operand)
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as operator], [right]):
                if _is_text_or_nothing(left) or _is_text_or_nothing(right):
                    name = "equal" if isinstance(operator, ast.Eq) else "unequal"
                    return self.call(name, test, left, right)
            case ast.Compare(left, [ast.In() | ast.NotIn() as operator], [right]):
                if isinstance(right, ast.Tuple | ast.List) and any(
                    map(_is_text_or_nothing, right.elts)
                ):
                    name = "among" if isinstance(operator, ast.In) else "not_among"
                    return self.call(name, test, left, right)
        return test
