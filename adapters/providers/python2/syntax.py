"""Parses Python 2 into a Python 3 syntax tree whose nodes keep their lines. It needs fissix."""

import ast
import functools
import importlib
import io
import itertools
import re
import tempfile
import tokenize
import warnings
from pathlib import Path
from typing import Any

import fissix

# Those of fissix's fixers that change how a line is spelt. What it means is left to `meaning.py`.
_FIXERS = "except exec ne numliterals paren print raise repr throw tuple_params unicode"
# Python 2 took these as names. The suffix gets them past the parser.
_LATER_KEYWORDS, _SUFFIX = ("async", "await", "nonlocal"), "__was_a_name"
_LATER_NODES = (
    ast.AsyncFunctionDef
    | ast.JoinedStr
    | ast.MatMult
    | ast.NamedExpr
    | ast.Nonlocal
    | ast.YieldFrom
)
_FUTURES = re.compile(r"^from\s+__future__\s+import\s*(\([^)]*\)|(?:\\\n|[^#\n])*)", re.M)
_HIGH_BYTE = re.compile(r"(?<!\\)((?:\\\\)*)\\x(?=[89a-fA-F])")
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
    # Python 2 did not look at the bytes in a comment.
    encoding, _ = tokenize.detect_encoding(io.BytesIO(source).readline)
    text = io.TextIOWrapper(io.BytesIO(source), encoding, "replace").read()
    try:
        as_it_is = _parse(text, path)
    except SyntaxError as error:
        converted = _converted(text, path)
        if converted is None:
            raise _in_python2_terms(error, text, path) from None
        return converted
    if any(map(_is_only_in_python3, ast.walk(as_it_is))):
        return None
    # `print >>file, x` and `print (a) * 2` are Python 3 too, with another meaning.
    differs = _PRINTS_AS_A_STATEMENT.match(text) or _HIGH_BYTE.search(text)
    return _converted(text, path) if differs else as_it_is


def _is_only_in_python3(node: ast.AST) -> bool:
    has_later_field = any(getattr(node, x, None) for x in ("annotation", "returns", "kwonlyargs"))
    return has_later_field or isinstance(node, _LATER_NODES)


def futures_of(text: str) -> set[str]:
    """What a file imports from `__future__`."""
    return set(re.findall(r"\w+", " ".join(_FUTURES.findall(text))))


def _parse(text: str, path: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Of invalid escapes, which were valid then.
        return ast.parse(text, path)


def _old_tree(text: str) -> Any:
    """Raises fissix's own errors."""
    tool = _converter()
    features = futures_of(text)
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
    has_byte_strings = "unicode_literals" not in tree.future_features
    for leaf in tree.leaves():
        if re.fullmatch(r"0\d+[lL]", leaf.value):  # The fixer mends only one thing in a number.
            leaf.value = leaf.value[:-1]
        elif has_byte_strings and leaf.value.startswith(("'", '"')):
            leaf.value = _HIGH_BYTE.sub("\\1\0", leaf.value)  # The fixer would escape a `\u`.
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
    new_text = str(tree).replace("\0", "\\udc")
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
