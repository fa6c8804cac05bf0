"""Solves many small zero-sum matrix games at once. The row player maximises."""

from typing import NamedTuple

import numpy as np

# A pair of strategies is accepted when best replies to the two differ by no more than this.
TOLERANCE = 1e-12
# HiGHS spends its time on set-up below this many games to a program, and on pivots above it.
_GAMES_PER_PROGRAM = 200


class Strategies(NamedTuple):
    rows: np.ndarray
    columns: np.ndarray


def guarantees(payoffs: np.ndarray, strategies: Strategies) -> tuple[np.ndarray, np.ndarray]:
    """For each game, the least that the row player gets, and the most that the other gives."""
    floor = np.einsum("gr,grc->gc", strategies.rows, payoffs).min(1)
    return floor, np.einsum("grc,gc->gr", payoffs, strategies.columns).max(1)


def solve_matrix_games(payoffs: np.ndarray, guess: Strategies | None = None) -> Strategies:
    """An equilibrium of each game. `guess` is that of similar games, and only saves time."""
    _, row_count, column_count = payoffs.shape
    found = Strategies(
        np.eye(row_count)[payoffs.min(2).argmax(1)], np.eye(column_count)[payoffs.max(1).argmin(1)]
    )
    games = _unsolved(payoffs, found, np.arange(len(payoffs)))
    if guess is not None and games.size:
        supports = guess.rows[games] > 0, guess.columns[games] > 0
        found.rows[games], found.columns[games] = _on_supports(payoffs[games], *supports)
        games = _unsolved(payoffs, found, games)
    for start in range(0, len(games), _GAMES_PER_PROGRAM):
        part = games[start : start + _GAMES_PER_PROGRAM]
        found.rows[part], found.columns[part] = _by_linear_program(payoffs[part])
    return found


def _unsolved(payoffs: np.ndarray, found: Strategies, games: np.ndarray) -> np.ndarray:
    floor, ceiling = guarantees(payoffs[games], Strategies(found.rows[games], found.columns[games]))
    return games[ceiling - floor > TOLERANCE]


def _rescaled(payoffs: np.ndarray) -> np.ndarray:
    """The same games with payoffs from 1 to 2, whose values are therefore positive."""
    shifted = payoffs - payoffs.min((1, 2), keepdims=True)
    return 1 + shifted / shifted.max((1, 2), keepdims=True)


def _as_chances(weights: np.ndarray) -> np.ndarray:
    weights = np.where(weights > 1e-13, weights, 0)
    weights[~weights.any(1), 0] = 1
    return weights / weights.sum(1, keepdims=True)


def _on_supports(payoffs: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> Strategies:
    """The mixes of the marked moves that leave the other player indifferent among its own."""
    inverse = np.linalg.pinv(_rescaled(payoffs) * rows[:, :, None] * columns[:, None, :], 1e-12)
    return Strategies(_as_chances(inverse.sum(1) * rows), _as_chances(inverse.sum(2) * columns))


def _by_linear_program(payoffs: np.ndarray) -> Strategies:
    """Maximises the sum of y under A y <= 1, with the games along the diagonal of A. Normalised,
    y is the column player's strategy, and the dual solution the row player's."""
    from scipy.optimize import linprog
    from scipy.sparse import bsr_matrix

    games, row_count, column_count = payoffs.shape
    diagonal = bsr_matrix((_rescaled(payoffs), np.arange(games), np.arange(games + 1)))
    result = linprog(
        -np.ones(games * column_count),
        diagonal,
        np.ones(games * row_count),
        method="highs-ds",
        options={"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},
    )
    if not result.success:
        raise RuntimeError(f"SciPy could not solve a matrix game: {result.message}")
    duals = -result.ineqlin.marginals
    return Strategies(*(_as_chances(part.reshape(games, -1)) for part in (duals, result.x)))
