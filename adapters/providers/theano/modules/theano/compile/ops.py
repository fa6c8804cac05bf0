# ruff: noqa: F401
from theano.compile import ViewOp, as_op
