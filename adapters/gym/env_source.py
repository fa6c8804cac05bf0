"""What an old env's code mentions, found without running it."""

import contextlib
import functools
import inspect
import random
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from ..hook.real_modules import owner_of

_FRAMEWORKS = ("gym", "gymnasium", "gymport", "builtins")


def is_helper(cls: type, name: str) -> bool:
    """Whether another method of the class uses this one, such as a `_reset` beside step()."""
    bases = (base for base in cls.__mro__ if _package(base.__module__) not in _FRAMEWORKS)
    methods = (method for base in bases for method in _methods(base))
    return any(name in _names(m.__code__) for m in methods if m.__name__ != name)


@functools.lru_cache(maxsize=64)
def random_sources(classes: tuple[type, ...]) -> frozenset[str]:
    """What these classes, and the project's code that they use, may draw from.

    "global" stands for `np.random` and `random`, and "spaces" for the sample() of a space.
    """
    project = {_package(base.__module__) for base in classes[0].__mro__}
    sources: set[str] = set()
    waiting: list[Any] = [base for cls in classes for base in cls.__mro__]
    seen = set()
    while waiting:
        item = waiting.pop()
        if item in seen or not _is_projects(item.__module__, project):
            continue
        seen.add(item)
        if inspect.isclass(item):
            waiting += [*item.__bases__, *_methods(item)]
            continue
        names = _names(item.__code__)
        values = [*_values(names, item.__globals__, project), *_carried(item)]
        if "sample" in names:  # pandas has one too.
            sources |= {"global", "spaces"}
        if names & {"random", "numpy.random", "rvs"} or any(map(_is_global_stream, values)):
            sources.add("global")
        waiting += [x if isinstance(x, type | FunctionType) else type(x) for x in values]
    return frozenset(sources)


def _package(module: str | None) -> str:
    return str(module).partition(".")[0]


def _is_projects(module: str | None, project: set[str]) -> bool:
    """Other installed packages are not followed: nearly each mentions `random` somewhere."""
    if _package(module) in _FRAMEWORKS:
        return False
    file = getattr(sys.modules.get(str(module)), "__dict__", {}).get("__file__") or ""
    return _package(module) in project or owner_of(file) not in ("library", "python")


def _methods(cls: type) -> Iterator[FunctionType]:
    for member in vars(cls).values():
        member = member.fget if isinstance(member, property) else member
        if isinstance(member, FunctionType | staticmethod | classmethod):
            function = inspect.unwrap(member)  # type: ignore[arg-type]
            if isinstance(function, FunctionType):
                yield function


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def _values(names: set[str], namespace: dict[str, Any], project: set[str]) -> Iterator[Any]:
    """What the names mean there, and in the project's modules that they lead to."""
    for name in names & namespace.keys():
        value = namespace[name]
        yield value
        if inspect.ismodule(value) and _is_projects(value.__name__, project):
            yield from _values(names - {name}, vars(value), project)
            yield vars(value).get(name)  # A function named as its module is.


def _carried(function: FunctionType) -> Iterator[Any]:
    """Its defaults and its closure, where a decorator keeps the method itself."""
    yield from function.__defaults__ or ()
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # An empty cell.
            yield cell.cell_contents


def _is_global_stream(value: Any) -> bool:
    owner = getattr(value, "__self__", None) if inspect.isroutine(value) else None
    from_module = isinstance(owner, np.random.RandomState | random.Random)  # Such as `choice`.
    return from_module or value is random or value is np.random
