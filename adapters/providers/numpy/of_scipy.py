"""SciPy's functions as they were. Each gets the function that it replaces first."""

import inspect
import warnings
from typing import Any

import numpy as np

from .arguments import Function


def two_more_iterations(today: Function, /, *args: Any, **kwargs: Any) -> Any:
    options = kwargs.get("options") or {}
    if "maxiter" in kwargs:
        kwargs["maxiter"] += 2
    elif "maxiter" in options and _uses_l_bfgs(kwargs):
        kwargs["options"] = {**options, "maxiter": options["maxiter"] + 2}
    return today(*args, **kwargs)


def _uses_l_bfgs(kwargs: dict[str, Any]) -> bool:
    is_default = kwargs.get("bounds") is not None and not kwargs.get("constraints")
    return str(kwargs.get("method") or "l-bfgs-b" * is_default).lower() == "l-bfgs-b"


def pseudo_inverse(
    today: Function, /, a: Any, cond: Any = None, rcond: Any = None, **kwargs: Any
) -> Any:
    cutoff = cond if rcond is None else rcond
    if cutoff in (None, -1):
        is_single = np.asarray(a).dtype.char in "fF"
        factor = 0.5 if today.__name__ == "pinv" else 1e3 if is_single else 1e6
        cutoff = factor * np.finfo(np.float32 if is_single else float).eps
    return today(a, atol=0, rtol=cutoff, **kwargs)


def _linear_program(method: str) -> Function:
    def linprog(today: Function, /, *args: Any, **kwargs: Any) -> Any:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            return today(*args, **({"method": method} if len(args) < 7 else {}) | kwargs)

    return linprog


simplex, interior_point = _linear_program("simplex"), _linear_program("interior-point")


def rankdata(today: Function, /, a: Any, *args: Any, **kwargs: Any) -> Any:
    """NaN came last."""
    a = np.asarray(a)
    if a.dtype.kind == "f" and np.isnan(a).any():
        a = np.unique(a, return_inverse=True, equal_nan=False)[1].reshape(a.shape)
    return today(a, *args, **kwargs)


def solve(today: Function, /, a: Any, b: Any, sym_pos: bool = False, **kwargs: Any) -> Any:
    return today(a, b, **kwargs | ({"assume_a": "pos"} if sym_pos else {}))


def mode(today: Function, /, *args: Any, **kwargs: Any) -> Any:
    return today(*args, **{"keepdims": True} | kwargs)


def minimize(today: Function, /, fun: Any, x0: Any, *args: Any, **kwargs: Any) -> Any:
    return today(fun, np.ravel(x0), *args, **kwargs)


def simpson(
    today: Function, /, y: Any, x: Any = None, dx: float = 1, axis: int = -1, even: str = "avg"
) -> Any:
    """With an even number of points, the interval at one end or the other was a trapezium."""
    y = np.moveaxis(np.asarray(y), axis, -1)
    x = np.arange(y.shape[-1]) * dx if x is None else np.asarray(x)
    x = np.moveaxis(x, axis, -1) if x.ndim > 1 else x

    def over(part: slice) -> Any:
        return today(y[..., part], x=x[..., part])

    if y.shape[-1] % 2 or y.shape[-1] == 2:
        return over(slice(None))
    first = over(slice(-1)) + over(slice(-2, None))
    last = over(slice(2)) + over(slice(1, None))
    return {"first": first, "last": last, "avg": (first + last) / 2}[even]


def with_tol(today: Function, /, *args: Any, **kwargs: Any) -> Any:
    if "tol" in kwargs and "rtol" in inspect.signature(today).parameters:
        kwargs["rtol"] = kwargs.pop("tol")
    return today(*args, **kwargs)
