# ruff: noqa: F401
from pytensor.tensor import diag, diagonal, linalg, trace
from pytensor.tensor.linalg import inv as matrix_inverse

__whole__ = linalg

extract_diag = diagonal
alloc_diag = diag
