"""Names that the standard library has removed."""

import _ast
import ast
import collections.abc
import functools
import inspect
import math
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from ...hook.patches import Patches

_OLD_ASSERTIONS = {
    "assert_": "assertTrue",
    "assertAlmostEquals": "assertAlmostEqual",
    "assertEquals": "assertEqual",
    "assertNotEquals": "assertNotEqual",
    "assertRaisesRegexp": "assertRaisesRegex",
    "assertRegexpMatches": "assertRegex",
}


class ArgSpec(NamedTuple):
    args: list[str]
    varargs: str | None
    keywords: str | None
    defaults: tuple[Any, ...] | None


def getargspec(function: Any) -> ArgSpec:
    return ArgSpec(*inspect.getfullargspec(function)[:4])


def gcd(a: int, b: int) -> int:
    """`fractions.gcd`, whose result had the sign of `b`."""
    return -math.gcd(a, b) if (b or a) < 0 else math.gcd(a, b)


def restore_python(patches: Patches) -> None:
    abstract = set(collections.abc.__all__) - {"ByteString"}  # Reading that one warns.
    patches.add_missing(collections, {name: getattr(collections.abc, name) for name in abstract})
    patches.add_missing(inspect, {"getargspec": getargspec, "ArgSpec": ArgSpec})
    patches.add_missing(time, {"clock": time.process_time})
    patches.add_missing(_ast, {"Num": ast.Constant})  # rllab imports it, and never uses it.
    patches.after_import("fractions", lambda module: patches.add_missing(module, {"gcd": gcd}))

    def renamed(module: str, owner: Callable[[Any], Any] = lambda x: x, **names: str) -> None:
        patches.after_import(module, functools.partial(_add_old_spellings, patches, owner, names))

    renamed("base64", encodestring="encodebytes", decodestring="decodebytes")
    renamed("configparser", SafeConfigParser="ConfigParser")
    renamed("configparser", lambda module: module.RawConfigParser, readfp="read_file")
    renamed("threading", lambda module: module.Thread, isAlive="is_alive")
    renamed("unittest", lambda module: module.TestCase, **_OLD_ASSERTIONS)


def _add_old_spellings(
    patches: Patches, find_owner: Callable[[Any], Any], names: dict[str, str], module: Any
) -> None:
    owner = find_owner(module)
    patches.add_missing(owner, {old: getattr(owner, new) for old, new in names.items()})
