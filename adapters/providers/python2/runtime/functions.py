"""The built-in functions that Python 3 has lost or changed."""

import base64
import builtins
import collections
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

from ....hook.compiling import compile_source
from ....hook.rewriting.repairs import library_of
from ...numpy.replacing import old as old_function
from . import dicts, files
from .hashing import old_hash
from .sets import OldSet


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
        try:
            return choose(*values, **options)
        except TypeError:
            if len(values) < 2 or options or all(x is not None for x in values):
                raise
        return choose(values, key=lambda x: (0,) if x is None else (1, x))

    return extreme


def _chr(code: int) -> str:
    """A byte that is no letter stands in text as Python's own escape for that."""
    return chr(code + files.ESCAPE if 128 <= code < 256 else code)


def _ord(item: Any) -> int:
    """An item of bytes is a number already."""
    code = item if isinstance(item, int) else ord(item)
    return code - files.ESCAPE if 128 <= code - files.ESCAPE < 256 else code


def _isinstance(value: Any, kinds: Any) -> bool:
    is_int64 = type(value).__name__ == "int64" and type(value).__module__ == "numpy"
    return isinstance(value, kinds) or (is_int64 and isinstance(0, kinds))


def _hash(key: Any) -> int:
    known = old_hash(key)
    return hash(key) if known is None else known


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
    "chr": _chr,
    "filter": _filter,
    "map": _map,
    "max": _with_none_lowest(max),
    "min": _with_none_lowest(min),
    "open": files.open,
    "ord": _ord,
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


_LIST_MAKERS = {id(function) for function in _BUILTINS.values()}
_OF_PYTHON = {"_functools", "builtins", "collections", "itertools", "random"}


def old(value: Any) -> Any:
    """Python 2's version of one of Python's functions. The user's own of that name stays."""
    return _OLD.get(id(value), value)


_WHEN_CALLED = {
    id(dict): dicts.new_dict,
    id(set): OldSet,
    id(hash): _hash,
    id(isinstance): _isinstance,
}


def called(function: Any) -> Any:
    """`old` for what is replaced only where it is called, such as a type."""
    return _WHEN_CALLED.get(id(function), function)


def type_of(function: Any, value: Any) -> Any:
    """`type(value)`."""
    return set if type(value) is OldSet and function is type else function(value)


def iterating(function: Any) -> Any:
    """A function of Python's that iterates over its arguments. A namesake stays as it is."""
    if id(function) not in _LIST_MAKERS and library_of(function) not in _OF_PYTHON:
        return function
    return functools.partial(_in_order, function)


def _in_order(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    if function is collections.OrderedDict and args and dicts.is_unordered(args[0]):
        args = ([(key, args[0][key]) for key in dicts.keys_of(args[0])],)
    # What follows the items of these is a first value, which may be a dict too.
    count = {"sum": 1, "fromkeys": 1, "reduce": 2}.get(function.__name__, len(args))
    return old_function(function)(*map(dicts.ordered, args[:count]), *args[count:], **kwargs)


def lost(look_up: Callable[[], Any], name: str) -> Any:
    """The user's own variable of this name, or else the built-in that Python 2 had."""
    frame = sys._getframe(1)
    if frame.f_code.co_name == "<module>" and name in frame.f_locals:  # As under `execfile`.
        return frame.f_locals[name]
    try:
        return look_up()
    except NameError:
        return LOST[name]
