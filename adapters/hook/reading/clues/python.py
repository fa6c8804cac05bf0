"""The clues to Python itself. Python 2 divides otherwise, so it takes good evidence."""

import ast
import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path

from ..program import Program
from ..project import is_shared_folder, python_files
from ..python2 import RENAMED_MODULES
from ..source import Source, source_at
from .reader import Reader, Signs, drop

SYNTAX = "the syntax of Python 2"
_SHEBANG, _ELSEWHERE = "python2 in its first line", "Python 2, as most of the project does"
_PRINT = "print() with several arguments"
_BUILTINS = ("xrange", "raw_input", "unicode", "basestring", "unichr", "execfile", "long")
_METHODS = ("has_key", "iteritems", "iterkeys", "itervalues")
# Projects have modules of their own under the other names.
_MODULES = [x for x in RENAMED_MODULES if x not in ("commands", "exceptions", "thread")]
_OF_2 = [*_BUILTINS, *(f".{name}()" for name in _METHODS), *_MODULES, _SHEBANG]
_OF_3 = {
    ">=3.10": ["match"],
    ">=3.8": [":="],
    ">=3.7": ["dataclasses", "__future__.annotations", "gymnasium"],
    ">=3.6": ["an f-string", "an annotated variable", "stable_baselines3"],
    ">=3": ["annotations", "super()", "nonlocal", "yield from", "@", "print(end=)"],
}
_SYNTAX_OF_3 = {
    ast.Match: "match",
    ast.NamedExpr: ":=",
    ast.JoinedStr: "an f-string",
    ast.AnnAssign: "an annotated variable",
    ast.Nonlocal: "nonlocal",
    ast.YieldFrom: "yield from",
    ast.MatMult: "@",
}
_KINDS = (*_SYNTAX_OF_3, ast.Call, ast.arg, ast.FunctionDef)
# A quick test, which spares most projects the parsing of all their files.
_MAY_BE_OLD = re.compile(rb"""^\s*print[ \t]+["'\w]|\bxrange\(|import cPickle""", re.MULTILINE)
_MAX_OTHER_FILES = 300


def _signs_in(node: ast.AST, source: Source) -> Iterator[str]:
    # The tree of a Python 2 file has been converted.
    if source.is_python2:
        return
    if type(node) in _SYNTAX_OF_3:
        yield _SYNTAX_OF_3[type(node)]
    match node:
        case ast.arg(annotation=ast.expr()) | ast.FunctionDef(returns=ast.expr()):
            yield "annotations"
        case ast.Call(ast.Name("super"), []) if "super" not in source.aliases:
            yield "super()"
        case ast.Call(ast.Name("print"), given, keywords) if "print_function" not in source.aliases:
            yield from ["print(end=)"] * bool(keywords) + [_PRINT] * (len(given) > 1)
        case ast.Call(ast.Name(name)) if name in _BUILTINS and not _may_define(source, name):
            yield name
        case ast.Call(ast.Attribute(_, name), given) if name in _METHODS:
            is_of_pandas = name == "iteritems" and "pandas" in source.aliases.values()
            if len(given) == (name == "has_key") and not is_of_pandas:
                yield f".{name}()"


def _may_define(source: Source, name: str) -> bool:
    if name in source.aliases or "past.builtins" in source.aliases.get("*", ""):
        return True
    for node in source.nodes:
        match node:
            case ast.Name(bound, ast.Store()) | ast.FunctionDef(bound) | ast.arg(bound):
                if bound == name:
                    return True
    return False


def _weigh(signs: Signs, program: Program) -> None:
    if old := next((source for source in program.sources if source.is_python2), None):
        signs[SYNTAX] = old
    for launcher in (source for source in program.sources[:1] if source.tree):
        if re.match(rb"#!.*\bpython2", launcher.content):
            signs[_SHEBANG] = launcher
    of_3 = [sign for group in _OF_3.values() for sign in group]
    # Where they disagree, the file nearest to the launcher is the one that was kept running.
    for older, newer in ([SYNTAX], of_3), (_OF_2, [_PRINT]):
        first = [
            min((program.sources.index(signs[x]) for x in group if x in signs), default=None)
            for group in (older, newer)
        ]
        if first[0] is not None and first[1] is not None:
            drop(signs, *(newer if first[0] <= first[1] else older))
    is_told = not signs.keys().isdisjoint([SYNTAX, _PRINT, *_OF_2, *of_3])
    if not is_told and (other := _python2_elsewhere(program)):
        signs[_ELSEWHERE] = other


def _python2_elsewhere(program: Program) -> Source | None:
    """A file in Python 2, if those outnumber Python 3's in the nearest folder that has any."""
    for folder in program.project.folders:
        if is_shared_folder(folder):
            break
        files = itertools.islice(python_files(folder), _MAX_OTHER_FILES)
        sources = [source_at(file, file.stem) for file in files if _is_small(file)]
        if old := [x for x in sources if _MAY_BE_OLD.search(x.content) and _leaning(x) == 2]:
            newer = (x for x in sources if _leaning(x) == 3)
            return old[0] if len(list(itertools.islice(newer, len(old)))) < len(old) else None
    return None


def _is_small(file: Path) -> bool:
    return os.path.isfile(file) and os.access(file, os.R_OK) and file.stat().st_size < 2**19


def _leaning(source: Source) -> int | None:
    """The Python that a file looks written for."""
    if isinstance(source.parsed, Exception):
        return 2 if source.is_python2 else None
    signs = {x for node in source.sure_nodes for x in _signs_in(node, source)}
    if signs - {_PRINT, *_OF_2}:
        return 3
    if signs - {_PRINT} or not source.names_in(source.sure_nodes).isdisjoint(_MODULES):
        return 2
    return 3 if b"print(" in source.content and "print_function" not in source.aliases else None


PYTHON = Reader(
    "python",
    firm={"<3": [SYNTAX], **_OF_3},
    hints={"<3": [*_OF_2, _ELSEWHERE], ">=3": [_PRINT]},
    kinds=_KINDS,
    signs_in=_signs_in,
    weigh=_weigh,
)
