# ruff: noqa: F401
from pytensor.graph import Apply, Constant, FunctionGraph, Op, Type, Variable
from pytensor.graph.utils import MissingInputError
from pytensor.link.basic import Container
from pytensor.link.c.type import Generic, generic
