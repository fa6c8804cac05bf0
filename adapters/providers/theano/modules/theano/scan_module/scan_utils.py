# ruff: noqa: F401
from theano.scan_module import clone, until
