"""The error bars that every command reports."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gymport.common.errors import UsageError

__all__ = ["Estimate", "mean_interval"]


def mean_interval(values: ArrayLike) -> tuple[float, float]:
    """The mean, and half the width of its 95% interval by Student's t."""
    from scipy.special import stdtrit

    sample = np.asarray(values, float)
    if sample.size < 2:
        raise UsageError(f"An interval needs at least 2 episodes, not {sample.size}.")
    standard_error = sample.std(ddof=1) / np.sqrt(sample.size)
    return float(sample.mean()), float(stdtrit(sample.size - 1, 0.975) * standard_error)


class Estimate(NamedTuple):
    """A figure and its 95% interval. What the episodes leave undefined is NaN."""

    mean: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        """Half the width of the interval."""
        return (self.high - self.low) / 2

    def as_record(self, names: Sequence[str] = ("mean", "low", "high")) -> dict[str, float | None]:
        """For JSON and CSV, which have no NaN."""
        return {name: None if math.isnan(x) else x for name, x in zip(names, self, strict=True)}


def mean_estimate(values: np.ndarray) -> Estimate:
    """The mean, with Student's interval."""
    if len(values) < 2:
        return Estimate(float(values[0]) if len(values) else math.nan, math.nan, math.nan)
    mean, margin = mean_interval(values)
    return Estimate(mean, mean - margin, mean + margin)


def rate_estimate(outcomes: np.ndarray) -> Estimate:
    """The share of true outcomes, with Wilson's interval."""
    from scipy.stats import binomtest

    low, high = binomtest(int(outcomes.sum()), len(outcomes)).proportion_ci(method="wilson")
    return Estimate(float(outcomes.mean()), float(low), float(high))


def ratio_estimate(totals: np.ndarray, counts: np.ndarray, most: float = math.inf) -> Estimate:
    """The mean over events, of which each episode has a count and a total, from 0 to `most`.

    Events of one episode are not independent, so the interval is the delta method's over episodes.
    """
    if np.count_nonzero(counts) < 2:
        return mean_estimate(totals[counts > 0] / counts[counts > 0])
    ratio = float(totals.sum() / counts.sum())
    margin = mean_interval(totals - ratio * counts)[1] / float(counts.mean())
    return Estimate(ratio, max(ratio - margin, 0.0), min(ratio + margin, most))
