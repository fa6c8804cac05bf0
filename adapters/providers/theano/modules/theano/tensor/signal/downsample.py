# ruff: noqa: F401
from theano.tensor.signal.pool import pool_2d as max_pool_2d
