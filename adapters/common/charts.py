"""Charts saved as pictures. They need no display, and leave pyplot's state alone."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from numpy.typing import ArrayLike

from .files import replacing


@contextmanager
def chart(path: str | os.PathLike[str], size: tuple[float, float] = (7, 4)) -> Iterator[Any]:
    """Yield matplotlib axes, and save their figure to `path` afterwards."""
    import matplotlib
    from matplotlib.figure import Figure

    # Labels hold users' names, in which a dollar sign is not the start of a formula.
    with matplotlib.rc_context({"text.parse_math": False}):
        figure = Figure(figsize=size, layout="constrained")
        yield figure.subplots()
        with replacing(path) as draft:
            figure.savefig(draft, dpi=100)


def save_learning_curve(
    path: str | os.PathLike[str],
    x: ArrayLike,
    curves: Mapping[str, ArrayLike],
    xlabel: str,
    ylabel: str,
) -> None:
    """Draw each curve over `x`. A NaN marks a point at which that curve was not measured."""
    import numpy as np

    with chart(path) as axes:
        for label, curve in curves.items():
            y = np.asarray(curve, float)
            measured = np.isfinite(y)
            marker = "." if measured.sum() < 40 else None
            axes.plot(np.asarray(x)[measured], y[measured], label=label, marker=marker)
        axes.set(xlabel=xlabel, ylabel=ylabel)
        axes.grid(alpha=0.3)
        if len(curves) > 1:
            axes.legend()
