"""Compiles a project's files, with the behaviour that they were written for.

Nothing is written to the files. The code is cached under a name that plain Python never reads.
"""

import ast
import contextlib
import functools
import itertools
import marshal
import os
import sys
import warnings
from collections.abc import Callable
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import cache_from_source, source_hash
from pathlib import Path
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from . import settings
from .lookup import is_library
from .patches import Patches
from .rewriting import transform

# Makes the syntax tree of a file, from its bytes and its path.
Parser = Callable[[bytes, str], ast.Module]

# These are as old as the projects, and so count as part of them wherever they are installed.
OLD_LIBRARIES = frozenset(
    {"baselines", "gym", "multiagent", "rlkit", "rllab", "sandbox", "spinup", "stable_baselines"}
)
_STANDARD_LIBRARY = Path(os.__file__).parent
_parsers: list[Parser] = [ast.parse]


def use_parser(parser: Parser, patches: Patches) -> None:
    """Read the project's files with this parser, as long as the old imports are on.

    The cached code follows the files in the parser's folder.
    """
    _parsers.append(parser)
    patches.undo.callback(_parsers.remove, parser)


def _parser_for(path: str) -> Parser:
    return ast.parse if is_library(path) else _parsers[-1]


def parse(source: bytes, path: str) -> ast.Module:
    return _parser_for(path)(source, path)


def compile_source(source: bytes, path: str) -> CodeType:
    with warnings.catch_warnings():
        # Old code is full of what today's compiler remarks on, such as invalid escapes.
        warnings.simplefilter("ignore", SyntaxWarning)
        warnings.simplefilter("ignore", DeprecationWarning)
        try:
            tree = parse(source, path)
            transform.rewrite(tree)
            return compile(tree, path, "exec", dont_inherit=True)
        except RecursionError:  # Python compiles deeper nesting from text than from a tree.
            if settings.current.python2:
                raise
            return compile(source, path, "exec", dont_inherit=True)


def rewrite_main_of_workers(patches: Patches) -> None:
    """A worker that is spawned, not forked, reads the script again, and not through an import."""

    def run_path(path: str, run_name: str) -> dict[str, Any]:
        module = sys.modules[run_name] = ModuleType(run_name)
        module.__file__ = path
        exec(compile_source(Path(path).read_bytes(), path), vars(module))
        return vars(module)

    def patch(spawn: Any) -> None:
        runner = SimpleNamespace(run_path=run_path, run_module=spawn.runpy.run_module)
        patches.replace(spawn, "runpy", runner)

    patches.after_import("multiprocessing.spawn", patch)


def is_old_library(file: str) -> bool:
    pairs = itertools.pairwise(Path(file).parts)
    return any(folder.endswith("-packages") and name in OLD_LIBRARIES for folder, name in pairs)


def _is_old_code(module: str, file: str) -> bool:
    if is_library(file):
        return is_old_library(file)
    return module.partition(".")[0] != "gymport" and not Path(file).is_relative_to(
        _STANDARD_LIBRARY
    )


def rewritten(spec: ModuleSpec | None) -> ModuleSpec | None:
    """The same spec, which now loads through `ProjectLoader` if it is of a project's file."""
    loader: Any = spec and spec.loader
    if type(loader) is SourceFileLoader and _is_old_code(loader.name, loader.path):
        loader.__class__ = ProjectLoader  # A new loader would lose what a provider set on this one.
    return spec


@functools.cache
def _compiler_stamp(parser: Parser) -> bytes:
    files = [Path(transform.__file__)]
    if parser is not ast.parse:
        files += sorted(Path(str(sys.modules[parser.__module__].__file__)).parent.rglob("*.py"))
    return source_hash(b"".join(file.read_bytes() for file in files))


class ProjectLoader(SourceFileLoader):
    def get_code(self, fullname: str | None) -> CodeType:
        source = self.get_data(self.path)
        stamp = _compiler_stamp(_parser_for(self.path))
        key = source_hash(b"".join([stamp, os.fsencode(self.path), source]))
        cache = cache_from_source(self.path, optimization=f"gymport{sys.flags.optimize or ''}")
        with contextlib.suppress(OSError, EOFError, ValueError, TypeError):
            if (stored := self.get_data(cache)).startswith(key):
                return marshal.loads(stored[len(key) :])
        code = compile_source(source, self.path)
        if not sys.dont_write_bytecode:
            self.set_data(cache, key + marshal.dumps(code))
        return code
