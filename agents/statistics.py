"""The error bars that every command reports."""

import numpy as np
from numpy.typing import ArrayLike

from gymport.envs.errors import UsageError


def mean_interval(values: ArrayLike) -> tuple[float, float]:
    """The mean, and half the width of its 95% interval by Student's t."""
    from scipy.special import stdtrit

    sample = np.asarray(values, float)
    if sample.size < 2:
        raise UsageError(f"An interval needs at least 2 episodes, not {sample.size}.")
    standard_error = sample.std(ddof=1) / np.sqrt(sample.size)
    return float(sample.mean()), float(stdtrit(sample.size - 1, 0.975) * standard_error)
