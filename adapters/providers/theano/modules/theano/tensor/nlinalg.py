# ruff: noqa: F401
from typing import Any

from pytensor.tensor import diag, diagonal, linalg, trace
from pytensor.tensor.linalg import inv as matrix_inverse

__whole__ = linalg

extract_diag = diagonal
alloc_diag = diag


def eig(x: Any) -> list[Any]:
    """In the matrix's own type, so without any imaginary part."""
    return [part.real.astype(x.dtype) for part in linalg.eig(x)]


def qr(a: Any, mode: str = "full") -> Any:
    """Theano's "full" was NumPy's "reduced"."""
    if mode == "r":
        return linalg.qr(a, "economic")[1]
    return linalg.qr(a, {"complete": "full", "raw": "raw"}.get(mode, "economic"))
