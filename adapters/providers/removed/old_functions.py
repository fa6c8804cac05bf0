"""Lets a pickle load that holds a function of an old cloudpickle and an old Python.

Its instructions mean nothing today, so it fails if it is called. Most are schedules beside weights.
"""

import types
from typing import Any, NoReturn

from gymport.common.errors import UsageError

from ...hook.patches import Patches


class OldFunction:
    def __init__(self, *parts: Any) -> None:
        pass

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise UsageError(
            "This function was pickled by an earlier Python, whose instructions today's cannot "
            "run. Give the loaded object a new one in its place."
        )


def _code(*fields: Any) -> Any:
    try:
        return types.CodeType(*fields)
    except (TypeError, ValueError):  # Each Python has had other fields.
        return OldFunction()


def _builtin_type(name: str) -> Any:
    if name == "CodeType":
        return _code
    return type if name == "ClassType" else getattr(types, name)


def restore_loading(patches: Patches, cloudpickle: Any) -> None:
    # cloudpickle writes this function's name into pickles, which must open without gymport.
    _builtin_type.__module__ = cloudpickle.__name__
    patches.replace(cloudpickle, "_builtin_type", _builtin_type)
    patches.replace(cloudpickle, "_make_skel_func", OldFunction)
    patches.replace(cloudpickle, "_fill_function", lambda function, *state: function)
