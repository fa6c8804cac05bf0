# ruff: noqa: F401
from pytensor.ifelse import IfElse, ifelse
