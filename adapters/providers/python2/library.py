"""The names that standard modules had in Python 2."""

import importlib
import itertools
import operator
import os
import random
import string
import sys
import types
from typing import Any

from ...hook.patches import Patches
from ...hook.rewriting.transform import offer_everywhere
from . import runtime


def restore_library(patches: Patches) -> None:
    aliases: dict[Any, dict[str, Any]] = {
        itertools: {
            "ifilter": filter,
            "ifilterfalse": itertools.filterfalse,
            "imap": map,
            "izip": zip,
            "izip_longest": itertools.zip_longest,
        },
        operator: {"div": runtime.divide},
        os: {"getcwdu": os.getcwd},
        string: {
            "join": lambda words, sep=" ": sep.join(words),
            "letters": string.ascii_letters,
            "lowercase": string.ascii_lowercase,
            "uppercase": string.ascii_uppercase,
            **{name: getattr(str, name) for name in _STRING_METHODS.split()},
        },
        sys: {"maxint": sys.maxsize, "exc_clear": lambda: None},
        types: {
            **{f"{kind.__name__.title()}Type": kind for kind in (dict, float, int, list, tuple)},
            **{"BooleanType": bool, "LongType": int, "ClassType": type, "TypeType": type},
            **{"StringType": str, "UnicodeType": str, "StringTypes": (str,)},
        },
    }
    for module, names in aliases.items():
        patches.add_missing(module, names)
    patches.replace(random.Random, "_randbelow", _scaled_from_a_float)
    offer_everywhere("__python2__", runtime.__name__, patches)
    patches.after_import("json.encoder", lambda module: _take_numpy_integers(module, patches))
    patches.after_import("numba", _teach_numba)
    patches.after_import(
        "urllib", lambda urllib: patches.replace(urllib, "__getattr__", _in_urllib)
    )
    # This decorator only checks, and it does so by reading Python 2's bytecode.
    patches.after_import(
        "rllab.misc.overrides", lambda module: patches.replace(module, "overrides", lambda x: x)
    )


_STRING_METHODS = "find lower lstrip maketrans replace rstrip split strip upper zfill"


def _scaled_from_a_float(generator: Any, limit: int) -> int:
    """So a seed gives what `randint`, `choice`, `shuffle` and `sample` gave in Python 2."""
    if limit < 2**53:
        return int(generator.random() * limit)
    return generator._randbelow_with_getrandbits(limit)


def _take_numpy_integers(encoder: Any, patches: Patches) -> None:
    refuse = encoder.JSONEncoder.default

    def default(self: Any, value: Any) -> Any:
        is_int = runtime.called(isinstance)(value, int)
        return int(value) if is_int else refuse(self, value)

    patches.replace(encoder.JSONEncoder, "default", default)


def _teach_numba(numba: Any) -> None:
    from .kernels import teach_division

    teach_division(numba)


def _in_urllib(name: str) -> Any:
    if name in ("quote", "quote_plus", "unquote", "unquote_plus", "urlencode"):
        return getattr(importlib.import_module("urllib.parse"), name)
    if name in ("urlopen", "urlretrieve"):
        return getattr(importlib.import_module("urllib.request"), name)
    raise AttributeError(f"module 'urllib' has no attribute {name!r}")
