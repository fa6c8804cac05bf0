# ruff: noqa: F401
from collections.abc import Iterable
from typing import Any

from pytensor.graph import traversal
from pytensor.graph.basic import Apply, Constant, Variable


def ancestors(variable_list: Iterable[Any], blockers: Any = None) -> list[Any]:
    """Depth first, from the last variable on, and through each node's inputs from the left."""
    found: dict[Any, None] = {}
    waiting = list(variable_list)
    while waiting:
        variable = waiting.pop()
        if variable not in found:
            found[variable] = None
            if variable.owner and not (blockers and variable in blockers):
                waiting += reversed(variable.owner.inputs)
    return list(found)


def inputs(variable_list: Iterable[Any], blockers: Any = None) -> list[Any]:
    """Their order is that of a network's parameters, and so of the numbers in its snapshots."""
    return [x for x in ancestors(variable_list, blockers) if x.owner is None]


def io_toposort(inputs: Any, outputs: Any) -> list[Any]:
    return list(traversal.toposort(outputs, blockers=inputs))
