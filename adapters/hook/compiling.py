"""Compiles a project's files, with the behaviour that they were written for.

Nothing is written to the files. The code is cached under a name that plain Python never reads.
"""

import ast
import contextlib
import functools
import marshal
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from importlib.machinery import SourceFileLoader
from importlib.util import cache_from_source, source_hash
from pathlib import Path
from types import CodeType
from typing import Any

from . import settings, stack
from .patches import Patches
from .real_modules import is_library
from .rewriting import transform

# Makes the syntax tree of a file, from its bytes and its path.
Parser = Callable[[bytes, str], ast.Module]
# Gives the source to compile in place of a file's own, from its bytes and its path.
Editor = Callable[[bytes, str], bytes]

_parsers: list[tuple[Parser, Parser]] = [(ast.parse, ast.parse)]
_editors: list[Editor] = []


def use_parser(parser: Parser, patches: Patches, for_kernels: Parser | None = None) -> None:
    """Read the project's files with this parser, as long as the old imports are on.

    `for_kernels` takes its place for the functions that Numba compiles. The first parser that is
    added also reads the old packages. The cached code follows the files in the parser's folder.
    """
    _parsers.append(both := (parser, for_kernels or parser))
    patches.undo.callback(_parsers.remove, both)


def use_editor(editor: Editor, patches: Patches) -> None:
    """Pass each of the project's files through this editor before it is parsed.

    It is called at every load, and the cached code follows what it returns.
    """
    _editors.append(editor)
    patches.undo.callback(_editors.remove, editor)


def edited(source: bytes, path: str) -> bytes:
    for editor in _editors:
        source = editor(source, path)
    return source


def changes_files() -> bool:
    """Whether this run compiles a project's files in any other way than Python does."""
    return bool(_editors or transform.passes())


def _parsers_for(path: str) -> tuple[Parser, Parser]:
    return _parsers[:2][-1] if is_library(path) else _parsers[-1]


def parse(source: bytes, path: str) -> ast.Module:
    return _parsers_for(path)[0](source, path)


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Old code is full of what today's compiler remarks on, such as invalid escapes."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)
        warnings.simplefilter("ignore", DeprecationWarning)
        yield


def compile_source(source: bytes, path: str) -> CodeType:
    return _compile(edited(source, path), path)


def _compile(source: bytes, path: str) -> CodeType:
    with quietly():
        try:
            tree = parse(source, path)
            transform.rewrite(tree)
            return compile(tree, path, "exec", dont_inherit=True)
        except RecursionError:  # Python compiles deeper nesting from text than from a tree.
            if settings.current.python2:
                raise
            return compile(source, path, "exec", dont_inherit=True)


def compile_for_kernels(source: bytes, path: str) -> CodeType:
    """The code without the calls that rewriting adds."""
    with quietly():
        tree = _parsers_for(path)[1](edited(source, path), path)
        return compile(tree, path, "exec", dont_inherit=True)


@functools.cache
def _stamp_of(*compilers: Any) -> bytes:
    modules = (sys.modules[x.__module__] for x in compilers if x is not ast.parse)
    files = (file for x in modules for file in sorted(Path(str(x.__file__)).parent.rglob("*.py")))
    names = [x.__qualname__.encode() for x in compilers]
    return source_hash(b"".join([*names, *(file.read_bytes() for file in files)]))


def _cache_key(source: bytes, path: str) -> bytes:
    compilers: list[Any] = [_parsers_for(path)[0], *transform.passes()]
    is_in_package = Path(path).with_name("__init__.py").is_file()  # Python 2's imports ask that.
    circumstances = f"{stack.current().key} {is_in_package} {path}"
    return source_hash(b"".join([_stamp_of(*compilers), os.fsencode(circumstances), source]))


def code_of(loader: SourceFileLoader) -> CodeType:
    """The code of a loader's file, from the cache if nothing has changed."""
    path = os.fspath(loader.path)
    source = edited(loader.get_data(path), path)
    key = _cache_key(source, path)
    cache = cache_from_source(path, optimization=f"gymport{sys.flags.optimize or ''}")
    with contextlib.suppress(OSError, EOFError, ValueError, TypeError):
        if (stored := Path(cache).read_bytes()).startswith(key):
            return marshal.loads(stored[len(key) :])
    code = _compile(source, path)
    if not sys.dont_write_bytecode:
        loader.set_data(cache, key + marshal.dumps(code))
    return code
