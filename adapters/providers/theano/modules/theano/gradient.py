# ruff: noqa: F401
from typing import Any

from pytensor import gradient
from pytensor.gradient import disconnected_grad, grad, subgraph_grad, zero_grad

__whole__ = gradient

consider_constant = zero_grad


def Rop(f: Any, wrt: Any, eval_points: Any, **kwargs: Any) -> Any:
    # Theano gave zeros for an output that does not depend on `wrt`.
    return gradient.pushforward(f, wrt, eval_points, **{"disconnected_outputs": "ignore", **kwargs})


def Lop(f: Any, wrt: Any, eval_points: Any, *args: Any, **kwargs: Any) -> Any:
    return gradient.pullback(f, wrt, eval_points, *args, **kwargs)


def format_as(use_list: bool, use_tuple: bool, outputs: Any) -> Any:
    several = list(outputs) if isinstance(outputs, list | tuple) else [outputs]
    if use_list or use_tuple:
        return several if use_list else tuple(several)
    (only,) = several
    return only
