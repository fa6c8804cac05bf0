"""Gives the cells that an IPython shell runs from now on what a project's files get."""

import ast
import os
import sys
import warnings
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import compiling
from ..patches import Patches
from ..rewriting import transform


def running_shell() -> Any:
    """The IPython shell of this process, or None."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def running_notebook() -> Path | None:
    """The file of the notebook that this process is the kernel of, if Jupyter has said which."""
    names = shell.user_ns if (shell := running_shell()) else None
    if names is None:
        return None
    given = names.get("__vsc_ipynb_file__"), names.get("__session__")
    # The session's name may start at the server's folder, and the kernel starts in the notebook's.
    paths = [Path(x) for x in (*given, os.environ.get("JPY_SESSION_NAME")) if x]
    return next((x.resolve() for y in paths for x in (y, Path(y.name)) if x.is_file()), None)


def follow_shell(patches: Patches) -> None:
    shell = running_shell()
    if shell is not None and not isinstance(shell.compile.ast_parse, _CellParser):
        patches.replace(shell.compile, "ast_parse", _CellParser(shell))


class _CellParser:
    """Parses and rewrites a cell as a part of the whole, with the imports of the earlier ones."""

    def __init__(self, shell: Any) -> None:
        self._parse_plainly = shell.compile.ast_parse
        self._futures: set[str] = set()
        self._imports: dict[str, ast.stmt] = {}
        modules = {key: x for key, x in shell.user_ns.items() if isinstance(x, ModuleType)}
        for name, module in modules.items():
            self._note(ast.Import([ast.alias(module.__name__, name)]))

    def __call__(self, source: str, filename: str = "<unknown>", symbol: str = "exec") -> Any:
        if symbol != "exec":
            return self._parse_plainly(source, filename, symbol)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Old code is full of invalid escapes.
            tree = self._parse(source, filename)
        if not tree.body:
            return tree
        earlier = ast.If(ast.Constant(False), [*self._imports.values(), ast.Pass()], [])
        for node in ast.walk(tree):
            self._note(node)
        place = sum(getattr(x, "module", None) == "__future__" for x in tree.body)
        tree.body.insert(place, ast.fix_missing_locations(earlier))
        transform.rewrite(tree)
        tree.body.remove(earlier)
        return tree

    def _parse(self, source: str, filename: str) -> ast.Module:
        """In Python 2, what an earlier cell took from `__future__` decides what this one means."""
        start = f"from __future__ import {', '.join(sorted(self._futures))}" * bool(self._futures)
        if not start:
            return compiling.parse(source.encode(), filename)
        try:
            tree = compiling.parse(f"{start}\n{source}".encode(), filename)
        except SyntaxError as error:
            error.lineno = error.end_lineno = (error.lineno or 2) - 1
            raise
        return ast.increment_lineno(tree, -1)

    def _note(self, node: ast.AST) -> None:
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            self._futures |= {alias.name for alias in node.names}
        elif isinstance(node, ast.Import | ast.ImportFrom):
            self._imports.pop(ast.dump(node), None)  # The last one to bind a name counts.
            self._imports[ast.dump(node)] = node
