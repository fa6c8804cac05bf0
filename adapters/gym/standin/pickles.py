"""Brings the state of an env that a real gym pickled into the shape of today's classes."""

import copy
import functools
from typing import Any

from gymnasium.utils import EzPickle

from ..seeding import as_classic

_EZPICKLE_KEYS = {"_ezpickle_args", "_ezpickle_kwargs", "_release"}


def restore_builtin(env: Any, new: type, state: dict[str, Any]) -> None:
    """The `__setstate__` of an env that derives from `new`, a class of Gymnasium's."""
    if isinstance(env, EzPickle) and "_ezpickle_args" in state and state.keys() <= _EZPICKLE_KEYS:
        return EzPickle.__setstate__(env, state)
    for name, value in state.items():
        if name == "np_random":
            env.np_random = as_classic(value)
        elif name == "_spec":  # gym 0.9
            env.spec = value
        elif getattr(getattr(type(env), name, None), "fset", None):  # It has a new name.
            setattr(env, name, value)
        else:
            vars(env)[name] = value
    for name in _defaults(new).keys() - vars(env).keys():
        vars(env)[name] = copy.deepcopy(_defaults(new)[name])
    return None


@functools.cache
def _defaults(new: type) -> dict[str, Any]:
    """Gymnasium's envs have gained attributes, whose defaults keep the old behaviour."""
    return {} if issubclass(new, EzPickle) else vars(new())
