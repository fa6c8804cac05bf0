"""Parses Python 2 into a Python 3 syntax tree whose nodes keep their lines. It needs fissix."""

import ast
import functools
import importlib
import itertools
import re
import tempfile
import warnings
from importlib.util import decode_source
from pathlib import Path
from typing import Any

import fissix

# Those of fissix's fixers that change how a line is spelt. What it means is left to `meaning.py`.
_FIXERS = "except exec ne numliterals paren print raise repr throw tuple_params unicode"
# Python 2 took these as names. The suffix gets them past the parser.
_LATER_KEYWORDS, _SUFFIX = ("async", "await", "nonlocal"), "__was_a_name"
_PRINTS_AS_A_STATEMENT = re.compile(
    r"^(?!.*from\s+__future__[^\n]*print_function).*\bprint\b", re.S
)


@functools.cache
def _converter() -> Any:
    try:
        importlib.import_module("fissix.pygram")
    except OSError:  # It stores its grammar as it loads, and the user's cache is read-only.
        with tempfile.TemporaryDirectory() as folder:
            fissix.CACHE_DIR = Path(folder)
            importlib.import_module("fissix.pygram")
    fixers = [f"fissix.fixes.fix_{name}" for name in _FIXERS.split()]
    return importlib.import_module("fissix.refactor").RefactoringTool(fixers)


def parse_python2(source: bytes, path: str) -> ast.Module | None:
    """None means that only Python 3 takes this file."""
    text = decode_source(source)
    try:
        as_it_is = _parse(text, path)
    except SyntaxError as error:
        converted = _converted(text, path)
        if converted is None:
            raise _in_python2_terms(error, text, path) from None
        return converted
    if any(isinstance(node, _ONLY_IN_PYTHON3) for node in ast.walk(as_it_is)):
        return None
    # `print >>file, x` and `print (a) * 2` are Python 3 too, with another meaning.
    return _converted(text, path) if _PRINTS_AS_A_STATEMENT.match(text) else as_it_is


_ONLY_IN_PYTHON3 = ast.AnnAssign, ast.AsyncFunctionDef, ast.JoinedStr, ast.Nonlocal, ast.YieldFrom


def _parse(text: str, path: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Of invalid escapes, which were valid then.
        return ast.parse(text, path)


def _old_tree(text: str) -> Any:
    """Raises fissix's own errors."""
    tool = _converter()
    features = importlib.import_module("fissix.refactor")._detect_future_features(text)
    grammar = tool.driver.grammar = tool.grammar.copy()
    for word in "nonlocal", *(["print"] if "print_function" in features else []):
        del grammar.keywords[word]
    tree = tool.driver.parse_string(text + "\n")
    tree.future_features = features
    return tree


def _mistake_in(text: str) -> tuple[Any, int | None]:
    """fissix's tree, or else None and the line at which it gave up, if it says."""
    from fissix.pgen2.parse import ParseError
    from fissix.pgen2.tokenize import TokenError

    try:
        return _old_tree(text), None
    except ParseError as error:
        return None, error.context[1][0]
    except (TokenError, SyntaxError):
        return None, None


def _in_python2_terms(error: SyntaxError, text: str, path: str) -> SyntaxError:
    """Python 3 stops at the first old line, which is seldom the wrong one."""
    _, line = _mistake_in(text)
    if line is None:
        return error
    return SyntaxError("invalid Python 2 syntax", (path, line, 0, None))


def _converted(text: str, path: str) -> ast.Module | None:
    tree, _ = _mistake_in(text)
    if tree is None:
        return None
    _converter().refactor_tree(tree, path)
    lines: dict[int, int] = {}
    at = 1
    for leaf in tree.leaves():
        if "\t" in leaf.prefix:
            leaf.prefix = leaf.prefix.expandtabs(8)
        if leaf.value.isspace():
            leaf.value = leaf.value.expandtabs(8)
        elif leaf.value in _LATER_KEYWORDS:
            leaf.value += _SUFFIX
        at += leaf.prefix.count("\n")
        if leaf.lineno and leaf.value.strip():
            lines.setdefault(at, leaf.lineno)
        at += leaf.value.count("\n")
    new_text = str(tree)
    try:
        module = _parse(new_text, path)
    except SyntaxError as error:
        line = lines.get(error.lineno or 0, error.lineno)
        raise SyntaxError(error.msg, (path, line, 0, None)) from None
    _put_back(module, lines, text.split("\n"), new_text.split("\n"))
    return module


def _put_back(module: ast.Module, known: dict[int, int], old: list[str], new: list[str]) -> None:
    """Give each node its original line, and the disguised names their spelling."""
    given = (known.get(line, 1) for line in range(len(new) + 1))
    lines = list(itertools.accumulate(given, max))
    node: Any
    for node in ast.walk(module):
        for field, value in ast.iter_fields(node):
            if isinstance(value, str) and value.endswith(_SUFFIX):
                setattr(node, field, value.removesuffix(_SUFFIX))
        if hasattr(node, "lineno"):
            if old[lines[node.lineno] - 1] != new[node.lineno - 1] or node.end_lineno > node.lineno:
                node.col_offset, node.end_col_offset = 0, len(old[lines[node.end_lineno] - 1])
            node.lineno, node.end_lineno = lines[node.lineno], lines[node.end_lineno]
