"""Tells which mujoco_py a subclass of `MujocoEnv` was written for, by reading its methods."""

import dis
import functools
import inspect
import itertools

_OURS = "gymport."


@functools.cache
def is_early(kind: type) -> bool:
    """Whether it dates from mujoco_py 0.5, whose model held the data. Later ones have a `sim`."""
    methods = [
        (name, function)
        for layer in kind.__mro__
        if not layer.__module__.startswith(_OURS)
        for name, member in vars(layer).items()
        if inspect.isfunction(function := inspect.unwrap(getattr(member, "fget", member)))
    ]
    read = {name for _, function in methods for name in function.__code__.co_names}
    if "sim" in read:
        return False
    return "get_body_comvel" in read or any(
        name == "_step" or _reads_model_data(function) for name, function in methods
    )


def _reads_model_data(function: object) -> bool:
    operands = (step.argval for step in dis.get_instructions(function))  # type: ignore[arg-type]
    return any(pair == ("model", "data") for pair in itertools.pairwise(operands))
