# ruff: noqa: F401
from pytensor.tensor import extra_ops

from theano.tensor.basic import repeat

__whole__ = extra_ops
