# ruff: noqa: F401
from pytensor.link.basic import Container
