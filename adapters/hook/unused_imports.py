"""Lets an import of an old name that gymport lacks pass, so that it fails only where it is used.

Only a plain import statement of old code passes. One that is ready for an ImportError still gets
it, and so does whoever asks for a module by its name, as pickle does.
"""

import ast
import functools
import linecache
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from gymport.common.placeholders import Placeholder

from . import stack
from .old_code import is_old_library
from .old_module import OldModule
from .reading.source import Source
from .real_modules import Hook, owner_of

Statement = ast.Import | ast.ImportFrom
#: Gives the reason for each dotted name that is missing.
Refusal = Callable[[str], str]

_MACHINERY = (
    "gymport.adapters.hook.",
    "gymport.adapters.providers.",
    "importlib",
    "_frozen_import",
)
# The packages of living libraries, under the stack's names for them.
_LIVING = {"PIL": "pillow", "stable_baselines3": "stable-baselines3"} | {
    name: name for name in ("gymnasium", "keras", "numpy", "pandas", "scipy", "tensorflow", "torch")
}


@functools.lru_cache(maxsize=64)
def _source(file: str, text: str) -> Source:
    return Source(Path(file).with_suffix(".py"), "", text)


def _running(frame: FrameType, line: int) -> tuple[Source, list[Statement]]:
    file = frame.f_code.co_filename
    linecache.checkcache(file)
    source = _source(file, "".join(linecache.getlines(file)))
    statements = (x for x in source.nodes if isinstance(x, Statement))
    return source, [x for x in statements if x.lineno <= line <= (x.end_lineno or 0)]


def _callers() -> Iterator[tuple[FrameType, int]]:
    for frame, line in traceback.walk_stack(sys._getframe()):
        if not frame.f_globals.get("__name__", "").startswith(_MACHINERY):
            yield frame, line


def _is_old_code(frame: FrameType) -> bool:
    file = frame.f_code.co_filename
    return owner_of(file) == "user" or is_old_library(file)


def may_pass(name: str, only_unused: bool = False) -> bool:
    """Whether the running line is an import statement that asks for this name, and may pass."""
    places = list(_callers())
    if not (places and _is_old_code(places[0][0])):
        return False
    source, own = _running(*places[0])
    asked = [pair for statement in own for pair in source.imported_by(statement)]
    bound = {alias for alias, _ in asked}
    read = (x.id for x in source.nodes if isinstance(x, ast.Name))
    # Our own code may import something else on the way. Relative imports give only the last parts.
    last = name.rpartition(".")[2]
    if not any(last in dotted.split(".") for _, dotted in asked) or "*" in bound:
        return False
    if only_unused and bound <= set(read):
        return False
    # A module may be imported within a `try` as a whole.
    running = (_running(*place) for place in places if _is_old_code(place[0]))
    return not any(x in file.guarded for file, found in running for x in found)


class AbsentModule(OldModule):
    """Each of its names is a placeholder."""

    __refusal__: Refusal

    def __getattr__(self, name: str) -> Placeholder:
        if name.startswith("__"):
            raise AttributeError(name)
        return Placeholder(self.__refusal__(f"{self.__name__}.{name}"))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """`from package import name` may have meant a function."""
        return Placeholder(self.__refusal__(self.__name__))()

    def __reduce__(self) -> Any:
        return Placeholder, (self.__refusal__(self.__name__),)


def make_absent(module: ModuleType, provider: Any, refusal: Refusal) -> None:
    """Empty a module."""
    for name in [name for name in vars(module) if not name.startswith("__")]:
        delattr(module, name)
    vars(module).update(__provider__=provider, __refusal__=refusal)
    module.__class__ = AbsentModule


class _AbsentLoader:
    def __init__(self, provider: Any, refusal: Refusal) -> None:
        self._provider, self._refusal = provider, refusal

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        make_absent(module, self._provider, self._refusal)


def absent_spec(name: str, provider: Any, refusal: Refusal) -> ModuleSpec:
    """A module of placeholders."""
    loader: Any = _AbsentLoader(provider, refusal)
    return ModuleSpec(name, loader, is_package=True)


class UnusedImportFinder(Hook):
    """The last finder. It answers for what a living library has lost, if nothing uses that."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: Any = None
    ) -> ModuleSpec | None:
        library = _LIVING.get(name.partition(".")[0], "")
        if path is None or library not in stack.current().parts:
            return None
        if not may_pass(name, only_unused=True):
            return None
        return absent_spec(name, None, lambda lost: f"Today's {library} has no {lost}.")
