from typing import Any

import numpy as np
import theano

from lasagne import utils

__all__ = ["collect_shared_vars", "compute_norms", "create_param"]

_create_param, _compute_norms = utils.create_param, utils.compute_norms


def collect_shared_vars(expressions: Any) -> list[Any]:
    """The shared variables that these depend on, from left to right."""
    several = [expressions] if isinstance(expressions, theano.Variable) else list(expressions)
    leaves = theano.gof.graph.inputs(several[::-1])
    return [leaf for leaf in leaves if isinstance(leaf, theano.compile.SharedVariable)]


def create_param(spec: Any, shape: Any, name: str | None = None) -> Any:
    """As in the release, but any expression can be a parameter."""
    if isinstance(spec, theano.Variable) and spec.ndim == len(shape):
        return spec
    return _create_param(spec, shape, name)


def compute_norms(array: Any, norm_axes: Any = None) -> Any:
    if array.ndim == 1 and norm_axes is None:
        return abs(array)
    if isinstance(array, np.ndarray):
        return _compute_norms(array, norm_axes)
    usual = (0,) if array.ndim == 2 else range(1, array.ndim)
    return theano.tensor.sqrt((array**2).sum(tuple(usual if norm_axes is None else norm_axes)))
