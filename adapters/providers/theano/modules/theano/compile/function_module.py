# ruff: noqa: F401
from theano.compile import Function
