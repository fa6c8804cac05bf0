# ruff: noqa: F401
from pytensor.graph.utils import Scratchpad as scratchpad
