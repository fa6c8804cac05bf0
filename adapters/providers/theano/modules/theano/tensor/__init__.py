# ruff: noqa: F401
from types import ModuleType as _Module

import pytensor.tensor as _pytensor

from theano import printing
from theano.gradient import Lop, Rop, consider_constant, grad, hessian, jacobian
from theano.tensor import basic

# The functions that differ from PyTensor's.
_OWN = """
    NotScalarConstantError Tensor abs_ addbroadcast all any batched_dot ceil continuous_dtypes
    discrete_dtypes eq flatten float_dtypes floor ge gt int_dtypes inv iround isinf isnan le lt mean
    neq patternbroadcast repeat reshape roll round sgn split stack std tensor tile trunc unbroadcast
    var
"""
globals().update({_name: getattr(basic, _name) for _name in _OWN.split()})

# Its modules are left out, since the ones here stand for them.
for _name, _value in vars(_pytensor).items():
    if not _name.startswith("_") and not isinstance(_value, _Module):
        globals().setdefault(_name, _value)

# Listed, the function `var` stays in place when a pickle imports the module of that name.
__all__ = [_name for _name in globals() if not _name.startswith("_") and _name != "basic"]
