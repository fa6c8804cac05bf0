"""What the lines that `rewriter.py` has rewritten call. Stored pickles use these names."""

import sys
from operator import *  # noqa: F403
from typing import Any

from .indexing import FLOATS, LISTS, indexable, item
from .promotion import NUMBERS, PLAIN, base, beside, pair, signed_pair, widened
from .replacing import old

__all__ = [
    "FLOATS",
    "LISTS",
    "NUMBERS",
    "PLAIN",
    "base",
    "beside",
    "indexable",
    "item",
    "old",
    "pair",
    "signed_pair",
    "widened",
]

_BUILT_IN_TYPES = {"bool": bool, "long": int}
_NEWLY_EXPORTED = "abs", "bool", "long", "max", "min", "pow", "round"


def built_in_type(module: Any, name: str) -> Any:
    """`np.bool` or `np.long`."""
    return _BUILT_IN_TYPES[name] if module is sys.modules.get("numpy") else getattr(module, name)


def import_all() -> None:
    """`from numpy import *`, which left the built-in functions alone."""
    import numpy as np

    exported = {name: getattr(np, name) for name in np.__all__ if name not in _NEWLY_EXPORTED}
    sys._getframe(1).f_locals.update(exported)


def _is_boolean(x: Any) -> bool:
    return type(x).__module__ == "numpy" and getattr(x, "dtype", None) == "bool"


def subtract(left: Any, right: Any) -> Any:
    """Between booleans, it told where they differ."""
    if type(left) not in PLAIN and _is_boolean(left) and _is_boolean(right):
        return left ^ right
    return left - right


def negative(value: Any) -> Any:
    return ~value if type(value) not in PLAIN and _is_boolean(value) else -value
