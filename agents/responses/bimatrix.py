"""A Nash equilibrium of a table in which each side has its own payoffs."""

import numpy as np


def best_equilibrium(ours: np.ndarray, theirs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The chances of the rows and of the columns, in the equilibrium whose payoffs sum highest.

    It is a mixed-integer program: each member is either never played, or is a best reply.
    """
    from scipy.linalg import block_diag
    from scipy.optimize import Bounds, LinearConstraint, milp

    (rows, columns), count = ours.shape, sum(ours.shape)
    spans = [float(np.ptp(table)) or 1.0 for table in (ours, theirs)]
    ours, theirs = ((x - x.min()) / span for x, span in zip((ours, theirs), spans, strict=True))
    # The variables are each member's chance, whether it is played, and each side's value.
    sides, each, none = (
        block_diag(np.ones((rows, 1)), np.ones((columns, 1))),
        np.eye(count),
        np.zeros((count, count)),
    )
    earned = np.block([[none[:rows, :rows], ours], [theirs.T, none[:columns, :columns]]])
    result = milp(
        np.concatenate([np.zeros(2 * count), -np.array(spans) / max(spans)]),
        integrality=np.repeat([0, 1, 0], [count, count, 2]),
        bounds=Bounds(0, 1),
        constraints=[
            LinearConstraint(np.hstack([sides.T, np.zeros((2, count + 2))]), 1, 1),
            LinearConstraint(np.hstack([each, -each, 0 * sides]), ub=0),
            LinearConstraint(np.hstack([-earned, none, sides]), lb=0),
            LinearConstraint(np.hstack([-earned, each, sides]), ub=1),
        ],
    )
    if result.x is None:
        raise RuntimeError(f"The table between the populations was not solved: {result.message}")
    chances = np.where(result.x[:count] > 1e-9, result.x[:count], 0)
    return chances[:rows] / chances[:rows].sum(), chances[rows:] / chances[rows:].sum()
