"""The signs that LAPACK gave to singular vectors before its release 3.10.

That release changed which of the two possible plane rotations it takes. The signs follow from
every rotation of the QR iteration, so this goes through that iteration once more, with the old
rule, and notes where today's vectors end up. Orthogonal initial weights depend on them.
"""

import math
from typing import Any

import numpy as np

_EPSILON = 2.0**-53
_TOLERANCE = _EPSILON**0.875
# LAPACK splits a larger matrix in two, and takes the signs from how it joins the halves.
_LARGEST_ITERATED = 25


def old_signs(matrix: Any, left: Any) -> Any:
    """For each left singular vector of a real matrix, -1 if it used to point the other way."""
    rows, columns = matrix.shape
    size = min(rows, columns)
    is_long = max(rows, columns) >= int(size * 11 / 6)
    is_lower = rows < columns and not is_long
    if size < 2 or (size > _LARGEST_ITERATED and not is_lower):
        return np.ones(size)
    matrix, left = np.array(matrix, float), np.array(left[:, :size], float)
    if is_long and rows < columns:
        matrix = np.transpose(np.linalg.qr(matrix.T, "r"))
    elif is_long:
        basis, matrix = np.linalg.qr(matrix)
        left = basis.T @ left
    diagonal, beside = _bidiagonal(matrix, left, is_lower)
    left = left[:size]
    if is_lower:
        for i in range(size - 1):
            cos, sin, diagonal[i] = _rotation(diagonal[i], beside[i])
            beside[i], diagonal[i + 1] = sin * diagonal[i + 1], cos * diagonal[i + 1]
            _rotate(left, i, cos, sin)
    if size > _LARGEST_ITERATED:
        return np.where(left[size // 2] > 1e-14, -1.0, 1.0)
    _iterate(diagonal, beside, left)
    # Each column is now a unit vector, unless its singular value is a repeated one.
    return np.where(left.min(axis=0) < -0.99, -1.0, 1.0)


def _reflect(block: Any, *others: Any) -> None:
    """Clear the block's first column below its top, and reflect the others' rows alike."""
    normal = block[:, 0].copy()
    if normal[1:].any():
        normal[0] += math.copysign(np.linalg.norm(normal), normal[0])
        for rows in block, *others:
            rows -= np.outer(normal, normal @ rows * (2 / (normal @ normal)))


def _bidiagonal(matrix: Any, left: Any, is_lower: bool) -> tuple[Any, Any]:
    tall = matrix.T if is_lower else matrix
    for i in range(tall.shape[1]):
        _reflect(tall[i:, i:], *[] if is_lower else [left[i:]])
        if i + 1 < tall.shape[1]:
            _reflect(tall[i:, i + 1 :].T, *[left[i + 1 :]] if is_lower else [])
    return tall.diagonal().copy(), tall.diagonal(1).copy()


def _rotation(f: float, g: float) -> tuple[float, float, float]:
    """The cosine, sine and length. Today the cosine is never negative."""
    if not f or not g:
        return (0.0, 1.0, g) if g else (1.0, 0.0, f)
    length = math.copysign(math.hypot(f, g), f if abs(f) > abs(g) else 1)
    return f / length, g / length, length


def _rotate(rows: Any, i: int, cos: float, sin: float) -> None:
    rows[i : i + 2] = np.array([[cos, sin], [-sin, cos]]) @ rows[i : i + 2]


def _lower_bounds(d: Any, e: Any) -> list[float]:
    """Running estimates of the smallest singular value."""
    bounds = [abs(d[0])]
    for on, off in zip(d[1:], e, strict=True):
        bounds.append(bounds[-1] and abs(on) * bounds[-1] / (bounds[-1] + abs(off)))
    return bounds


def _iterate(d: Any, e: Any, left: Any) -> None:
    size = end = len(d)
    negligible = max(_TOLERANCE * min(_lower_bounds(d, e)) / math.sqrt(size), 1e-300)
    last_start, last_end, step = -1, 0, 1
    for _ in range(6 * size**2):
        start = max([0] + [i + 1 for i in range(end - 1) if abs(e[i]) <= negligible])
        if end - start == 2:
            cos, sin = np.linalg.svd([[d[start], e[start]], [0, d[start + 1]]])[0][:, 0]
            sign = math.copysign(1, sin if abs(d[start + 1]) > abs(d[start]) else cos)
            _rotate(left, start, sign * cos, sign * sin)
        if end - start <= 2:
            if (end := start) < 2:
                return
            continue
        if start >= last_end or end <= last_start:  # A new block is swept from its larger end.
            step = 1 if abs(d[start]) >= abs(d[end - 1]) else -1
        block = d[start:end][::step], e[start : end - 1][::step]
        if not _split(*block):
            last_start, last_end = start, end
            for i, pair in enumerate(_sweep(*block, _shift(*block, size))):
                _rotate(left[start:end][::step], i, *pair[step == 1])


def _split(d: Any, e: Any) -> bool:
    """Clear an entry beside the diagonal, if one has converged."""
    for i, scale in [(-1, abs(d[-1])), *enumerate(_lower_bounds(d, e)[:-1])]:
        if abs(e[i]) <= _TOLERANCE * scale:
            e[i] = 0
            return True
    return False


def _shift(d: Any, e: Any, size: int) -> float:
    largest = max(*abs(d), *abs(e))
    if size * _TOLERANCE * min(_lower_bounds(d, e)) / largest <= _EPSILON:
        return 0.0
    shift = np.linalg.svd([[d[-2], e[-1]], [0, d[-1]]], compute_uv=False)[1]
    return 0.0 if (shift / d[0]) ** 2 < _EPSILON else shift


def _sweep(d: Any, e: Any, shift: float) -> list[Any]:
    """One QR step, in place. It gives each pair of rotations, from the right and from the left."""
    rotations = []
    f, g = (d[0] - shift**2 / d[0] if shift else d[0]), e[0]
    for i in range(len(e)):
        cos, sin, length = _rotation(f, g)
        right = cos, sin
        if i:
            e[i - 1] = length
        f, e[i] = cos * d[i] + sin * e[i], cos * e[i] - sin * d[i]
        g, d[i + 1] = sin * d[i + 1], cos * d[i + 1]
        cos, sin, d[i] = _rotation(f, g)
        f, d[i + 1] = cos * e[i] + sin * d[i + 1], cos * d[i + 1] - sin * e[i]
        if i + 1 < len(e):
            g, e[i + 1] = sin * e[i + 1], cos * e[i + 1]
        rotations.append((right, (cos, sin)))
    e[-1] = f
    return rotations
