"""Routes each place where a project iterates, or makes a dict or a set, through `runtime/`."""

import ast
import builtins
from typing import Any

from ...hook.rewriting.nodes import Rewriter, helper_called, unwrapped
from .runtime import dicts

# What iterates over its positional arguments. `max` and `min` do so only over a single one.
_ITERATING = """
    all any chain combinations cycle deque enumerate extend filter fromkeys ifilter imap islice
    iter izip join list map OrderedDict permutations product reduce sample sorted sum tuple zip
"""
_ITERATORS = frozenset(_ITERATING.split())
_VIEWS = "keys", "values", "items"
_LONG_LITERAL = 8


class Ordering(Rewriter):
    runtime = f"{__package__}.runtime"
    helper = "__python2__"
    _is_in_hash = False

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        """A key has to go on finding the strings and tuples that it is equal to."""
        outer, self._is_in_hash = self._is_in_hash, node.name == "__hash__"
        self.generic_visit(node)
        self._is_in_hash = outer
        return node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        is_hash = node.id == "hash" and not self._is_in_hash and isinstance(node.ctx, ast.Load)
        return self.call("called", node, node) if is_hash else node

    def _ordered(self, node: ast.expr) -> ast.expr:
        is_sequence = isinstance(node, ast.Constant | ast.List | ast.Tuple | ast.ListComp)
        if is_sequence or isinstance(node, ast.Starred) or helper_called(node) == "view_of":
            return node
        return self.call("ordered", node, node)

    def visit_For(self, node: Any) -> Any:
        self.generic_visit(node)
        node.iter = self._ordered(node.iter)
        return node

    visit_comprehension = visit_For

    def visit_Starred(self, node: ast.Starred) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            node.value = self._ordered(node.value)
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        self.generic_visit(node)
        if all(isinstance(target, ast.Tuple | ast.List) for target in node.targets):
            node.value = self._ordered(node.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        """Whether a key is there needs no order."""
        match self.generic_visit(node):
            case ast.Compare(_, [ast.In() | ast.NotIn()], [ast.Call() as keys]):
                if helper_called(keys) == "view_of":
                    keys.func = self.name("members", keys)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Del):
            node.value = self.call("shrinking", node.value, node.value)
        return node

    def visit_Dict(self, node: ast.Dict) -> ast.expr:
        self.generic_visit(node)
        return self.call("literal", node, node) if len(node.keys) >= _LONG_LITERAL else node

    def visit_Set(self, node: ast.Set) -> ast.expr:
        self.generic_visit(node)
        return self.call("OldSet", node, ast.List(node.elts, ast.Load()))

    def visit_SetComp(self, node: ast.SetComp) -> ast.expr:
        self.generic_visit(node)
        return self.call("OldSet", node, ast.ListComp(node.elt, node.generators))

    def _is_built_in(self, function: ast.expr) -> bool:
        name, outline = getattr(function, "id", ""), self.outline
        is_hidden = name in outline.bound or name in outline.imported or outline.starred
        return hasattr(builtins, name) and not is_hidden

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        function = unwrapped(node.func)
        name = getattr(function, "id", None) or getattr(function, "attr", None)
        match function:
            case ast.Attribute(owner) if name in _VIEWS and not node.args and not node.keywords:
                return self.call("view_of", node, owner, ast.Constant(name))
            case ast.Attribute(owner) if name in dicts.METHODS:
                node.func = self.call("method", function, owner, ast.Constant(name))
            case ast.Name("type") if len(node.args) == 1 and not node.keywords:
                return self.call("type_of", node, function, *node.args)
            case ast.Name("dict" | "set" | "isinstance"):
                node.func = self.call("called", function, node.func)
            case _ if name in _ITERATORS or (name in ("max", "min") and len(node.args) == 1):
                if self._is_built_in(function) and len(node.args) == 1:  # This way is faster.
                    node.args = [self._ordered(node.args[0])]
                else:
                    node.func = self.call("iterating", function, node.func)
        return node
