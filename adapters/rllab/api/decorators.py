"""rllab's decorators. They only labelled a function, so here they return it as it is."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function")


def overrides(method: Function) -> Function:
    return method


def annotation(*args: Any, **kwargs: Any) -> Callable[[Function], Function]:
    """Stands for `autoargs.arg`, `inherit` and `prefix`, which described command-line flags."""
    return overrides
