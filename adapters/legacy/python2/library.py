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

from ..patches import Patches
from .runtime import divide


def restore_library(patches: Patches) -> None:
    aliases: dict[Any, dict[str, Any]] = {
        itertools: {
            "ifilter": filter,
            "ifilterfalse": itertools.filterfalse,
            "imap": map,
            "izip": zip,
            "izip_longest": itertools.zip_longest,
        },
        operator: {"div": divide},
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


def _in_urllib(name: str) -> Any:
    if name in ("quote", "quote_plus", "unquote", "unquote_plus", "urlencode"):
        return getattr(importlib.import_module("urllib.parse"), name)
    if name in ("urlopen", "urlretrieve"):
        return getattr(importlib.import_module("urllib.request"), name)
    raise AttributeError(f"module 'urllib' has no attribute {name!r}")
