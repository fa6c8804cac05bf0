"""Routes the lines that relied on removed behaviour through `behaviour.py`, in memory.

Replacing `np.array` itself would slow every library down and break Numba, and `float` or item
assignment cannot be replaced at all. Each new node keeps the position of the one that it wraps, so
that a traceback shows the project's own line.
"""

import ast
from typing import Any

# The name under which rewritten code knows `behaviour.py`.
HELPER = "__gymport__"
_BEHAVIOUR = f"{__package__}.behaviour"

_NUMPY_FUNCTIONS = """
    amax amin append argmax argmin array asanyarray asarray ascontiguousarray column_stack
    concatenate copy cumsum dstack float32 float64 fromstring histogram histogram2d hstack linspace
    max mean median min nanpercentile ndim percentile quantile ravel reshape save savez
    savez_compressed shape size squeeze stack std sum transpose var vstack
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
    "yaml": {"load"},
}
_METHODS = {"choice", "fill", "permutation"}
_ATTRIBUTES = {"getchildren", "getiterator", "itemset", "newbyteorder", "ptp", "tostring"}


def rewrite(tree: ast.Module) -> bool:
    """Change the tree in place, and return whether anything in it needed that."""
    imports = [x for x in ast.walk(tree) if isinstance(x, ast.Import | ast.ImportFrom)]
    # Numba compiles from bytecode, and could not follow the calls that this adds.
    if any(module.partition(".")[0] == "numba" for x in imports for module in _modules(x)):
        return False
    rewriter = _Rewriter(imports)
    rewriter.visit(tree)
    if rewriter.changed:
        _import_helper(tree)
    return rewriter.changed


def _modules(statement: ast.Import | ast.ImportFrom) -> list[str]:
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    return [statement.module or ""]


def _import_helper(tree: ast.Module) -> None:
    start = int(ast.get_docstring(tree, clean=False) is not None)
    while getattr(tree.body[start], "module", None) == "__future__":
        start += 1
    # It is declared global for the sake of `exec`, which may keep its locals apart.
    header = ast.parse(f"global {HELPER}; import {_BEHAVIOUR} as {HELPER}")
    for node in ast.walk(header):
        ast.copy_location(node, tree.body[start])
    tree.body[start:start] = header.body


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


class _Rewriter(ast.NodeTransformer):
    def __init__(self, imports: list[ast.Import | ast.ImportFrom]) -> None:
        self.changed = False
        # The functions that each name of a module leads to, and those that have bare names.
        self._through = {**_FUNCTIONS, "np": _FUNCTIONS["numpy"]}
        self._bare = set(_FUNCTIONS["builtins"])
        for statement in imports:
            for alias in statement.names:
                self._note(statement, alias)

    def _note(self, statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> None:
        bound = alias.asname or alias.name
        if isinstance(statement, ast.Import):
            if alias.name in _FUNCTIONS:
                self._through[bound] = _FUNCTIONS[alias.name]
        elif functions := _FUNCTIONS.get(statement.module or ""):
            if alias.name == "*":
                self._bare |= functions
            elif alias.name in functions:
                self._bare.add(bound)

    def _helper(self, name: str, place: ast.expr, *arguments: ast.expr) -> ast.Call:
        self.changed = True
        module = ast.copy_location(ast.Name(HELPER, ast.Load()), place)
        function = ast.copy_location(ast.Attribute(module, name, ast.Load()), place)
        # Python reports a call of an attribute on the line where that attribute ends.
        function.end_lineno, function.end_col_offset = place.lineno, place.col_offset + len(name)
        return ast.copy_location(ast.Call(function, list(arguments), []), place)

    def _has_changed(self, function: ast.expr) -> bool:
        match function:
            case ast.Name(name):
                return name in self._bare
            case ast.Attribute(ast.Name(module), name) if name in self._through.get(module, ()):
                return True
            case ast.Attribute(_, name):
                return name in _METHODS
        return False

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("exec"), [source, *_]) if not isinstance(source, ast.Starred):
                node.args[0] = self._helper("executable", source, source)
            case ast.Call(ast.Name("open"), [_, ast.Constant("U" | "rU" | "Ur") as mode, *_]):
                mode.value, self.changed = "r", True  # Text mode now always takes any line end.
            case ast.Call(ast.Name("map"), [function, _]) if self._has_changed(function):
                node.args[0] = self._helper("lenient", function, function)
            case ast.Call(function, arguments, keywords) if self._has_changed(function):
                node = self._helper("call", node, function, *arguments)
                node.keywords = keywords
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if node.attr not in _ATTRIBUTES or not isinstance(node.ctx, ast.Load):
            return node
        name = ast.copy_location(ast.Constant(node.attr), node)
        return self._helper("attribute", node, node.value, name)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Store) and _may_be_one_cell(node.slice):
            node.value = self._helper("cells", node.value, node.value)
        match node:
            case ast.Subscript(ast.Attribute(_, "data"), ast.Constant(0), ast.Load()):
                return self._helper("first", node, node.value)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.BinOp(ast.Constant(str()), ast.Mod()):
                return self._helper("formatted", node, node.left, node.right)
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
                    return self._helper(name, test, left, right)
            case ast.Compare(left, [ast.In() | ast.NotIn() as operator], [right]):
                if isinstance(right, ast.Tuple | ast.List) and any(
                    map(_is_text_or_nothing, right.elts)
                ):
                    name = "among" if isinstance(operator, ast.In) else "not_among"
                    return self._helper(name, test, left, right)
        return test
