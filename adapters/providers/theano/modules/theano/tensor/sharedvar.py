# ruff: noqa: F401
from pytensor.compile import SharedVariable
from pytensor.tensor.sharedvar import TensorSharedVariable

ScalarSharedVariable = TensorSharedVariable
