"""Runs the passes that give a syntax tree the behaviour of the program's time."""

import ast
import builtins
import importlib
from types import CodeType, ModuleType
from typing import Any

from .. import settings, stack
from ..patches import Patches
from .nodes import Outline, Rewriter, import_first
from .refusals import Refusals

_passes: list[type[Rewriter]] = []


def use_pass(rewriter: type[Rewriter], patches: Patches) -> None:
    """Add a pass, for as long as the old imports are on. It may decide by the stack alone."""
    if rewriter not in _passes:
        _passes.append(rewriter)
        patches.undo.callback(_passes.remove, rewriter)
        offer_everywhere(rewriter.helper, rewriter.runtime, patches)


def offer_everywhere(helper: str, runtime: str, patches: Patches) -> None:
    """Keras stores the code of a lambda, and later runs it among globals of its own."""
    patches.replace(builtins, helper, importlib.import_module(runtime))


def passes() -> list[type[Rewriter]]:
    """Those for this run. A program that is plainly today's gets none."""
    return [*_passes, Refusals] if stack.current().is_old or not settings.current.is_read else []


def _run_passes(tree: ast.Module, is_file: bool = True) -> list[Rewriter]:
    outline = Outline(tree, is_file)
    rewriters = [kind(outline) for kind in passes()]
    for rewriter in rewriters:
        rewriter.visit(tree)
        ast.fix_missing_locations(tree)
    return [rewriter for rewriter in rewriters if rewriter.changed]


def rewrite(tree: ast.Module) -> bool:
    """Change the tree in place, and return whether anything in it needed that."""
    used = _run_passes(tree)
    for rewriter in used:
        import_first(tree, rewriter.runtime, rewriter.helper)
    return bool(used)


def self_contained(tree: ast.Module, path: Any) -> CodeType:
    """Rewritten code that has its helpers as constants, and so needs no name in its globals."""
    helpers = {x.helper: importlib.import_module(x.runtime) for x in _run_passes(tree, False)}
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ast.Name(name) as module) if name in helpers:
                node.value = ast.copy_location(ast.Constant(name), module)
    return _linked(compile(tree, path, "exec", dont_inherit=True), helpers)


def _linked(constant: Any, helpers: dict[str, ModuleType]) -> Any:
    if isinstance(constant, CodeType):
        return constant.replace(co_consts=tuple(_linked(x, helpers) for x in constant.co_consts))
    return helpers.get(constant, constant) if isinstance(constant, str) else constant
