"""The linear algebra that PyTorch has removed, with its old arguments and results."""

from typing import Any, NamedTuple

import torch
from torch import Tensor


class LeastSquares(NamedTuple):
    solution: Tensor
    QR: Tensor


class Solution(NamedTuple):
    solution: Tensor
    LU: Tensor


class Eigensystem(NamedTuple):
    eigenvalues: Tensor
    eigenvectors: Tensor


def _columns(values: Tensor) -> Tensor:
    return values[:, None] if values.ndim == 1 else values


def lstsq(input: Tensor, A: Tensor) -> LeastSquares:
    """The X with the least error in `A @ X = input`.

    A tall A gives rows below X as well, whose squares add up to that error.
    """
    rows, columns = A.shape
    if rows < columns:
        solution = torch.linalg.lstsq(A, _columns(input), driver="gels").solution
        return LeastSquares(solution, torch.geqrf(A.T)[0].T)
    factors, scales = torch.geqrf(A.detach())
    if not factors.diagonal().all():
        raise torch.linalg.LinAlgError("lstsq: A does not have full rank.")
    rotated = torch.ormqr(factors, scales, _columns(input).detach(), transpose=True)
    top = torch.linalg.solve_triangular(factors[:columns], rotated[:columns], upper=True)
    return LeastSquares(torch.cat([top, rotated[columns:]]), factors)


def solve(input: Tensor, A: Tensor) -> Solution:
    return Solution(torch.linalg.solve(A, _columns(input)), torch.linalg.lu_factor(A.detach())[0])


def symeig(input: Tensor, eigenvectors: bool = False, upper: bool = True) -> Eigensystem:
    triangle = "U" if upper else "L"
    if eigenvectors:
        return Eigensystem(*torch.linalg.eigh(input, triangle))
    return Eigensystem(torch.linalg.eigvalsh(input, triangle), input.new_empty(0))


def eig(input: Tensor, eigenvectors: bool = False) -> Eigensystem:
    """Each value is a row of two reals. A conjugate pair's vectors are its two parts."""
    values, vectors = torch.linalg.eig(input)
    if not input.is_complex():
        vectors = torch.where(values.imag < 0, -vectors.imag, vectors.real)
        values = torch.view_as_real(values)
    return Eigensystem(values, vectors if eigenvectors else input.new_empty(0))


def matrix_rank(input: Tensor, tol: float | None = None, symmetric: bool = False) -> Tensor:
    return torch.linalg.matrix_rank(input, atol=tol, hermitian=symmetric)


def potrf(a: Tensor, upper: bool = True) -> Tensor:
    return torch.linalg.cholesky(a, upper=upper)


def potrs(b: Tensor, u: Tensor, upper: bool = True) -> Tensor:
    return torch.cholesky_solve(_columns(b), u, upper)


def potri(u: Tensor, upper: bool = True) -> Tensor:
    return torch.cholesky_inverse(u, upper)


def trtrs(
    b: Tensor, A: Tensor, upper: bool = True, transpose: bool = False, unitriangular: bool = False
) -> tuple[Tensor, Tensor]:
    solution = torch.linalg.solve_triangular(
        A.mT if transpose else A, _columns(b), upper=upper != transpose, unitriangular=unitriangular
    )
    return solution, A.clone()


def btrifact(A: Tensor, pivot: bool = True) -> Any:
    return torch.linalg.lu_factor(A, pivot=pivot)


def btrisolve(b: Tensor, LU_data: Tensor, LU_pivots: Tensor) -> Tensor:
    if b.ndim < LU_data.ndim:
        return btrisolve(b[..., None], LU_data, LU_pivots)[..., 0]
    return torch.linalg.lu_solve(LU_data, LU_pivots, b)


FUNCTIONS = {
    **{f.__name__: f for f in (lstsq, solve, symeig, eig, matrix_rank, potrf, potrs, potri, trtrs)},
    "btrifact": btrifact,
    "btrisolve": btrisolve,
    "btriunpack": torch.lu_unpack,
    "gels": lstsq,
    "gesv": solve,
}
