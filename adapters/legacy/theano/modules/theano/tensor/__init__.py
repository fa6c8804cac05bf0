# ruff: noqa: F401
from types import ModuleType as _Module

import pytensor.tensor as _pytensor

from theano import printing
from theano.gradient import Lop, Rop, consider_constant, grad, hessian, jacobian
from theano.tensor.basic import (
    NotScalarConstantError,
    Tensor,
    abs_,
    addbroadcast,
    batched_dot,
    continuous_dtypes,
    discrete_dtypes,
    flatten,
    float_dtypes,
    int_dtypes,
    inv,
    iround,
    patternbroadcast,
    repeat,
    reshape,
    round,
    sgn,
    stack,
    std,
    tensor,
    tile,
    unbroadcast,
    var,
)

# Its modules are left out, since the ones here stand for them.
for _name, _value in vars(_pytensor).items():
    if not _name.startswith("_") and not isinstance(_value, _Module):
        globals().setdefault(_name, _value)

# Listed, the function `var` stays in place when a pickle imports the module of that name.
__all__ = [_name for _name in globals() if not _name.startswith("_") and _name != "basic"]
