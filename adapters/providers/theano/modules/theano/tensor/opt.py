# ruff: noqa: F401
from pytensor.raise_op import Assert
from pytensor.raise_op import assert_op as assert_
