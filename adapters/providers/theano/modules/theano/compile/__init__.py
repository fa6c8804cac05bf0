# ruff: noqa: F401
from pytensor import OpFromGraph, Out
from pytensor.compile import SharedVariable, UnusedInputError
from pytensor.compile.ops import ViewOp

from gymport.adapters.providers.theano.functions import Function, In, function
from theano import Mode, as_op, shared


def get_default_mode() -> object:
    return Mode()


def get_mode(name: object) -> object:
    return Mode()
