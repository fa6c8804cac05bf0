"""Seeds an old env in whichever way it can be seeded."""

import inspect
import random
import sys
from collections.abc import Callable
from types import CodeType
from typing import Any

import numpy as np

from ..rllab.streams import PrivateStreams
from .layers import assigned_method, layers, own_method
from .standin.seeding import classic_random

_FRAMEWORKS = ("builtins", "typing", "gym.", "gymnasium.", "gymport.")


def seed_method(env: Any) -> Callable[[int], Any] | None:
    # Looked up on the class, since some envs keep a number in an attribute named `seed`.
    for layer in layers(env):
        method = assigned_method(layer, "seed") or own_method(layer, "seed")
        if method := method or own_method(layer, "_seed"):
            return method if inspect.signature(method).parameters else None
    return None


def seed_env(env: Any, seed: int) -> PrivateStreams | None:
    """Seed an env whose reset() takes no seed.

    One that has no seed() and draws from `np.random` or `random` must be called within the
    streams that are returned. The caller's own draws are then left as they were.
    """
    method = seed_method(env)
    if method:
        method(seed)
        return None
    innermost = layers(env)[-1]
    generator = getattr(innermost, "np_random", None)
    if isinstance(generator, np.random.RandomState):
        innermost.np_random = classic_random(seed)
    elif isinstance(generator, np.random.Generator):
        innermost.np_random = type(generator)(np.random.PCG64(seed))
    return PrivateStreams(seed) if _may_draw_globally(type(innermost)) else None


def _may_draw_globally(env_class: type) -> bool:
    """Whether the env's modules use `random`. Private streams are too slow to give to all."""
    names = {cls.__module__ for cls in env_class.__mro__}
    modules = [sys.modules.get(name) for name in names if not name.startswith(_FRAMEWORKS)]
    found = [value for module in modules for value in getattr(module, "__dict__", {}).values()]
    generators = (np.random.RandomState, random.Random)
    if any(
        isinstance(getattr(x, "__self__", None), generators) for x in found if inspect.isroutine(x)
    ):
        return True  # from random import choice
    found += [value for cls in env_class.__mro__ for value in vars(cls).values()]
    in_these = [
        x for x in found if inspect.isfunction(x) and not x.__module__.startswith(_FRAMEWORKS)
    ]
    return any(_names_random(x.__code__, x.__globals__) for x in in_these)


def _names_random(code: CodeType, module: dict[str, Any]) -> bool:
    if any(
        n == "random" or module.get(n) is random or module.get(n) is np.random
        for n in code.co_names
    ):
        return True
    return any(
        _names_random(inner, module) for inner in code.co_consts if isinstance(inner, CodeType)
    )
