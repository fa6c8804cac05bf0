"""The small numerical functions of `rllab.misc.special`."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .symbolic import needs_graph

softmax_sym = needs_graph("softmax_sym")
to_onehot_sym = needs_graph("to_onehot_sym")
normalize_updates = needs_graph("normalize_updates")


def weighted_sample(weights: Any, objects: Sequence[Any]) -> Any:
    """One of `objects`, for one draw of the global generator."""
    position = int(np.asarray(weights).cumsum().searchsorted(np.random.rand()))
    return objects[min(position, len(objects) - 1)]


def weighted_sample_n(prob_matrix: Any, items: Any) -> np.ndarray:
    """One of `items` for each row of weights."""
    draws = np.random.rand(len(prob_matrix), 1)
    positions = np.count_nonzero(np.cumsum(prob_matrix, axis=1) < draws, axis=1)
    return np.take(items, positions, axis=0, mode="clip")


def softmax(x: Any) -> np.ndarray:
    import scipy.special

    return scipy.special.softmax(x, axis=-1)


def cat_entropy(x: Any) -> np.ndarray:
    import scipy.special

    return scipy.special.entr(x).sum(axis=-1)


def cat_perplexity(x: Any) -> np.ndarray:
    return np.exp(cat_entropy(x))


def explained_variance_1d(ypred: Any, y: Any) -> float:
    """The share of the variance of `y` that `ypred` accounts for."""
    total = np.var(y)
    if np.isclose(total, 0):
        return int(np.var(ypred) == 0)
    return 1 - np.var(np.subtract(y, ypred)) / (total + 1e-8)


def to_onehot(ind: Any, dim: int) -> np.ndarray:
    vector = np.zeros(dim)
    # As an index, a bool would be a mask and set all of the vector or none of it.
    vector[int(ind) if isinstance(ind, bool | np.bool_) else ind] = 1
    return vector


def to_onehot_n(inds: Any, dim: int) -> np.ndarray:
    columns = np.asarray(inds).reshape(len(inds))
    if columns.dtype == bool or not columns.size:
        columns = columns.astype(int)
    rows = np.zeros((columns.size, dim))
    rows[np.arange(columns.size), columns] = 1
    return rows


def from_onehot(v: Any) -> Any:
    return np.flatnonzero(v)[0]


def from_onehot_n(v: Any) -> Any:
    return np.argwhere(v)[:, 1] if len(v) else []


def discount_cumsum(x: Any, discount: float) -> np.ndarray:
    """At each step, the discounted sum of `x` from there to the end."""
    # scipy.signal.lfilter gives the same, but takes longer to import than a short run takes.
    values = np.asarray(x, dtype=float)
    sums, later = [], 0.0
    for value in reversed(values.tolist() if values.ndim == 1 else values):
        later = value + discount * later
        sums.append(later)
    return np.array(sums[::-1])


def discount_return(x: Any, discount: float) -> Any:
    return (discount ** np.arange(len(x)) * x).sum()


def rk4(derivs: Callable[..., Any], y0: Any, t: Any, *args: Any, **kwargs: Any) -> np.ndarray:
    """Solve dy/dt = derivs(y, t) at the times `t`, with one Runge-Kutta step between each."""

    def slope(state: np.ndarray, time: float) -> np.ndarray:
        return np.asarray(derivs(state, time, *args, **kwargs))

    states = [np.asarray(y0, dtype=float)]
    for start, width in zip(t, np.diff(t), strict=False):
        state, half = states[-1], width / 2
        first = slope(state, start)
        second = slope(state + half * first, start + half)
        third = slope(state + half * second, start + half)
        fourth = slope(state + width * third, start + width)
        states.append(state + width / 6 * (first + 2 * second + 2 * third + fourth))
    return np.array(states)
