# ruff: noqa: F401
from gymport.adapters.providers.theano.configuration import (
    config,  # It is the one to load PyTensor.
)

# isort: split
from typing import Any

import numpy as np
import pytensor
from pytensor import OpFromGraph, Out
from pytensor import wrap_py as as_op
from pytensor.compile import SharedVariable
from pytensor.graph import Apply, Constant, Op, Type, Variable
from pytensor.link.c.type import generic
from pytensor.printing import pp, pprint
from pytensor.tensor import dot, get_scalar_constant_value

from gymport.adapters.hook import stack as _stack
from gymport.adapters.providers.theano.functions import MODE, In, function
from theano import tensor
from theano.gradient import Lop, Rop, grad, subgraph_grad
from theano.scan_module import clone, foldl, foldr, map, reduce, scan
from theano.updates import OrderedUpdates

__version__ = _stack.current().release("theano") or "1.0.5"


def shared(value: Any, name: str | None = None, *args: Any, **kwargs: Any) -> Any:
    if (pattern := kwargs.pop("broadcastable", None)) is not None and np.ndim(value):
        kwargs["shape"] = tuple(1 if flag else None for flag in pattern)
    kwargs.pop("target", None)
    if isinstance(value, np.random.RandomState):
        return SharedVariable(generic, value, strict=False, name=name)
    return pytensor.shared(value, name, *args, **kwargs)


def Mode(linker: Any = None, optimizer: Any = None) -> Any:
    """The modes differed in speed, and gymport has one."""
    return MODE


def Param(variable: Any, default: Any = None, name: str | None = None, **kwargs: Any) -> Any:
    return In(variable, name, default, **kwargs)
