"""The parsers of the project's files: one for Python 2, and one for any Python 3."""

import ast
import functools
from pathlib import Path

from ...hook.reading.python2 import is_python2_error
from ...hook.rllab_choice import hosted_rllab
from .keywords import parse_with_old_names

_PARTS_OF_RLLAB = "rllab", "contrib", "scripts", "sandbox/rocky"


def parse_python3(source: bytes, path: str) -> ast.Module:
    try:
        return ast.parse(source, path)
    except SyntaxError as error:
        if tree := parse_with_old_names(source, path):
            return tree
        if is_python2_error(error, source):
            error.msg += " (This looks like Python 2. Run it with gymport run --python2.)"
        raise error.with_traceback(None) from None


def parse_project_file(source: bytes, path: str) -> ast.Module:
    from .meaning import restore_meaning
    from .syntax import parse_python2

    tree = None if _is_in_later_rllab(Path(path).resolve()) else parse_python2(source, path)
    if tree is None:
        return parse_python3(source, path)
    restore_meaning(tree, path)
    return tree


def parse_project_kernels(source: bytes, path: str) -> ast.Module:
    from .kernels import parse_kernels

    return parse_kernels(source, path)


def _is_in_later_rllab(file: Path) -> bool:
    """A Python 2 project may run on a copy of rllab that was written for Python 3."""
    root = hosted_rllab()
    if root is None or not any(file.is_relative_to(root / part) for part in _PARTS_OF_RLLAB):
        return False
    return not _is_python2_rllab(root)


@functools.cache
def _is_python2_rllab(root: Path) -> bool:
    return any(b"import cPickle" in file.read_bytes() for file in root.glob("rllab/misc/*.py"))
