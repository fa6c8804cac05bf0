"""Tells which mujoco_py a subclass of `MujocoEnv` was written for, by reading its methods."""

import dis
import inspect
import itertools
from collections.abc import Iterator
from types import FunctionType


def is_early(kind: type) -> bool:
    """Whether it dates from mujoco_py 0.5, whose model held the data. Later ones have a `sim`."""
    methods = list(_users_methods(kind))
    read = {name for method in methods for name in method.__code__.co_names}
    if "sim" in read:
        return False
    steps = {method.__name__ for method in methods} & {"step", "_step"}
    return steps == {"_step"} or "get_body_comvel" in read or any(map(_reads_model_data, methods))


def _users_methods(kind: type) -> Iterator[FunctionType]:
    for layer in kind.__mro__:
        for member in vars(layer).values():
            function = member.fget if isinstance(member, property) else member
            if inspect.isfunction(function) and not function.__module__.startswith("gymport."):
                yield inspect.unwrap(function)


def _reads_model_data(method: FunctionType) -> bool:
    operands = (step.argval for step in dis.get_instructions(method))
    return ("model", "data") in itertools.pairwise(operands)
