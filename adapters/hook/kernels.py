"""Numba compiles from bytecode, and could not follow the calls that rewriting adds.

So it gets each function's code as it is without them. Its own rules for numbers never changed.
"""

import functools
import linecache
import os
from collections.abc import Iterator
from pathlib import Path
from types import CodeType
from typing import Any

from .compiling import compile_for_kernels
from .old_code import is_old_code
from .patches import Patches


def give_numba_plain_code(patches: Patches) -> None:
    def patch(bytecode: Any) -> None:
        get_code = bytecode.get_code_object
        patches.replace(bytecode, "get_code_object", lambda function: _plain(get_code(function)))

    patches.after_import("numba.core.bytecode", patch)


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """The code of each function and class inside this code, however deep."""
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested_code(constant)


def _plain(code: CodeType | None) -> CodeType | None:
    if code is None or not is_old_code(code.co_filename):
        return code
    path = code.co_filename
    # The cell of a notebook is in no file.
    is_file = os.path.isfile(path)
    source = Path(path).read_bytes() if is_file else "".join(linecache.getlines(path)).encode()
    twins = [x for x in _functions(source, path) if _outline(x) == _outline(code)]
    return twins[0] if len(twins) == 1 else code


@functools.lru_cache(maxsize=16)
def _functions(source: bytes, path: str) -> list[CodeType]:
    return list(nested_code(compile_for_kernels(source, path)))


def _outline(code: CodeType) -> tuple[Any, ...]:
    return code.co_name, code.co_firstlineno, code.co_freevars, code.co_varnames[: code.co_argcount]
