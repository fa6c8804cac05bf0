"""The built-in functions that Python 3 has lost or changed."""

import base64
import builtins
import csv
import decimal
import functools
import importlib
import itertools
import math
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...sources import compile_source
from . import files


def _apply(function: Callable[..., Any], args: Any = (), kwargs: Any = None) -> Any:
    return function(*args, **kwargs or {})


def _cmp(left: Any, right: Any) -> int:
    return int(left > right) - int(left < right)


def _execfile(path: str, globals: Any = None, locals: Any = None) -> None:
    if globals is None:
        globals, locals = sys._getframe(1).f_globals, sys._getframe(1).f_locals
    exec(compile_source(Path(path).read_bytes(), str(path)), globals, locals)


def sorting_options(cmp: Any = None, key: Any = None, reverse: bool = False) -> dict[str, Any]:
    if cmp is None:
        return {"key": key, "reverse": reverse}
    ordered = functools.cmp_to_key(cmp)
    return {"key": ordered if key is None else lambda x: ordered(key(x)), "reverse": reverse}


def _sorted(items: Any, *args: Any, **kwargs: Any) -> list[Any]:
    return sorted(items, **sorting_options(*args, **kwargs))


def _range(*limits: int) -> list[int]:
    return list(range(*limits))


def _zip(*sequences: Any) -> list[Any]:
    return list(zip(*sequences, strict=False))


def _map(function: Any, *sequences: Any) -> list[Any]:
    """It fills the shorter sequences up with None."""
    rows = itertools.zip_longest(*sequences)
    if function is None:
        return list(sequences[0] if len(sequences) == 1 else rows)
    return list(itertools.starmap(function, rows))


def _filter(function: Any, items: Any) -> Any:
    kept = list(filter(function, items))
    if isinstance(items, str):
        return "".join(kept)
    return tuple(kept) if isinstance(items, tuple) else kept


def _round(number: Any, ndigits: int = 0) -> float:
    """A half goes away from zero, and the result is a float."""
    number = float(number)
    if not math.isfinite(number):
        return number
    exact = decimal.Context(decimal.MAX_PREC, decimal.ROUND_HALF_UP)
    return float(exact.quantize(decimal.Decimal(number), decimal.Decimal(f"1e{-ndigits}")))


def _with_none_lowest(choose: Callable[..., Any]) -> Callable[..., Any]:
    def extreme(*values: Any, **options: Any) -> Any:
        if len(values) > 1 and not options and any(x is None for x in values):
            return choose(values, key=lambda x: (0,) if x is None else (1, x))
        return choose(*values, **options)

    return extreme


LOST = {
    "StandardError": Exception,
    "apply": _apply,
    "basestring": str,
    "buffer": memoryview,
    "cmp": _cmp,
    "execfile": _execfile,
    "file": files.open,
    "intern": sys.intern,
    "long": int,
    "raw_input": input,
    "reduce": functools.reduce,
    "reload": importlib.reload,
    "unichr": chr,
    "unicode": str,
    "xrange": range,
}
_BUILTINS = {
    "filter": _filter,
    "map": _map,
    "max": _with_none_lowest(max),
    "min": _with_none_lowest(min),
    "open": files.open,
    "ord": lambda item: (
        item if isinstance(item, int) else ord(item)
    ),  # An item of bytes is a number.
    "range": _range,
    "round": _round,
    "sorted": _sorted,
    "zip": _zip,
}
_IN_MODULES = {
    (base64, "b64encode"): files.b64encode,
    (csv, "DictReader"): files.DictReader,
    (csv, "reader"): files.csv_reader,
    (math, "ceil"): lambda x: float(math.ceil(x)),
    (math, "floor"): lambda x: float(math.floor(x)),
    (pickle, "load"): files.pickle_load,
    (pickle, "loads"): files.pickle_loads,
}
CHANGED_IN_MODULES = {name for _, name in _IN_MODULES}
CHANGED = {*_BUILTINS, *CHANGED_IN_MODULES}
_OLD = {id(getattr(builtins, name)): value for name, value in _BUILTINS.items()} | {
    id(getattr(*place)): value for place, value in _IN_MODULES.items()
}


def old(value: Any) -> Any:
    """Python 2's version of one of Python's functions. The user's own of that name stays."""
    return _OLD.get(id(value), value)


def lost(look_up: Callable[[], Any], name: str) -> Any:
    """The user's own variable of this name, or else the built-in that Python 2 had."""
    try:
        return look_up()
    except NameError:
        return LOST[name]
