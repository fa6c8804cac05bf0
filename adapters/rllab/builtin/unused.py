"""Lets an import of what the built-in rllab lacks pass, so that it fails only where it is used.

Only a plain import statement of the user's passes. One that is ready for an ImportError still gets
it, and so does whoever asks for a module by its name, as pickle does.
"""

import ast
import functools
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any

from ...common.placeholders import Placeholder
from ...legacy.lookup import is_library
from ...legacy.names import OldModule
from ...legacy.provider import Provider

Statement = ast.Import | ast.ImportFrom

_CATCHES_IMPORT_ERROR = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}


def _expects_failure(block: ast.Try) -> bool:
    kinds = [handler.type or ast.Name("Exception") for handler in block.handlers]
    names = {x.id for kind in kinds for x in ast.walk(kind) if isinstance(x, ast.Name)}
    return bool(names & _CATCHES_IMPORT_ERROR)


@functools.lru_cache(maxsize=64)
def _imports_in(source: str) -> list[tuple[Statement, bool]]:
    """Each import statement, and whether it stands in a `try` that expects it to fail."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Old docstrings are full of invalid escapes.
            nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError:
        return []
    blocks = (x for x in nodes if isinstance(x, ast.Try) and _expects_failure(x))
    guarded = {x for block in blocks for line in block.body for x in ast.walk(line)}
    return [(x, x in guarded) for x in nodes if isinstance(x, Statement)]


def _running(frame: FrameType, line: int) -> list[tuple[Statement, bool]]:
    file = frame.f_code.co_filename
    linecache.checkcache(file)
    statements = _imports_in("".join(linecache.getlines(file)))
    return [one for one in statements if one[0].lineno <= line <= (one[0].end_lineno or 0)]


def _callers() -> Iterator[tuple[FrameType, int]]:
    machinery = "gymport.adapters.legacy.", f"{__package__}.", "importlib", "_frozen_importlib"
    for frame, line in traceback.walk_stack(sys._getframe()):
        if not frame.f_globals.get("__name__", "").startswith(machinery):
            yield frame, line


def passing_imports() -> list[Statement]:
    """The import statements on the line that is running, if they may pass. Else none."""
    (frame, line), *outer = _callers()
    own = [] if is_library(frame.f_code.co_filename) else _running(frame, line)
    starred = any(alias.name == "*" for statement, _ in own for alias in statement.names)
    if not own or starred or any(guarded for _, guarded in own):
        return []
    # A module may be imported within a `try` as a whole.
    users = (place for place in outer if not is_library(place[0].f_code.co_filename))
    if any(guarded for place in users for _, guarded in _running(*place)):
        return []
    return [statement for statement, _ in own]


def is_only_imported(name: str) -> bool:
    """Whether this dotted name is being taken from its module by an import that may pass."""
    last = name.rpartition(".")[2]
    takings = (x for x in passing_imports() if isinstance(x, ast.ImportFrom))
    return any(alias.name == last for statement in takings for alias in statement.names)


class AbsentModule(OldModule):
    """Each of its names is a placeholder."""

    __refusal__: Callable[[str], str]

    def __getattr__(self, name: str) -> Placeholder:
        if name.startswith("__"):
            raise AttributeError(name)
        return Placeholder(self.__refusal__(f"{self.__name__}.{name}"))

    def __reduce__(self) -> Any:
        return Placeholder, (self.__refusal__(self.__name__),)


def make_absent(module: ModuleType, provider: Provider, refusal: Callable[[str], str]) -> None:
    """Empty a module. `refusal` gives the reason for each dotted name in it."""
    for name in [name for name in vars(module) if not name.startswith("__")]:
        delattr(module, name)
    vars(module).update(__provider__=provider, __refusal__=refusal)
    module.__class__ = AbsentModule


class _AbsentLoader:
    def __init__(self, provider: Provider) -> None:
        self._provider = provider

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        make_absent(module, self._provider, self._provider.refusal)


def absent_spec(name: str, provider: Provider) -> ModuleSpec | None:
    """A module of placeholders for a name that the provider lacks, if this import may pass."""
    # The rest of `sandbox` is the users' own, and then it is their search path that is at fault.
    is_users = name.startswith("sandbox.") and not f"{name}.".startswith("sandbox.rocky.")
    if is_users or not passing_imports():
        return None
    loader: Any = _AbsentLoader(provider)
    return ModuleSpec(name, loader, is_package=True)
